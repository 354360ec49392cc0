#include "gpu/memory.hpp"

namespace ot::gpu {

Memory::Array::Array(Memory& owner, GLuint name, Index count)
    : memory(owner), buffer(name), size(count) {
  const std::scoped_lock lock(memory.mutex_);
  memory.bytes_.used += 8.0 * size;
}

Memory::Array::~Array() {
  const std::scoped_lock lock(memory.mutex_);
  memory.spares_.emplace(size, buffer);
  memory.bytes_.used -= 8.0 * size;
  memory.bytes_.spare += 8.0 * size;
}

std::unique_ptr<Memory::Array> Memory::reuse(Index size) {
  std::unique_lock lock(mutex_);
  const auto spare = spares_.extract(size);
  if (!spare) return nullptr;
  bytes_.spare -= 8.0 * size;
  lock.unlock();
  return std::make_unique<Array>(*this, spare.mapped(), size);
}

std::vector<GLuint> Memory::take_spares() {
  const std::scoped_lock lock(mutex_);
  std::vector<GLuint> buffers;
  buffers.reserve(spares_.size());
  for (const auto& [size, buffer] : spares_) buffers.push_back(buffer);
  spares_.clear();
  bytes_.spare = 0;
  return buffers;
}

Memory::Bytes Memory::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

}  // namespace ot::gpu
