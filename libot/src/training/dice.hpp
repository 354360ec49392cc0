#pragma once

#include <cmath>
#include <random>

namespace ot::training {

/// Random numbers that are the same with any standard library.
class Dice {
 public:
  explicit Dice(std::initializer_list<std::uint32_t> seeds) {
    std::seed_seq sequence(seeds);
    random_.seed(sequence);
  }

  std::uint32_t seed() { return random_(); }
  int below(std::size_t count) { return static_cast<int>(random_() % count); }
  bool chance(float share) { return between(0, 1) < share; }
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(random_() >> 8) * 0x1p-24F;
  }
  float within(float most) { return between(-most, most); }
  /// Its logarithm is uniform.
  float scale(float low, float high) { return low * std::pow(high / low, between(0, 1)); }

 private:
  std::mt19937 random_;
};

}  // namespace ot::training
