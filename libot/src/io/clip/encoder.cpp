#include <oneapi/tbb/global_control.h>

#include <map>

#include "io/clip/pixels.hpp"
#include "io/clip/sink.hpp"
#include "io/clip/sound.hpp"
#include "io/input.hpp"

namespace ot::io {
namespace {

namespace fs = std::filesystem;

struct CloseOutput {
  void operator()(AVFormatContext* context) const {
    avio_closep(&context->pb);
    avformat_free_context(context);
  }
};

bool is_rgb(AVPixelFormat format) {
  return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_RGB) != 0;
}

/// The video whose colours the output follows, if there is one.
const Encoding* colour_model(const ClipOutput& output) {
  for (const ClipFile* file : {&output.pictures, &output.timing}) {
    const Encoding* encoding = file->encoding.get();
    if (encoding != nullptr && !is_rgb(encoding->format) &&
        av_pix_fmt_desc_get(encoding->format)->nb_components >= 3)
      return encoding;
  }
  return nullptr;
}

/// They end with AV_PIX_FMT_NONE. Null if there is no codec.
const AVPixelFormat* formats_of(const AVCodec* codec) {
  if (codec == nullptr) return nullptr;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void* formats = nullptr;
  avcodec_get_supported_config(nullptr, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, nullptr);
  return static_cast<const AVPixelFormat*>(formats);
#else
  return codec->pix_fmts;
#endif
}

struct Choice {
  const AVCodec* codec = nullptr;
  AVPixelFormat format = AV_PIX_FMT_NONE;
};

/// Of the container's encoders and their formats, the one that loses least, and then adds least.
Choice choose(const std::string& container, const ClipOutput& output, int width, int height) {
  const bool lossless = container == ".mkv" && output.crf == 0;
  const std::vector<const char*> names = lossless               ? std::vector{"ffv1"}
                                         : container == ".webm" ? std::vector{"libvpx-vp9"}
                                         : container == ".mkv"  ? std::vector{"libx264", "ffv1"}
                                         : container == ".mov" ? std::vector{"libx264", "prores_ks"}
                                                               : std::vector{"libx264"};
  const Encoding* model = colour_model(output);
  const bool wants_rgb = lossless && (model == nullptr || model != output.pictures.encoding.get());
  const AVPixFmtDescriptor& wanted = *av_pix_fmt_desc_get(wants_rgb          ? AV_PIX_FMT_GBRP
                                                          : model != nullptr ? model->format
                                                                             : AV_PIX_FMT_YUV420P);
  Choice best;
  int least = INT_MAX;
  for (const char* name : names) {
    const AVCodec* codec = avcodec_find_encoder_by_name(name);
    for (const AVPixelFormat* format = formats_of(codec);
         format != nullptr && *format != AV_PIX_FMT_NONE; ++format) {
      const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(*format);
      // H.264 cannot hold half of a chroma sample.
      const bool divides =
          codec->id != AV_CODEC_ID_H264 ||
          (width % (1 << layout.log2_chroma_w) == 0 && height % (1 << layout.log2_chroma_h) == 0);
      if (!is_plain(*format) || layout.nb_components < 3 || is_rgb(*format) != wants_rgb ||
          !divides)
        continue;
      const auto price = [](int excess) { return excess < 0 ? -20 * excess : excess; };
      const bool alpha = (layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
      const int cost = price(layout.comp[0].depth - std::min(output.pictures.depth, 16)) +
                       price(wanted.log2_chroma_w - layout.log2_chroma_w) +
                       price(wanted.log2_chroma_h - layout.log2_chroma_h) +
                       10 * price((alpha ? 1 : 0) - (output.pictures.has_alpha ? 1 : 0)) +
                       (name == names[0] ? 0 : 10);
      if (cost < least) std::tie(least, best) = std::pair{cost, Choice{codec, *format}};
    }
  }
  if (best.codec == nullptr) fail("this FFmpeg lacks the encoder {}", names[0]);
  return best;
}

class Encoder final : public ClipWriter::Sink {
 public:
  Encoder(const fs::path& path, const ClipOutput& output) : file_(path) {
    naming(path, [&] { start(path, output); });
  }

  void write(const VideoFrame& frame, const VideoFrame& clock) override {
    const AvFrame packed(av_frame_alloc());
    packed->format = codec_->pix_fmt;
    packed->width = codec_->width;
    packed->height = codec_->height;
    packed->colorspace = codec_->colorspace;
    packed->color_range = codec_->color_range;
    packed->pts = clock.time;
    check(av_frame_get_buffer(packed.get(), 0), "cannot encode");
    if (!turn_.is_none()) turn_.apply(frame, stored_, true);
    pack(turn_.is_none() ? frame : stored_, *packed);
    durations_[clock.time] = clock.duration;
    send(packed.get());
  }

  void finish() override {
    send(nullptr);
    if (sound_) sound_->copy_until(HUGE_VAL);
    check(av_write_trailer(muxer_.get()), "cannot write");
    check(avio_closep(&muxer_->pb), "cannot write");
  }

  void commit() override { file_.commit(); }

 private:
  void start(const fs::path& path, const ClipOutput& output) {
    const std::string container = extension(path);
    const Encoding* timing = output.timing.encoding.get();
    AVFormatContext* opened = nullptr;
    check(avformat_alloc_output_context2(&opened, nullptr,
                                         container == ".mkv" ? "matroska" : container.c_str() + 1,
                                         ("file:" + file_.temporary().string()).c_str()),
          "cannot write");
    muxer_.reset(opened);
    stream_ = avformat_new_stream(opened, nullptr);
    // Matroska cannot say how a picture is turned, so there it is stored upright.
    if (timing != nullptr && timing->turn && (container == ".mp4" || container == ".mov")) {
      set_display_matrix(*stream_, *timing->turn);
      turn_ = Turn(timing->turn);
    }
    open_codec(container, output);
    for (const ClipFile* source : {&output.timing, &output.pictures}) {
      if (!sound_ && source->encoding && source->encoding->has_sound)
        sound_.emplace(source->files[0], *opened, path);
    }
    check(avio_open(&opened->pb, opened->url, AVIO_FLAG_WRITE), "cannot write");
    AVDictionary* options = nullptr;
    av_dict_set(&options, "movflags", "+faststart", 0);
    const int result = avformat_write_header(opened, &options);
    av_dict_free(&options);
    check(result, "cannot write");
  }

  void open_codec(const std::string& container, const ClipOutput& output) {
    const Clip& clip = output.pictures.clip;
    const int width = turn_.transposes ? clip.height : clip.width;
    const int height = turn_.transposes ? clip.width : clip.height;
    const auto [codec, format] = choose(container, output, width, height);
    codec_.reset(avcodec_alloc_context3(codec));
    AVCodecContext& context = *codec_;
    context.width = width;
    context.height = height;
    context.pix_fmt = format;
    const Encoding* model = colour_model(output);
    const ColourTags tags = model != nullptr ? model->tags : ColourTags();
    context.colorspace = is_rgb(format) ? AVCOL_SPC_RGB : tags.matrix;
    context.color_range = is_rgb(format)                    ? AVCOL_RANGE_JPEG
                          : codec->id == AV_CODEC_ID_PRORES ? AVCOL_RANGE_MPEG
                                                            : tags.range;
    context.color_primaries = tags.primaries;
    context.color_trc = tags.transfer;
    context.chroma_sample_location = tags.siting;
    const Encoding* timing = output.timing.encoding.get();
    context.framerate = timing != nullptr ? timing->rate : av_d2q(output.timing.fps, 100'000);
    context.time_base = timing != nullptr ? timing->tick : av_inv_q(context.framerate);
    if (timing != nullptr && timing->pixel_shape.num > 0)
      context.sample_aspect_ratio =
          turn_.transposes ? av_inv_q(timing->pixel_shape) : timing->pixel_shape;
    context.thread_count = std::min<int>(
        8, tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
    context.bit_rate = 0;
    if ((muxer_->oformat->flags & AVFMT_GLOBALHEADER) != 0)
      context.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    // Each encoder takes those that it knows.
    AVDictionary* options = nullptr;
    av_dict_set_int(&options, "crf", output.crf, 0);
    av_dict_parse_string(&options, "preset=veryfast:cpu-used=5:row-mt=1", "=", ":", 0);
    // Each frame that x264 holds at 4K takes some 50 MB.
    if (width * height > 4'000'000)
      av_dict_set(&options, "x264-params", "rc-lookahead=3:bframes=2:sliced-threads=1", 0);
    if (codec->id == AV_CODEC_ID_FFV1) context.level = 3;
    if (codec->id == AV_CODEC_ID_FFV1 && (width < 32 || height < 32)) context.level = 1;
    const int result = avcodec_open2(&context, codec, &options);
    av_dict_free(&options);
    check(result, "cannot start the encoder");
    check(avcodec_parameters_from_context(stream_->codecpar, &context), "cannot start the encoder");
    stream_->time_base = context.time_base;
    stream_->avg_frame_rate = context.framerate;
    stream_->sample_aspect_ratio = context.sample_aspect_ratio;
  }

  void send(const AVFrame* frame) {
    check(avcodec_send_frame(codec_.get(), frame), "cannot encode");
    for (;;) {
      const int result = avcodec_receive_packet(codec_.get(), packet_.get());
      if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
      check(result, "cannot encode");
      if (const auto known = durations_.extract(packet_->pts)) packet_->duration = known.mapped();
      if (sound_) sound_->copy_until(static_cast<double>(packet_->dts) * av_q2d(codec_->time_base));
      av_packet_rescale_ts(packet_.get(), codec_->time_base, stream_->time_base);
      packet_->stream_index = stream_->index;
      check(av_interleaved_write_frame(muxer_.get(), packet_.get()), "cannot write");
    }
  }

  OutputFile file_;
  std::unique_ptr<AVFormatContext, CloseOutput> muxer_;
  AVStream* stream_ = nullptr;
  AvCodec codec_;
  AvPacket packet_{av_packet_alloc()};
  Turn turn_{std::nullopt};
  VideoFrame stored_;
  std::optional<Sound> sound_;
  std::map<std::int64_t, std::int64_t> durations_;  ///< Of the frames in the encoder, by time.
};

}  // namespace

std::unique_ptr<ClipWriter::Sink> make_encoder(const fs::path& path, const ClipOutput& output) {
  take_complaint();
  return std::make_unique<Encoder>(path, output);
}

}  // namespace ot::io
