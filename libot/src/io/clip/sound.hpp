#pragma once

#include "io/clip/av.hpp"
#include "ot/io/output.hpp"

namespace ot::io {

/// Copies every sound track of a file into an output, in step with its pictures. Tracks are
/// converted, by the ffmpeg program, only if the output's container cannot hold them.
class Sound {
 public:
  /// Adds the streams. `path` is the output's.
  Sound(const std::filesystem::path& source, AVFormatContext& output,
        const std::filesystem::path& path);

  /// Writes the packets that start by then.
  void copy_until(double seconds);

 private:
  AVFormatContext& output_;
  std::optional<OutputFile> converted_;
  AvInput input_;
  std::vector<AVStream*> targets_;  ///< By the input's stream. Null for all but sound.
  AvPacket packet_{av_packet_alloc()};
  bool is_waiting_ = false;  ///< Whether `packet_` has yet to be written.
};

}  // namespace ot::io
