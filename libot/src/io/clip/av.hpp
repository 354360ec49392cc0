#pragma once

// FFmpeg's libraries, with owners for their objects.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <optional>

#include "ot/io/clip.hpp"

namespace ot::io {

template <auto Free>
struct Freed {
  void operator()(auto* object) const { Free(&object); }
};
using AvInput = std::unique_ptr<AVFormatContext, Freed<avformat_close_input>>;
using AvCodec = std::unique_ptr<AVCodecContext, Freed<avcodec_free_context>>;
using AvFrame = std::unique_ptr<AVFrame, Freed<av_frame_free>>;
using AvPacket = std::unique_ptr<AVPacket, Freed<av_packet_free>>;

/// Throws InputError, with `doing` and FFmpeg's words, if the result is an error.
int check(int result, std::string_view doing);

/// Keeps FFmpeg's messages off standard error. Returns this thread's last error message, and
/// forgets it.
std::string take_complaint();

/// The name is never taken for a protocol or a pattern, and the file can refer to no network
/// address.
AvInput open_input(const std::filesystem::path& path);

using DisplayMatrix = std::array<std::int32_t, 9>;
std::optional<DisplayMatrix> display_matrix(const AVStream& stream);
void set_display_matrix(AVStream& stream, const DisplayMatrix& matrix);

struct ColourTags {
  AVColorSpace matrix = AVCOL_SPC_BT709;
  AVColorRange range = AVCOL_RANGE_MPEG;
  AVColorPrimaries primaries = AVCOL_PRI_BT709;
  AVColorTransferCharacteristic transfer = AVCOL_TRC_BT709;
  AVChromaLocation siting = AVCHROMA_LOC_UNSPECIFIED;
};

struct Encoding {
  int stream = 0;
  AVPixelFormat format = AV_PIX_FMT_NONE;
  ColourTags tags;
  std::optional<DisplayMatrix> turn;
  AVRational pixel_shape{0, 1};  ///< Of the upright picture.
  AVRational tick{1, 25};
  AVRational rate{25, 1};
  bool has_sound = false;
};

}  // namespace ot::io
