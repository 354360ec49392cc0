#include "io/clip/av.hpp"

#include <cstring>
#include <mutex>

#include "io/input.hpp"

namespace ot::io {
namespace {

thread_local std::string complaint;

void remember(void* /*source*/, int level, const char* format, va_list arguments) {
  if (level > AV_LOG_ERROR) return;
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  complaint.assign(text.data(), std::strcspn(text.data(), "\r\n"));
}

}  // namespace

std::string take_complaint() {
  static std::once_flag once;
  std::call_once(once, av_log_set_callback, remember);
  return std::exchange(complaint, {});
}

int check(int result, std::string_view doing) {
  if (result >= 0) return result;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(result, text.data(), text.size());
  const std::string detail = take_complaint();
  fail("{}: {}{}", doing, text.data(), detail.empty() ? "" : " (" + detail + ")");
}

AvInput open_input(const std::filesystem::path& path) {
  take_complaint();
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "pattern_type", "none", 0);
  AVFormatContext* opened = nullptr;
  const int result =
      avformat_open_input(&opened, ("file:" + path.string()).c_str(), nullptr, &options);
  av_dict_free(&options);
  check(result, "cannot read it as a video");
  return AvInput(opened);
}

// Side data moved from the stream to its parameters in FFmpeg 6.1.
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
std::optional<DisplayMatrix> display_matrix(const AVStream& stream) {
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  if (side == nullptr) return {};
  return *reinterpret_cast<const DisplayMatrix*>(side->data);
}

void set_display_matrix(AVStream& stream, const DisplayMatrix& matrix) {
  AVPacketSideData* side = av_packet_side_data_new(&stream.codecpar->coded_side_data,
                                                   &stream.codecpar->nb_coded_side_data,
                                                   AV_PKT_DATA_DISPLAYMATRIX, sizeof matrix, 0);
  if (side == nullptr) throw std::bad_alloc();
  std::memcpy(side->data, &matrix, sizeof matrix);
}
#else
std::optional<DisplayMatrix> display_matrix(const AVStream& stream) {
  const std::uint8_t* side = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
  if (side == nullptr) return {};
  return *reinterpret_cast<const DisplayMatrix*>(side);
}

void set_display_matrix(AVStream& stream, const DisplayMatrix& matrix) {
  std::uint8_t* side = av_stream_new_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, sizeof matrix);
  if (side == nullptr) throw std::bad_alloc();
  std::memcpy(side, &matrix, sizeof matrix);
}
#endif

}  // namespace ot::io
