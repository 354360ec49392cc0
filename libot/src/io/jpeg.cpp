#include <cstdio>
#include <cstdlib>

// Each of libjpeg's headers needs the ones above it.
#include <jpeglib.h>

#include <jerror.h>

#include "io/raster.hpp"

namespace ot::io {
namespace {

void on_error(j_common_ptr jpeg) {
  auto* trap = static_cast<Trap*>(jpeg->client_data);
  if (jpeg->err->msg_code == JWRN_JPEG_EOF) {
    std::snprintf(trap->message.data(), trap->message.size(), "the file is cut short");
  } else {
    jpeg->err->format_message(jpeg, trap->message.data());
  }
  std::longjmp(trap->jump, 1);
}

// libjpeg only warns of missing or corrupt data, and invents pixels. These few warnings cost none.
void on_message(j_common_ptr jpeg, int level) {
  const int code = jpeg->err->msg_code;
  // Cameras leave a few stray bytes. Many after a scan mean that decoding lost its place in it.
  const bool padding = code == JWRN_EXTRANEOUS_DATA &&
                       (jpeg->err->msg_parm.i[0] <= 256 ||
                        reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number == 0);
  const bool harmless = padding || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                        code == JWRN_NOT_SEQUENTIAL || code == JWRN_BOGUS_ICC;
  if (level < 0 && !harmless) on_error(jpeg);
}

template <typename Struct>
struct Codec : Trap {
  Struct jpeg{};
  jpeg_error_mgr errors{};

  Codec() {
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = static_cast<Trap*>(this);
    errors.error_exit = on_error;
    errors.emit_message = on_message;
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&jpeg)); }
};

void read_tags(jpeg_decompress_struct& jpeg, Raster& raster) {
  for (auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<char*>(marker->data), marker->data_length);
    if (raster.exif.empty() && data.starts_with("Exif")) raster.exif = data;
  }
  JOCTET* profile = nullptr;
  unsigned size = 0;
  if (jpeg_read_icc_profile(&jpeg, &profile, &size) != 0) {
    raster.icc.assign(reinterpret_cast<char*>(profile), size);
    std::free(profile);
  }
}

}  // namespace

Raster decode_jpeg(std::string_view bytes) {
  Codec<jpeg_decompress_struct> codec;
  auto& jpeg = codec.jpeg;
  Raster raster;
  codec.guard("damaged or unsupported JPEG", [&] {
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_save_markers(&jpeg, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(&jpeg, TRUE);
    if (jpeg.out_color_space == JCS_UNKNOWN) fail("unsupported JPEG: unknown colour space");
    raster = Raster(jpeg.image_width, jpeg.image_height, jpeg.num_components);
    if (jpeg.out_color_space == JCS_CMYK) raster.model = Raster::Model::inverted_cmyk;
    read_tags(jpeg, raster);
    jpeg_start_decompress(&jpeg);
    for (int y = 0; y < raster.height; ++y) {
      JSAMPROW row = raster.row(y);
      jpeg_read_scanlines(&jpeg, &row, 1);
      if (jpeg.out_color_space == JCS_CMYK && jpeg.saw_Adobe_marker == 0) {
        for (std::size_t i = 0; i < raster.stride(); ++i) row[i] = 255 - row[i];
      }
    }
    jpeg_finish_decompress(&jpeg);
  });
  return raster;
}

std::string encode_jpeg(const Raster& raster) {
  struct Sink : jpeg_destination_mgr {
    std::string bytes;
  } sink{};
  sink.empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
    auto* self = static_cast<Sink*>(jpeg->dest);
    const std::size_t used = self->bytes.size();
    self->free_in_buffer = 1 << 16;
    self->bytes.resize(used + self->free_in_buffer);
    self->next_output_byte = reinterpret_cast<JOCTET*>(&self->bytes[used]);
    return TRUE;
  };
  sink.init_destination = [](j_compress_ptr jpeg) { jpeg->dest->empty_output_buffer(jpeg); };
  sink.term_destination = [](j_compress_ptr) {};

  Codec<jpeg_compress_struct> codec;
  auto& jpeg = codec.jpeg;
  codec.guard("cannot encode JPEG", [&] {
    jpeg_create_compress(&jpeg);
    jpeg.dest = &sink;
    jpeg.image_width = raster.width;
    jpeg.image_height = raster.height;
    jpeg.input_components = raster.channels;
    jpeg.in_color_space = raster.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 95, TRUE);
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;  // Full-size chroma.
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < raster.height; ++y) {
      JSAMPROW row = raster.row(y);
      jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
  });
  sink.bytes.resize(sink.bytes.size() - sink.free_in_buffer);
  return std::move(sink.bytes);
}

}  // namespace ot::io
