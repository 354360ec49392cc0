# The tests make their own pictures with the codecs' libraries.
find_package(ZLIB REQUIRED)

ot_test(io
  SOURCES fixtures.cpp colour.cpp grid.cpp image.cpp npy.cpp output.cpp photos.cpp process.cpp
          text.cpp video.cpp
  LIBRARIES ot::io fmt::fmt JPEG::JPEG ZLIB::ZLIB PkgConfig::Lcms)
