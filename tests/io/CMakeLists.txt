# The tests make their own pictures with the codecs' libraries.
find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(Lcms REQUIRED IMPORTED_TARGET lcms2)

ot_test(io
  SOURCES fixtures.cpp colour.cpp grid.cpp image.cpp npy.cpp output.cpp photos.cpp process.cpp
          text.cpp video.cpp
  LIBRARIES ot::io fmt::fmt JPEG::JPEG ZLIB::ZLIB PkgConfig::Lcms)
