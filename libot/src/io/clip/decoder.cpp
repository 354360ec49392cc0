#include "io/clip/decoder.hpp"

extern "C" {
#include <libswscale/swscale.h>
}

#include <oneapi/tbb/global_control.h>

#include "io/clip/pixels.hpp"
#include "io/input.hpp"

namespace ot::io {
namespace {

namespace fs = std::filesystem;

/// False at the end. Demuxers end quietly on a file that is cut short, but for a complaint.
bool read_packet(AVFormatContext& input, AVPacket& packet) {
  av_packet_unref(&packet);
  const int result = av_read_frame(&input, &packet);
  if (result != AVERROR_EOF) check(result, "it is damaged or cut short");
  return result >= 0;
}

std::int64_t count_packets(const fs::path& path, int stream) {
  const AvInput input = open_input(path);
  const AvPacket packet(av_packet_alloc());
  // A transport stream may begin and end anywhere, and players pass over its gaps.
  const bool strict = (input->iformat->flags & AVFMT_TS_DISCONT) == 0;
  std::int64_t count = 0;
  std::int64_t seen = 0;
  bool damaged = false;
  take_complaint();
  while (read_packet(*input, *packet)) {
    if (packet->stream_index != stream) continue;
    damaged |= (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
    count += (packet->flags & AV_PKT_FLAG_DISCARD) == 0 ? 1 : 0;
    ++seen;
  }
  const std::string complaint = take_complaint();
  if (strict && stream < static_cast<int>(input->nb_streams)) {
    damaged |= seen < avformat_index_get_entries_count(input->streams[stream]) ||
               complaint.find("ended prematurely") != std::string::npos;
    if (damaged) fail("it is damaged or cut short, at frame {}", count);
  }
  if (count == 0) fail("it has no frames");
  return count;
}

class Decoder {
 public:
  explicit Decoder(const fs::path& path) : input_(open_input(path)) {
    check(avformat_find_stream_info(input_.get(), nullptr), "cannot read it as a video");
    const AVCodec* codec = nullptr;
    const int index = av_find_best_stream(input_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    // FFmpeg takes a text file for an animation of its letters.
    if (index < 0 || codec->id == AV_CODEC_ID_ANSI) fail("it has no video that can be read");
    stream_ = input_->streams[index];
    rate_ = av_guess_frame_rate(input_.get(), stream_, nullptr);
    if (rate_.num <= 0) rate_ = {25, 1};
    turn_ = Turn(display_matrix(*stream_));
    codec_.reset(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(codec_.get(), stream_->codecpar), "cannot decode it");
    if (std::int64_t{codec_->width} * codec_->height > max_frame_pixels)
      fail("its frames of {}×{} are past the limit of {} pixels", codec_->width, codec_->height,
           max_frame_pixels);
    codec_->max_pixels = max_frame_pixels;
    codec_->pkt_timebase = stream_->time_base;
    codec_->thread_count = std::min<int>(
        4, tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
    check(avcodec_open2(codec_.get(), codec, nullptr), "cannot decode it");
  }

  bool read(VideoFrame& frame) {
    if (!decode()) return false;
    if (turn_.is_none()) {
      unpack(plain(), frame);
    } else {
      unpack(plain(), stored_);
      turn_.apply(stored_, frame, false);
    }
    // Times rise even where the file's are missing or repeat.
    const std::int64_t usual =
        std::max<std::int64_t>(av_rescale_q(1, av_inv_q(rate_), stream_->time_base), 1);
    const std::int64_t stamp = frame_->best_effort_timestamp;
    time_ = count_ == 1     ? (stamp == AV_NOPTS_VALUE ? 0 : stamp)
            : stamp > time_ ? stamp
                            : time_ + usual;
    frame.time = time_;
#if LIBAVUTIL_VERSION_MAJOR >= 58
    frame.duration = frame_->duration > 0 ? frame_->duration : usual;
#else
    frame.duration = frame_->pkt_duration > 0 ? frame_->pkt_duration : usual;
#endif
    return true;
  }

  /// From the first frame, which knows more than the headers. The clip has only its size.
  ClipFile describe() {
    if (!decode()) fail("it has no frames");
    const auto format = static_cast<AVPixelFormat>(plain().format);
    const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
    const AVRational shape = av_guess_sample_aspect_ratio(input_.get(), stream_, frame_.get());
    const Encoding encoding{stream_->index,
                            format,
                            {frame_->colorspace, frame_->color_range, frame_->color_primaries,
                             frame_->color_trc, frame_->chroma_location},
                            display_matrix(*stream_),
                            turn_.transposes && shape.num > 0 ? av_inv_q(shape) : shape,
                            stream_->time_base,
                            rate_,
                            std::any_of(input_->streams, input_->streams + input_->nb_streams,
                                        [](const AVStream* other) {
                                          return other->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
                                        })};
    return {.clip = {.width = size_[turn_.transposes ? 1 : 0],
                     .height = size_[turn_.transposes ? 0 : 1]},
            .fps = av_q2d(stream_->avg_frame_rate.num > 0 ? stream_->avg_frame_rate : rate_),
            .depth = layout.comp[0].depth,
            .has_alpha = (layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0,
            .encoding = std::make_shared<Encoding>(encoding)};
  }

 private:
  bool decode() {
    const std::string doing = fmt::format("it is damaged at frame {}", count_);
    int result = 0;
    while ((result = avcodec_receive_frame(codec_.get(), frame_.get())) == AVERROR(EAGAIN)) {
      const bool more = read_packet(*input_, *packet_);
      if (more && packet_->stream_index != stream_->index) continue;
      result = avcodec_send_packet(codec_.get(), more ? packet_.get() : nullptr);
      // A stream may begin before its first whole picture.
      if (count_ > 0 || !more) check(result, doing);
    }
    if (result == AVERROR_EOF) return false;
    check(result, doing);
    const std::array size{frame_->width, frame_->height};
    if (count_ == 0) size_ = size;
    if (size != size_)
      fail("its size changes from {}×{} to {}×{} at frame {}", size_[0], size_[1], size[0], size[1],
           count_);
    ++count_;
    return true;
  }

  /// The last frame, converted if its format is a rare one.
  const AVFrame& plain() {
    const auto format = static_cast<AVPixelFormat>(frame_->format);
    if (is_plain(format)) return *frame_;
    const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
    const bool deep = layout.comp[0].depth > 8;
    const bool alpha = (layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
    const AVPixelFormat wanted = deep    ? (alpha ? AV_PIX_FMT_RGBA64LE : AV_PIX_FMT_RGB48LE)
                                 : alpha ? AV_PIX_FMT_RGBA
                                         : AV_PIX_FMT_RGB24;
    scaler_.reset(sws_getCachedContext(scaler_.release(), size_[0], size_[1], format, size_[0],
                                       size_[1], wanted, SWS_BILINEAR | SWS_FULL_CHR_H_INT, nullptr,
                                       nullptr, nullptr));
    if (!scaler_) fail("its pixel format, {}, cannot be read", layout.name);
    av_frame_unref(converted_.get());
    check(sws_scale_frame(scaler_.get(), converted_.get(), frame_.get()),
          "cannot convert its pixels");
    return *converted_;
  }

  AvInput input_;
  AVStream* stream_ = nullptr;
  AVRational rate_{};
  Turn turn_{std::nullopt};
  AvCodec codec_;
  AvPacket packet_{av_packet_alloc()};
  AvFrame frame_{av_frame_alloc()};
  AvFrame converted_{av_frame_alloc()};
  std::unique_ptr<SwsContext, void (*)(SwsContext*)> scaler_{nullptr, sws_freeContext};
  VideoFrame stored_;
  std::array<int, 2> size_{};
  std::int64_t count_ = 0;
  std::int64_t time_ = 0;
};

}  // namespace

ClipFile open_video(const fs::path& path) {
  return naming(path, [&] {
    ClipFile file = Decoder(path).describe();
    file.files = {path};
    file.clip.name = path.string();
    file.clip.frames = count_packets(path, file.encoding->stream);
    file.clip.open = [path]() -> FrameReader {
      return [path, decoder = naming(path, [&] { return std::make_shared<Decoder>(path); })](
                 VideoFrame& frame) { return naming(path, [&] { return decoder->read(frame); }); };
    };
    return file;
  });
}

}  // namespace ot::io
