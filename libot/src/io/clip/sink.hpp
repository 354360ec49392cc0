#pragma once

#include "ot/io/clip.hpp"

namespace ot::io {

/// What a `ClipWriter` does, for one kind of output.
class ClipWriter::Sink {
 public:
  virtual ~Sink() = default;

  virtual void write(const VideoFrame& frame, const VideoFrame& clock) = 0;
  virtual void finish() {}
  virtual void commit() = 0;
};

std::unique_ptr<ClipWriter::Sink> make_encoder(const std::filesystem::path& path,
                                               const ClipOutput& output);

}  // namespace ot::io
