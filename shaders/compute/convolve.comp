// A round of a Gaussian convolution in the log domain, along the middle axis of an array of shape
// (before, inputs, after). A probe is every stride-th output of a line. It looks at the inputs
// between the windows of the two probes of the round before that enclose it, and writes its own
// window: the inputs whose terms are near its largest. With SUMS, it writes the log of their sum.
// SHARERS threads work on each probe.

layout(std430, binding = 0) readonly buffer Logs { double logs[]; };
layout(std430, binding = 1) readonly buffer Outer { ivec2 outer_windows[]; };
#if SUMS
layout(std430, binding = 2) restrict writeonly buffer Sums { double sums[]; };
#else
layout(std430, binding = 2) restrict writeonly buffer Windows { ivec2 windows[]; };
#endif

#define first_group counts[0]
#define probes counts[1]
#define after counts[2]
#define probes_in_line counts[3]
#define inputs counts[4]
#define outputs counts[5]
#define stride counts[6]
#define outer_stride counts[7]

// Places are in units that make the kernel exp(-distance^2).
#define output_origin constants[0]
#define output_step constants[1]
#define input_step constants[2]
#define bias constants[3]
#define threshold constants[3]

const int group_probes = 256 / SHARERS;
const int no_input = 1 << 30;

#if SHARERS > 1
shared double largest_parts[256];
shared double sum_parts[256];
shared ivec2 window_parts[256];

// Combines a variable over the threads of a probe.
#define SHARE(parts, variable, combine)                                      \
  parts[thread] = variable;                                                  \
  memoryBarrierShared();                                                     \
  barrier();                                                                 \
  variable = parts[thread % group_probes];                                   \
  for (int k = 1; k < SHARERS; ++k)                                          \
    variable = combine(variable, parts[thread % group_probes + k * group_probes])
#else
#define SHARE(parts, variable, combine)
#endif

double plus(double a, double b) { return a + b; }
ivec2 hull(ivec2 a, ivec2 b) { return ivec2(min(a.x, b.x), max(a.y, b.y)); }

int line_start;
double place;

double term(int j) {
  double offset = place - double(j) * input_step;
  return logs[line_start + j * after] - offset * offset;
}

void main() {
  int thread = int(gl_LocalInvocationIndex);
  int sharer = thread / group_probes;
  int wanted = (first_group + int(gl_WorkGroupID.x)) * group_probes + thread % group_probes;
  // Spare threads repeat the last probe, since all must reach the barriers.
  int probe = min(wanted, probes - 1);
  int column = probe % after;
  int row = probe / after / probes_in_line;
  int index = min(probe / after % probes_in_line * stride, outputs - 1);
  line_start = row * inputs * after + column;
  place = output_origin + double(index) * output_step;

  ivec2 range = ivec2(0, inputs - 1);
  if (outer_stride > 0) {
    int left = (row * ((outputs - 1) / outer_stride + 2) + index / outer_stride) * after + column;
    range = hull(outer_windows[left], outer_windows[left + after]);
  }

  double largest = log_zero;
  for (int j = range.x + sharer; j <= range.y; j += SHARERS) largest = max(largest, term(j));
  SHARE(largest_parts, largest, max);
  bool empty = largest < -1e150LF;
  if (empty) range.y = -1;

#if SUMS
#if FULL_PRECISION
  double sum = 0.0LF;
  for (int j = range.x + sharer; j <= range.y; j += SHARERS) {
    double below = term(j) - largest;
    if (below > -45.0LF) sum += exponential(below);
  }
#else
  float own = 0.0;
  for (int j = range.x + sharer; j <= range.y; j += SHARERS)
    own += exp(float(max(term(j) - largest, -80.0LF)));
  double sum = own;
#endif
  SHARE(sum_parts, sum, plus);
#if FULL_PRECISION
  double log_sum = logarithm(sum);
#else
  double log_sum = log(float(sum));
#endif
  if (sharer == 0 && wanted < probes) sums[probe] = empty ? log_zero : largest + log_sum + bias;
#else
  double bar = largest - threshold;
  ivec2 window = ivec2(no_input, -1);
  for (int j = range.x + sharer; j <= range.y; j += SHARERS) {
    if (term(j) >= bar) window = ivec2(min(window.x, j), j);
  }
  SHARE(window_parts, window, hull);
  if (sharer == 0 && wanted < probes) windows[probe] = window;
#endif
}
