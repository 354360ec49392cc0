// Carries out STATEMENTS, which the engine records from a pointwise step, on each cell i. With
// GATHERS, each group also writes a row of totals: three sums, a least and a greatest value.

layout(std430, binding = 0) restrict buffer Array0 { double array0[]; };
layout(std430, binding = 1) restrict buffer Array1 { double array1[]; };
layout(std430, binding = 2) restrict buffer Array2 { double array2[]; };
layout(std430, binding = 3) restrict buffer Array3 { double array3[]; };
layout(std430, binding = 4) restrict buffer Array4 { double array4[]; };
layout(std430, binding = 5) restrict buffer Array5 { double array5[]; };
layout(std430, binding = 6) restrict buffer Array6 { double array6[]; };

#if GATHERS
layout(std430, binding = 7) restrict writeonly buffer Table { double table[]; };

double totals[5] = double[](0.0LF, 0.0LF, 0.0LF, 1e308LF, -1e308LF);
shared double parts[5][256];

#define gather(slot, value) totals[slot] += (value)

void bound(double value) {
  totals[3] = min(totals[3], value);
  totals[4] = max(totals[4], value);
}

// Of 16 parts of one total.
double combine(int slot, int first, int stride) {
  double total = parts[slot][first];
  for (int k = 1; k < 16; ++k) {
    double part = parts[slot][first + k * stride];
    total = slot < 3 ? total + part : slot == 3 ? min(total, part) : max(total, part);
  }
  return total;
}
#endif

void main() {
  int group = counts[0] + int(gl_WorkGroupID.x);
  int rounds = counts[1];
  int thread = int(gl_LocalInvocationIndex);
  int end = min((group + 1) * rounds * 256, counts[2]);
  for (int i = group * rounds * 256 + thread; i < end; i += 256) {
    STATEMENTS
  }

#if GATHERS
  for (int slot = 0; slot < 5; ++slot) parts[slot][thread] = totals[slot];
  memoryBarrierShared();
  barrier();
  if (thread < 5 * 16) parts[thread / 16][thread % 16] = combine(thread / 16, thread % 16, 16);
  memoryBarrierShared();
  barrier();
  if (thread < 5) table[5 * (counts[3] + group) + thread] = combine(thread, 0, 1);
#endif
}
