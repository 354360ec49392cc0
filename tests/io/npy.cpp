#include <fmt/format.h>

#include <bit>

#include "io/fixtures.hpp"
#include "ot/io/array.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;

namespace {

std::string npy(std::string_view type, std::string_view shape, std::string_view data,
                bool fortran = false, int version = 1) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n",
                                         type, fortran ? "True" : "False", shape);
  return std::string("\x93NUMPY") + bytes({version, 0}) +
         little_endian(header.size(), version == 1 ? 2 : 4) + header + std::string(data);
}

}  // namespace

TEST_CASE("every real type of .npy, in both byte orders and all versions") {
  struct Sample {
    std::string_view type;
    std::uint64_t bits;
    double value;
  };
  for (const Sample& sample :
       std::initializer_list<Sample>{{"b1", 1, 1},
                                     {"i1", 0xfe, -2},
                                     {"u1", 0xfe, 254},
                                     {"i2", 0xfffe, -2},
                                     {"u2", 0xfffe, 65534},
                                     {"i4", 0xfffffffe, -2},
                                     {"u4", 0xfffffffe, 4294967294},
                                     {"i8", ~1ULL, -2},
                                     {"u8", 1ULL << 63, 0x1p63},
                                     {"f2", 0xc100, -2.5},
                                     {"f2", 1, 0x1p-24},
                                     {"f2", 0x7bff, 65504},
                                     {"f2", 0x7c00, INFINITY},
                                     {"f4", 0x3fc00000, 1.5},
                                     {"f8", std::bit_cast<std::uint64_t>(0.1), 0.1}}) {
    for (int version = 1; version <= 3; ++version) {
      const bool big = version == 2;
      const std::string type = fmt::format("'{}{}'", big ? '>' : '<', sample.type);
      CAPTURE(type);
      const std::string data =
          (big ? big_endian : little_endian)(sample.bits, sample.type[1] - '0');
      CHECK(array_from(npy(type, "(1,)", data, false, version)).values ==
            std::vector{sample.value});
    }
  }
}

TEST_CASE("Fortran order becomes row-major") {
  const Array array =
      array_from(npy("'|u1'", "(2, 3, 2)", bytes({0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}), true));
  CHECK(array.shape == std::vector<std::size_t>{2, 3, 2});
  for (int i = 0; i < 12; ++i) CHECK(array.values[i] == i);
}

TEST_CASE("unusable .npy files") {
  CHECK_INPUT_ERROR(array_from(npy("'<c16'", "(0,)", "")), "complex");
  CHECK_INPUT_ERROR(array_from(npy("'|O'", "(1,)", "x")), "objects");
  CHECK_INPUT_ERROR(array_from(npy("'<U3'", "(0,)", "")), "not real numbers");
  CHECK_INPUT_ERROR(array_from(npy("[('x', '<f8')]", "(0,)", "")), "structured");
  CHECK_INPUT_ERROR(array_from(npy("'<f8'", "(-1,)", "")), "bad shape");
  CHECK_INPUT_ERROR(array_from(npy("'<f8'", "(4294967296, 4294967296)", "")), "cut short");
  CHECK_INPUT_ERROR(array_from(npy("'|u1'", "(1,)", "ab")), "more follows");
  CHECK_INPUT_ERROR(array_from(npy("'|u1'", "(1,)", "a", false, 4)), "version 4");
  const std::string file = npy("'<i2'", "(2, 2)", "aabbccdd");
  for (std::size_t size = 0; size < file.size(); ++size) {
    CHECK_INPUT_ERROR(array_from(file.substr(0, size)), "input.dat");
  }
}

TEST_CASE(".npy keeps any shape") {
  const Scratch scratch;
  for (const Array& array : {Array{{}, {7}}, Array{{2}, {0.1, -INFINITY}}, Array{{0, 3}, {}},
                             Array{{1, 2, 2}, {1, 2, 3, 4}}}) {
    io::write_array(scratch / "a.NPY", array);
    const Array back = io::read_array(scratch / "a.NPY");
    CHECK(back.shape == array.shape);
    CHECK(back.values == array.values);
    CHECK((read_bytes(scratch / "a.NPY").size() - 8 * array.values.size()) % 64 == 0);
  }
}
