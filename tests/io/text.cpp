#include <bit>
#include <random>

#include "io/fixtures.hpp"
#include "ot/io/array.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

using namespace ot;
using namespace ot::test;

namespace {

void check_table(std::string_view text, std::size_t columns, const std::vector<double>& values) {
  CAPTURE(std::string(text));
  Array table;
  CHECK_NOTHROW(table = array_from(text));
  CHECK(table.shape == std::vector{values.size() / columns, columns});
  CHECK(table.values == values);
}

std::string written(const Array& array, std::string_view name,
                    const std::vector<std::string>& columns = {}) {
  const Scratch scratch;
  io::write_array(scratch / name, array, columns);
  return read_bytes(scratch / name);
}

}  // namespace

TEST_CASE("one table as many programs and people save it") {
  for (const char* text : {
           "1.5,-2\n3,40",
           "1.5, -2\r\n3,\t40\r\n\x1a",
           "1.5;-2\r3;40\r",
           "1.5\t-2\t\n3\t40\t\n",
           "   1.5   -2\n\t3 \t 40  \n",
           "1.5 -2\n3\t40\n",
           "\ufeff1.5,-2,\n\n,,\n3,40,\n\n",
           "# x y\n1.5 -2 # first\n  # gap\n3 40\n",
           "Survey 7, north; 2024\n\nx,y\n1.5,-2\n3,40\n",
           "Points of run 3\n1.5 -2\n3 40\n",
           "Year;2024\nx;y\n1,5;-2\n3;40\n",
           "Title,,\n\"x, in \"\"m\"\"\",\"y\n(m)\"\n\"1.5\",\"-2\"\n\"3\",\"40\"\n",
           "\"1,5\",-2\n3,40\n",
           "1,5\t-2\n3\t40\n",
           "1,5 -2,0\n3,0 40,0\n",
           "sep=:\nx:y\n1.5:-2\n3:40\n",
           "+1.5,\u22122\n+3.,4E+01\n",
           "0.15D+01 -2\n3 .4e2\n",
           ",x,y\n,1.5,-2\n,3,40\n",
           "| x | y |\n|---|---|\n| 1.5 | -2 |\n| 3 | 40 |\n",
           ",x,y\n0,1.5,-2\n1,3,40\n",
           ",0,1\n0,1.5,-2\n1,3,40\n",
           "#,x,y\n1,1.5,-2\n2,3,40\n",
           "\"\",\"x\",\"y\"\n\"1\",1.5,-2\n\"2\",3,40\n",
           "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 3 40\n",
       }) {
    check_table(text, 2, {1.5, -2, 3, 40});
  }
}

TEST_CASE("tables that only resemble a trap") {
  check_table("0,1\n1,0\n", 2, {0, 1, 1, 0});
  check_table("0,1\n", 2, {0, 1});
  check_table("1,234\n5,678\n", 2, {1, 234, 5, 678});
  check_table("1 234\n5 678\n", 2, {1, 234, 5, 678});
  check_table("1,234;0,5\n", 2, {1.234, 0.5});
  check_table("1.234;5.678\n", 2, {1.234, 5.678});
  check_table("sep=,\n1,05\n", 2, {1, 5});
  check_table("Run 3\nmass\n0\n0.5\n", 1, {0, 0.5});
  check_table("Title\n\"\"\nmass\n1\n", 1, {1});
  check_table("P1\n3\n4\n", 1, {3, 4});
  check_table("0,5;\n0,25;\n", 1, {0.5, 0.25});
  check_table("INF,-Infinity,+inf,1e-999\n", 4, {INFINITY, -INFINITY, INFINITY, 0});
  CHECK(std::isnan(array_from("NaN,1\n").values[0]));
}

TEST_CASE("faulty or ambiguous text names the line and the value") {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"1,2\n3\n4,5\n", "line 2: \"3\" has 1 values but line 1 has 2"},
           {"1,2\r\n\r\n3,4,5\r\n", "line 3: \"3,4,5\" has 3 values"},
           {"1,2\n3,four\n", "line 2, column 2: \"four\" is not a number"},
           {"1,2\nTotal,2\n", "line 2, column 1: \"Total\""},
           {"1,2\n#N/A,4\n", "line 2, column 1: \"#N/A\""},
           {"1,2,3\n4,,6\n", "line 2, column 2: the value is missing"},
           {"1\t2\t3\n4\t\t6\n", "line 2, column 2: the value is missing"},
           {",2\n3,4\n", "line 1, column 1: the value is missing"},
           {"mass\n\"\"\n1\n", "line 2: the value is missing"},
           {"1,2\n3,1e999\n", "\"1e999\""},
           {"1,2\n3,0x10\n", "\"0x10\""},
           {"1,oops\n3,4\n", "line 1: \"oops\" is not a number"},
           {"x,y\nNA,NA\n3,4\n", "line 2: \"NA\""},
           {"1O\n20\n", "line 1: \"1O\""},
           {"mass\nabout 5\n6\n", "line 2: \"about 5\""},
           {"mass\n\uff15\n6\n", "line 2"},
           {"name,x\nAda,1\nBob,2\n", "line 2, column 1: \"Ada\""},
           {"\"1,234\",5\n6,7\n", "line 1: \"1,234\" could have decimals or thousands"},
           {"1.234;987\n", "\"1.234\" could have decimals or thousands"},
           {"1;2\n1.234,5;6\n", "no thousands separators"},
           {"1 234;5\n6;7\n", "no thousands separators"},
           {"1,5;2.5\n", "\"1,5\" has a comma but \"2.5\""},
           {"1,000\n2,500\n", "line 1: \"1,000\" could be one number or two"},
           {"12 000\n13 500\n", "\"12 000\" could be one number or two"},
           {"1 234,2 345\n", "could be split at commas or at spaces"},
           {"mass\n1,5\n2,25\n", "line 2: \"1,5\" could be one number or two"},
           {"0,25\n0,5\n0,25\n", "line 1: \"0,25\" could be one number or two"},
           {"x,y\n1,5,2,5\n", "names 2 columns but line 2 has 4"},
           {",x\n7,1.5\n3,2.5\n", "may be an index"},
           {"   x  y\n0  5  6\n1  7  8\n", "may be an index"},
           {"0,1\n.1,.2\n.3,.4\n.5,.6\n.7,.8\n", "line 1: \"0,1\" could be column numbers"},
           {"x,y\n", "no rows of numbers"},
           {"\n\n", "no rows of numbers"},
           {"PK\x03\x04", ".xlsx"},
           {"\x89PNG", "is a PNG file"},
       }) {
    const std::string input = text;
    const std::string expected = message;
    CAPTURE(input);
    CHECK_INPUT_ERROR(array_from(input), expected.c_str());
  }
  CHECK_INPUT_ERROR(array_from(bytes({0xff, 0xfe, '1', 0})), "save it as UTF-8");
}

TEST_CASE("the first of many faults is the one reported") {
  std::string text;
  for (int line = 1; line <= 5000; ++line) text += line < 2400 ? "1,2\n" : "1,x\n";
  CHECK_INPUT_ERROR(array_from(text), "line 2400,");
}

TEST_CASE("random text gives a table or a one-line message") {
  const std::vector<std::string_view> pieces{"0", "1",  "234", "1",    "5",  ".",      ",",  ",",
                                             ";", "\t", " ",   "\n",   "\n", "\r",     "\"", "#",
                                             "-", "e",  "x",   "sep=", "|",  "\u2212", "nan"};
  std::mt19937 random(1);
  const Scratch scratch;
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    for (unsigned i = random() % 14; i > 0; --i) text += pieces[random() % pieces.size()];
    CAPTURE(text);
    std::filesystem::remove(scratch / "a.csv");
    try {
      const Array table = io::read_array(scratch.write("a.csv", text));
      REQUIRE(!table.values.empty());
      REQUIRE(table.values.size() == table.shape[0] * table.shape[1]);
    } catch (const InputError& error) {
      REQUIRE(std::string_view(error.what()).find('\n') == std::string_view::npos);
    }
  }
}

TEST_CASE("written text is short and plain") {
  CHECK(written({{2, 3}, {100000, 0.1, 1e-7, -3, 1e32, INFINITY}}, "a.csv",
                {"i", "j", "mass, kg"}) == "i,j,\"mass, kg\"\n100000,0.1,1e-07\n-3,1e+32,inf\n");
  CHECK(written({{2}, {1, 2}}, "a.txt") == "1\n2\n");
  CHECK(written({{1, 2}, {1, 2}}, "a.TSV") == "1\t2\n");
  CHECK_INPUT_ERROR(written({{1, 1, 1}, {1}}, "a.csv"), "use .npy");
  CHECK_INPUT_ERROR(written({{1}, {1}}, "a.xlsx"), "must end in");
  CHECK_INPUT_ERROR(written({{2}, {1}}, "a.npy"), "shape needs 2");
  CHECK_INPUT_ERROR(written({{1}, {1}}, "a.csv", {"a", "b"}), "2 names for 1 columns");
  CHECK_INPUT_ERROR(written({{1}, {1}}, "a.csv", {"5"}), "would not read back");
}

TEST_CASE("whatever is written reads back exactly") {
  const std::vector<std::string> names{"x 1", "a,b;c", "#n", "say \"y\""};
  std::mt19937_64 random(2);
  for (int round = 0; round < 600; ++round) {
    const std::size_t columns = 1 + random() % 4;
    Array table{{1 + random() % 7, columns}};
    const int kind = random() % 5;
    for (std::size_t i = 0; i < table.shape[0] * columns; ++i) {
      const double whole = random() % 2000;
      const std::array<double, 5> choices{std::bit_cast<double>(random() & ~(1ULL << 52)), whole,
                                          whole / 1000, i < columns ? i : whole + 0.5,
                                          i % columns == 0 ? 0 : whole};
      table.values.push_back(choices[kind]);
    }
    const std::vector<std::string> header(names.begin(), names.begin() + random() % 2 * columns);
    check_table(written(table, std::array{"a.csv", "a.tsv", "a.txt"}[round % 3], header), columns,
                table.values);
  }
}
