// The only file that includes CLI11, which is slow to compile.

#include "program/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <sstream>

namespace ot::program {
namespace {

/// Prints a term and its description in two columns, wrapped to 100 characters.
void print_entry(std::string_view term, const std::string& description) {
  constexpr std::size_t indent = 26;
  std::string line = fmt::format("  {}", term);
  std::istringstream words(description);
  bool first = true;
  for (std::string word; words >> word; first = false) {
    if (first ? line.size() >= indent : line.size() + word.size() >= 100) {
      fmt::print("{}\n", line);
      line.clear();
    }
    line = fmt::format("{:<{}} {}", line, indent, word);
  }
  fmt::print("{}\n", line);
}

void print_parameter(const Parameter& parameter) {
  std::string value;
  std::vector<std::string> notes;
  bool has_default = !parameter.initial.empty();
  if (const auto* number = std::get_if<Parameter::Number>(&parameter.kind)) {
    value = number->whole ? "N" : "X";
    has_default = std::stod(parameter.initial) >= number->min;
    const std::string unit = parameter.unit_name.empty() ? "" : " " + parameter.unit_name;
    if (number->max < 1e9)
      notes.push_back(fmt::format("{} to {}{}", number->min, number->max, unit));
  } else if (const auto* choice = std::get_if<Parameter::Choice>(&parameter.kind)) {
    value = "NAME";
    notes.push_back(fmt::format("{}", fmt::join(choice->names, ", ")));
  } else if (const auto* several = std::get_if<Parameter::Several>(&parameter.kind)) {
    value = "A,B,...";
    notes.push_back(fmt::format("all, or some of {}", fmt::join(several->names, ", ")));
  } else if (const auto* text = std::get_if<Parameter::Text>(&parameter.kind)) {
    value = text->placeholder;
  }
  if (!value.empty() && has_default) notes.push_back("default " + parameter.initial);
  const bool turns_off = value.empty() && parameter.initial == "on";
  print_entry(fmt::format("{} {}", parameter.flag, value),
              (turns_off ? "Turns this off: " : "") + parameter.help +
                  (notes.empty() ? "" : fmt::format(" [{}]", fmt::join(notes, "; "))));
}

void print_help(const Command& command) {
  const Usage& usage = command.usage;
  fmt::print("{}\n\nUsage: {} {} [options]\n\n", usage.summary, usage.name, usage.inputs);
  print_entry(usage.inputs, usage.inputs_help);
  std::string section;
  for (const Parameters* table : {&command.parameters, &command.general}) {
    for (const Parameter& parameter : table->all()) {
      if (parameter.section != section) fmt::print("\n{}:\n", section = parameter.section);
      print_parameter(parameter);
    }
  }
  print_entry("-h,--help", "Print this help.");
  print_entry("--version", "Print the version.");
  fmt::print(
      "\nExample:\n  {}\n\nExit codes: 0 done; 2 bad usage or input; 3 not converged or "
      "infeasible.\n",
      usage.example);
}

}  // namespace

bool read_arguments(Command& command, std::span<const std::string> arguments) {
  CLI::App app;
  app.set_version_flag("--version", "");
  for (const Parameters* table : {&command.parameters, &command.general}) {
    for (const Parameter& parameter : table->all()) {
      if (const auto* toggle = std::get_if<Parameter::Toggle>(&parameter.kind)) {
        app.add_flag_callback(parameter.flag,
                              [toggle, on = !*toggle->value] { *toggle->value = on; });
      } else {
        app.add_option_function<std::string>(
               parameter.flag, [&parameter](const std::string& text) { parameter.assign(text); })
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
      }
    }
  }
  // Inputs are taken as they come, since CLI11 would read a name like "[a,b]" as a list.
  app.allow_extras();
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    print_help(command);
    return false;
  } catch (const CLI::CallForVersion&) {
    fmt::print("{} {}\n", command.usage.name, version());
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  bool only_files = false;
  for (const std::string& word : app.remaining()) {
    if (!only_files && word == "--") {
      only_files = true;
    } else if (!only_files && word.starts_with('-')) {
      throw InputError(fmt::format("there is no option {} (see --help)", word));
    } else {
      command.inputs.emplace_back(word);
    }
  }
  return true;
}

}  // namespace ot::program
