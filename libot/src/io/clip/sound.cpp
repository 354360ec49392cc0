#include "io/clip/sound.hpp"

#include "io/input.hpp"
#include "ot/io/process.hpp"

namespace ot::io {
namespace {

bool is_sound(const AVStream* stream) {
  return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
}

bool fits(AVCodecID codec, const std::string& container) {
  const auto among = [&](std::initializer_list<AVCodecID> codecs) {
    return std::ranges::count(codecs, codec) > 0;
  };
  if (container == ".webm") return among({AV_CODEC_ID_OPUS, AV_CODEC_ID_VORBIS});
  if (among(
          {AV_CODEC_ID_AAC, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3, AV_CODEC_ID_ALAC}))
    return true;
  if (container == ".mp4") return false;
  return among({AV_CODEC_ID_PCM_S16LE, AV_CODEC_ID_PCM_S16BE, AV_CODEC_ID_PCM_S24LE,
                AV_CODEC_ID_PCM_S24BE, AV_CODEC_ID_PCM_F32LE}) ||
         (container == ".mkv" && among({AV_CODEC_ID_OPUS, AV_CODEC_ID_VORBIS, AV_CODEC_ID_FLAC,
                                        AV_CODEC_ID_DTS, AV_CODEC_ID_MP2}));
}

AvInput open_probed(const std::filesystem::path& path) {
  AvInput input = open_input(path);
  check(avformat_find_stream_info(input.get(), nullptr), "cannot read the sound");
  return input;
}

}  // namespace

Sound::Sound(const std::filesystem::path& source, AVFormatContext& output,
             const std::filesystem::path& path)
    : output_(output), input_(open_probed(source)) {
  const std::string container = extension(path);
  if (std::any_of(input_->streams, input_->streams + input_->nb_streams,
                  [&](const AVStream* stream) {
                    return is_sound(stream) && !fits(stream->codecpar->codec_id, container);
                  })) {
    const bool webm = container == ".webm";
    const ProcessResult result =
        run({"ffmpeg", "-nostdin", "-loglevel", "error", "-y", "-copyts", "-i",
             "file:" + source.string(), "-map", "0:a", "-c:a", webm ? "libopus" : "aac", "-b:a",
             "192k", "-f", webm ? "webm" : "mp4", "file:/dev/fd/3"},
            {.descriptor = converted_.emplace(path).descriptor()});
    if (result.status != 0)
      fail("cannot convert the sound: {}", result.err.substr(0, result.err.find('\n')));
    input_ = open_probed(converted_->temporary());
  }
  for (const AVStream* stream : std::span(input_->streams, input_->nb_streams)) {
    AVStream* target =
        targets_.emplace_back(is_sound(stream) ? avformat_new_stream(&output, nullptr) : nullptr);
    if (target == nullptr) continue;
    check(avcodec_parameters_copy(target->codecpar, stream->codecpar), "cannot copy the sound");
    target->codecpar->codec_tag = 0;
    target->time_base = stream->time_base;
    target->disposition = stream->disposition;
    av_dict_copy(&target->metadata, stream->metadata, 0);
  }
}

void Sound::copy_until(double seconds) {
  while (is_waiting_ || av_read_frame(input_.get(), packet_.get()) >= 0) {
    const auto index = static_cast<std::size_t>(packet_->stream_index);
    AVStream* target = index < targets_.size() ? targets_[index] : nullptr;
    const AVRational tick = input_->streams[index]->time_base;
    is_waiting_ = target != nullptr && static_cast<double>(packet_->dts) * av_q2d(tick) > seconds;
    if (is_waiting_) return;
    if (target != nullptr) {
      av_packet_rescale_ts(packet_.get(), tick, target->time_base);
      packet_->stream_index = target->index;
      check(av_interleaved_write_frame(&output_, packet_.get()), "cannot write");
    }
    av_packet_unref(packet_.get());
  }
}

}  // namespace ot::io
