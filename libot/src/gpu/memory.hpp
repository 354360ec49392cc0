#pragma once

#include <map>
#include <mutex>

#include "entropic/card.hpp"
#include "gpu/driver.hpp"

namespace ot::gpu {

/// A card's buffers. Iterations ask for the same sizes again and again, so those that are given
/// back are kept. Any thread may use it.
class Memory {
 public:
  /// Gives its buffer back when it ends.
  struct Array final : entropic::CardArray {
    Array(Memory& owner, GLuint name, Index count);
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() override;

    Memory& memory;
    GLuint buffer;
    Index size;
  };

  /// Null if no spare buffer has that size.
  std::unique_ptr<Array> reuse(Index size);
  /// The spare buffers, for the caller to destroy.
  std::vector<GLuint> take_spares();

  struct Bytes {
    double used = 0;
    double spare = 0;
  };
  [[nodiscard]] Bytes bytes() const;

 private:
  mutable std::mutex mutex_;
  std::multimap<Index, GLuint> spares_;
  Bytes bytes_;
};

inline const Memory::Array& own(const entropic::CardArray& array) {
  return static_cast<const Memory::Array&>(array);
}

}  // namespace ot::gpu
