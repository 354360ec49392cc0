#include "program/command.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"

using namespace ot;
using namespace ot::test;

namespace {

struct Settings {
  int count = 5;
  double amount = 0.5;
  bool shown = true;
  bool loud = false;
  char letter = 'a';
  program::Size size;
  program::Command command{{.name = "probe"}};

  Settings() {
    program::Parameters& table = command.parameters;
    table.number("--count", "", count, 1, 10, "");
    table.number("-a,--amount", "", amount, -1, 1, "");
    table.toggle("--shown", "", shown, "");
    table.toggle("--loud", "", loud, "");
    table.choice("--letter", "", letter, {{'a', "first"}, {'b', "second"}}, "");
    table.size("--size", size, 1, 99, "");
  }
};

}  // namespace

TEST_CASE("an option of another method is not copied, and is refused") {
  program::Parameters table;
  int count = 5;
  bool used = true;
  table.number("--count", "", count, 1, 10, "").is_for("--method many", [&] { return used; });
  count = 7;
  CHECK(table.arguments().size() == 2);
  CHECK_NOTHROW(table.check_purposes());
  used = false;
  CHECK(table.arguments().empty());
  CHECK_THROWS_WITH(table.check_purposes(), "--count is for --method many");
  count = 5;
  CHECK_NOTHROW(table.check_purposes());
}

TEST_CASE("a copied command line gives the same settings") {
  Settings first;
  CHECK(first.command.parameters.arguments().empty());
  first.count = 7;
  first.amount = -1.0 / 3;
  first.shown = false;
  first.loud = true;
  first.letter = 'b';
  first.size = {3, 4};
  Settings second;
  REQUIRE(second.command.parse(first.command.parameters.arguments()));
  CHECK(std::tie(second.count, second.amount, second.shown, second.loud, second.letter,
                 second.size.height) == std::tuple(7, -1.0 / 3, false, true, 'b', 4));
}

TEST_CASE("bad values name the flag and what it takes") {
  CHECK_INPUT_ERROR(Settings().command.parse(Arguments{"--count", "2.5"}),
                    "--count takes a whole number from 1 to 10");
  CHECK_INPUT_ERROR(Settings().command.parse(Arguments{"-a", "nan"}), "--amount takes a number");
  CHECK_INPUT_ERROR(Settings().command.parse(Arguments{"--letter", "c"}), "one of first, second");
  CHECK_INPUT_ERROR(Settings().command.parse(Arguments{"--size", "12"}), "WIDTHxHEIGHT");
  CHECK_INPUT_ERROR(Settings().command.parse(Arguments{"--what"}), "no option --what");
}

TEST_CASE("file names stay as they are, in arguments and through a shell") {
  const Arguments names{"[a,b]", "it's $HOME `x` *", "two\nlines", "é.png"};
  Arguments arguments = names;
  arguments.insert(arguments.end(), {"--", "--loud"});
  Settings settings;
  REQUIRE(settings.command.parse(arguments));
  CHECK(settings.command.inputs ==
        program::Paths{names[0], names[1], names[2], names[3], "--loud"});
  CHECK(io::run({"sh", "-c", "printf '%s|' " + program::shell_line(names)}).out ==
        "[a,b]|it's $HOME `x` *|two\nlines|é.png|");
}
