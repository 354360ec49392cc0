#include "program/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <sstream>
#include <utility>

#include "ot/core/error.hpp"

namespace ot::program {
namespace {

std::optional<double> to_number(std::string_view text, double min, double max, bool whole) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool parsed = error == std::errc{} && end == text.data() + text.size();
  if (!parsed || !(value >= min && value <= max) || (whole && value != std::floor(value)))
    return {};
  return value;
}

/// Between commas. Empty if any is not a number in range.
std::vector<double> to_numbers(const std::string& text, double min, double max) {
  std::vector<double> values;
  std::istringstream fields(text);
  for (std::string field; std::getline(fields >> std::ws, field, ',');) {
    const std::optional<double> value = to_number(field, min, max, false);
    if (!value) return {};
    values.push_back(*value);
  }
  return values;
}

}  // namespace

Parameter& Parameter::unit(std::string name) {
  unit_name = std::move(name);
  return *this;
}

Parameter& Parameter::lowest_is(std::string name) {
  lowest_name = std::move(name);
  return *this;
}

Parameter& Parameter::logarithmic() {
  is_logarithmic = true;
  return *this;
}

Parameter& Parameter::expert() {
  is_expert = true;
  return *this;
}

Parameter& Parameter::computed() {
  needs_compute = true;
  return *this;
}

Parameter& Parameter::when(std::function<bool()> condition) {
  applies = std::move(condition);
  return *this;
}

Parameter& Parameter::is_for(std::string what, std::function<bool()> condition) {
  purpose = std::move(what);
  return when(std::move(condition));
}

std::string Parameter::text() const {
  if (const auto* number = std::get_if<Number>(&kind)) return fmt::format("{}", number->get());
  if (const auto* toggle = std::get_if<Toggle>(&kind)) return *toggle->value ? "on" : "off";
  if (const auto* choice = std::get_if<Choice>(&kind)) return choice->names[choice->get()];
  if (const auto* several = std::get_if<Several>(&kind)) {
    std::vector<std::string> chosen;
    for (std::size_t k = 0; k < several->names.size(); ++k) {
      if ((*several->bits >> k & 1) != 0) chosen.push_back(several->names[k]);
    }
    return fmt::format("{}", fmt::join(chosen, ","));
  }
  return std::get<Text>(kind).get();
}

void Parameter::assign(const std::string& value) const {
  const auto refuse = [&](std::string_view expected) {
    throw InputError(fmt::format("{} takes {}, not '{}'", long_flag(), expected, value));
  };
  if (const auto* number = std::get_if<Number>(&kind)) {
    const auto parsed = to_number(value, number->min, number->max, number->whole);
    if (!parsed) {
      refuse(fmt::format("a {}number from {} to {}", number->whole ? "whole " : "", number->min,
                         number->max));
    }
    number->set(*parsed);
  } else if (const auto* toggle = std::get_if<Toggle>(&kind)) {
    *toggle->value = value == "on";
  } else if (const auto* choice = std::get_if<Choice>(&kind)) {
    const auto found = std::ranges::find(choice->names, value);
    if (found == choice->names.end())
      refuse(fmt::format("one of {}", fmt::join(choice->names, ", ")));
    choice->set(static_cast<int>(found - choice->names.begin()));
  } else if (const auto* several = std::get_if<Several>(&kind)) {
    *several->bits = value == "all" ? (1U << several->names.size()) - 1 : 0;
    std::istringstream names(value + ',');
    for (std::string name; value != "all" && std::getline(names, name, ',');) {
      const auto found = std::ranges::find(several->names, name);
      if (found == several->names.end())
        refuse(fmt::format("all, or some of {}", fmt::join(several->names, ",")));
      *several->bits |= 1U << (found - several->names.begin());
    }
  } else {
    try {
      std::get<Text>(kind).set(value);
    } catch (const InputError& expected) {
      refuse(expected.what());
    }
  }
}

std::string Parameter::long_flag() const {
  return flag.substr(flag.rfind(',') + 1);
}

Parameter& Parameters::add(std::string flag, std::string label, std::string help,
                           decltype(Parameter::kind) kind) {
  Parameter& parameter = all_.emplace_back(
      Parameter{std::move(flag), std::move(label), std::move(help), section_, std::move(kind)});
  parameter.initial = parameter.text();
  return parameter;
}

Parameter& Parameters::toggle(std::string flag, std::string label, bool& value, std::string help) {
  if (value) flag.insert(2, "no-");
  return add(std::move(flag), std::move(label), std::move(help), Parameter::Toggle{&value});
}

Parameter& Parameters::file(std::string flag, std::filesystem::path& value, std::string help) {
  const auto set = [&value](const std::string& text) {
    if (text.empty()) throw InputError("a file name");
    value = text;
  };
  return add(std::move(flag), "", std::move(help),
             Parameter::Text{[&value] { return value.string(); }, set, "FILE"});
}

void Parameter::limit(double most) {
  auto& number = std::get<Number>(kind);
  number.max = std::max(most, number.min + 1);
}

Parameter& Parameters::command(std::string flag, std::vector<std::string>& words,
                               std::string help) {
  const auto set = [&words](const std::string& text) {
    words.clear();
    char quote = 0;
    bool between = true;
    for (const char c : text) {
      if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
        between = true;
        continue;
      }
      if (std::exchange(between, false)) words.emplace_back();
      if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote = quote == 0 ? c : '\0';
      } else {
        words.back() += c;
      }
    }
    if (words.empty() || quote != 0)
      throw InputError("a program and its arguments, with every quote closed");
  };
  return add(std::move(flag), "", std::move(help),
             Parameter::Text{[&words] { return shell_line(words); }, set, "COMMAND"});
}

Parameter& Parameters::weights(std::string flag, std::vector<double>& values, std::string help) {
  const auto set = [&values](const std::string& text) {
    values = to_numbers(text, 0, 1e300);
    if (values.empty() || std::ranges::max(values) == 0) {
      throw InputError("numbers between commas, none negative and not all zero");
    }
  };
  const auto get = [&values] { return fmt::format("{}", fmt::join(values, ",")); };
  return add(std::move(flag), "", std::move(help), Parameter::Text{get, set, "A,B,..."}).computed();
}

Parameter& Parameters::point(std::string flag, std::span<double> value, double min, double max,
                             std::string help) {
  const std::string form("X,Y,Z", 2 * value.size() - 1);
  const auto set = [=](const std::string& text) {
    const std::vector<double> values = to_numbers(text, min, max);
    if (values.size() != value.size())
      throw InputError(fmt::format("{}, each from {} to {}", form, min, max));
    std::ranges::copy(values, value.begin());
  };
  const auto get = [value] { return fmt::format("{}", fmt::join(value, ",")); };
  return add(std::move(flag), "", std::move(help), Parameter::Text{get, set, form});
}

Parameter& Parameters::size(std::string flag, Size& value, int min, int max, std::string help) {
  const auto get = [&value] {
    return value.width > 0 ? fmt::format("{}x{}", value.width, value.height) : "";
  };
  const auto set = [&value, min, max](std::string_view text) {
    const std::size_t cross = text.find_first_of("xX");
    const auto width = to_number(text.substr(0, cross), min, max, true);
    const auto height = to_number(text.substr(cross + 1), min, max, true);
    if (cross == std::string_view::npos || !width || !height) {
      throw InputError(fmt::format("WIDTHxHEIGHT, each from {} to {}", min, max));
    }
    value = {static_cast<int>(*width), static_cast<int>(*height)};
  };
  return add(std::move(flag), "", std::move(help), Parameter::Text{get, set, "WxH"});
}

std::vector<std::string> Parameters::arguments() const {
  std::vector<std::string> result;
  for (const Parameter& parameter : all_) {
    if (parameter.text() == parameter.initial || parameter.is_idle()) continue;
    result.push_back(parameter.long_flag());
    if (!std::holds_alternative<Parameter::Toggle>(parameter.kind))
      result.push_back(parameter.text());
  }
  return result;
}

void Parameters::check_purposes() const {
  for (const Parameter& parameter : all_) {
    if (parameter.is_idle() && parameter.text() != parameter.initial)
      throw InputError(fmt::format("{} is for {}", parameter.long_flag(), parameter.purpose));
  }
}

void check_weights(std::span<const double> weights, std::size_t count, std::string_view things) {
  if (!weights.empty() && weights.size() != count)
    throw InputError(
        fmt::format("--weights has {} numbers for {} {}", weights.size(), count, things));
}

std::string shell_line(std::span<const std::string> arguments) {
  std::vector<std::string> words;
  for (const std::string& argument : arguments) {
    const bool plain = !argument.empty() && std::ranges::all_of(argument, [](unsigned char c) {
      return std::isalnum(c) != 0 ||
             std::string_view("-_./,:+%").find(static_cast<char>(c)) != std::string_view::npos;
    });
    std::string quoted;
    for (const char c : argument) quoted += c == '\'' ? R"('"'"')" : std::string(1, c);
    words.push_back(plain ? argument : "'" + quoted + "'");
  }
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace ot::program
