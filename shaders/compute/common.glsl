#version 430 core

layout(local_size_x = 256) in;

layout(location = 0) uniform int counts[16];
layout(location = 16) uniform double constants[32];

// Stands for log 0, as on the CPU.
const double log_zero = -1e200LF;

// GLSL's own exp and log are only for floats. log 2 comes in two parts, so that its multiples are
// exact.
const double log2_high = 0.693147180369123816490LF;
const double log2_low = 1.90821492927058770002e-10LF;

double exponential(double x) {
  double limited = clamp(x, -700.0LF, 700.0LF);
  int power = int(round(float(limited) * 1.44269504));
  precise double rest = (limited - double(power) * log2_high) - double(power) * log2_low;
  double sum = 1.0LF / 6227020800.0LF;
  sum = sum * rest + 1.0LF / 479001600.0LF;
  sum = sum * rest + 1.0LF / 39916800.0LF;
  sum = sum * rest + 1.0LF / 3628800.0LF;
  sum = sum * rest + 1.0LF / 362880.0LF;
  sum = sum * rest + 1.0LF / 40320.0LF;
  sum = sum * rest + 1.0LF / 5040.0LF;
  sum = sum * rest + 1.0LF / 720.0LF;
  sum = sum * rest + 1.0LF / 120.0LF;
  sum = sum * rest + 1.0LF / 24.0LF;
  sum = sum * rest + 1.0LF / 6.0LF;
  sum = sum * rest + 0.5LF;
  sum = sum * rest + 1.0LF;
  sum = sum * rest + 1.0LF;
  return x > -700.0LF ? sum * packDouble2x32(uvec2(0u, uint(power + 1023) << 20)) : 0.0LF;
}

double logarithm(double x) {
  // x is 2^power times a number within a factor of sqrt 2 of 1.
  uvec2 bits = unpackDouble2x32(x);
  int power = (int(bits.y) - 0x3FE6A09E) >> 20;
  double mantissa = packDouble2x32(uvec2(bits.x, uint(int(bits.y) - (power << 20))));
  double ratio = (mantissa - 1.0LF) / (mantissa + 1.0LF);
  double square = ratio * ratio;
  double sum = 0.0LF;
  for (int odd = 19; odd > 0; odd -= 2) sum = sum * square + 2.0LF / double(odd);
  return x > 0.0LF ? double(power) * log2_high + (sum * ratio + double(power) * log2_low) : log_zero;
}
