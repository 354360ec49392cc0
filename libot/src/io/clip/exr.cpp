#include "io/clip/exr.hpp"

#include "io/clip/av.hpp"
#include "io/input.hpp"

namespace ot::io {

std::string encode_exr(const VideoFrame& frame) {
  const AVCodec* encoder = avcodec_find_encoder(AV_CODEC_ID_EXR);
  if (encoder == nullptr) fail("this FFmpeg lacks the encoder exr");
  const AvCodec codec(avcodec_alloc_context3(encoder));
  const AvFrame packed(av_frame_alloc());
  packed->format = codec->pix_fmt =
      frame.alpha.size() > 0 ? AV_PIX_FMT_GBRAPF32 : AV_PIX_FMT_GBRPF32;
  packed->width = codec->width = frame.width();
  packed->height = codec->height = frame.height();
  codec->time_base = {1, 25};
  AVDictionary* options = nullptr;
  av_dict_set(&options, "compression", "zip16", 0);
  const int result = avcodec_open2(codec.get(), encoder, &options);
  av_dict_free(&options);
  check(result, "cannot start the encoder");
  check(av_frame_get_buffer(packed.get(), 0), "cannot encode");
  const std::array planes{&frame.rgb[1], &frame.rgb[2], &frame.rgb[0], &frame.alpha};
  for (int k = 0; k < 4 && planes[k]->size() > 0; ++k) {
    Plane::Map(reinterpret_cast<float*>(packed->data[k]), frame.height(), frame.width(),
               Eigen::OuterStride<>(packed->linesize[k] / 4)) = *planes[k];
  }
  const AvPacket packet(av_packet_alloc());
  check(avcodec_send_frame(codec.get(), packed.get()), "cannot encode");
  check(avcodec_receive_packet(codec.get(), packet.get()), "cannot encode");
  return {packet->data, packet->data + packet->size};
}

}  // namespace ot::io
