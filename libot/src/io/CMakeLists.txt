find_path(OT_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

ot_library(io
  input.cpp numbered.cpp output.cpp process.cpp video.cpp grid.cpp brdf.cpp
  array.cpp npy.cpp text_fields.cpp text_reader.cpp text_writer.cpp words.cpp
  image.cpp colour.cpp develop.cpp jpeg.cpp png.cpp pnm.cpp radiance.cpp stb.cpp)
target_include_directories(ot_io SYSTEM PRIVATE ${OT_STB_INCLUDE_DIR})
target_link_libraries(ot_io PRIVATE
  fmt::fmt TBB::tbb PNG::PNG JPEG::JPEG PkgConfig::Deflate PkgConfig::Lcms PkgConfig::Exif)

if(OT_WITH_CGAL)
  ot_library(mesh_io mesh.cpp mesh_tables.cpp polygon.cpp)
  target_link_libraries(ot_mesh_io PUBLIC ot::core ot::io PRIVATE CGAL::CGAL fmt::fmt)
endif()

if(OT_WITH_VIDEO)
  ot_library(clip_io
    clip/av.cpp clip/decoder.cpp clip/encoder.cpp clip/open.cpp clip/pixels.cpp clip/sound.cpp
    clip/exr.cpp clip/writer.cpp)
  target_link_libraries(ot_clip_io PUBLIC ot::core ot::io PRIVATE PkgConfig::FFmpeg fmt::fmt TBB::tbb)

  ot_library(tensor_io tensors.cpp)
  target_link_libraries(ot_tensor_io PUBLIC ot::core PRIVATE ot::io fmt::fmt nlohmann_json::nlohmann_json)
endif()
