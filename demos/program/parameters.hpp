#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace ot::program {

/// One setting of a program, bound to the variable that holds it. It yields the flag, the help, the
/// widget with its tooltip, and its part of a copied command line.
struct Parameter {
  struct Number {
    std::function<double()> get;
    std::function<void(double)> set;
    double min;
    double max;
    bool whole;
  };
  struct Toggle {
    bool* value;
  };
  struct Choice {
    std::function<int()> get;
    std::function<void(int)> set;
    std::vector<std::string> names;   ///< On the command line.
    std::vector<std::string> labels;  ///< In the window.
  };
  /// One or more of some choices, as the bits of a number.
  struct Several {
    unsigned* bits;
    std::vector<std::string> names;
    std::vector<std::string> labels;
  };
  /// Has no widget.
  struct Text {
    std::function<std::string()> get;
    std::function<void(const std::string&)> set;  ///< Throws InputError on a bad value.
    std::string placeholder;
  };

  std::string flag;   ///< As "--points", or "-t,--time".
  std::string label;  ///< In the window. Empty if the parameter has no widget.
  std::string help;
  std::string section;
  std::variant<Number, Toggle, Choice, Several, Text> kind;
  std::string initial;  ///< The default, as `text` gives it.
  std::string unit_name;
  std::string lowest_name;
  bool is_logarithmic = false;
  bool is_expert = false;
  bool needs_compute = false;
  std::function<bool()> applies;
  std::string purpose;  ///< What it `is_for`.

  Parameter& unit(std::string name);
  /// What its widget shows for the least value.
  Parameter& lowest_is(std::string name);
  Parameter& logarithmic();
  /// Folds its widget away.
  Parameter& expert();
  /// A change starts the computation again. Otherwise it only redraws.
  Parameter& computed();
  /// Shows its widget only while `condition` holds.
  Parameter& when(std::function<bool()> condition);
  /// The same, for a condition on other parameters that `what` puts in words. While it fails, the
  /// parameter is not in `arguments`, and `check_purposes` refuses it.
  Parameter& is_for(std::string what, std::function<bool()> condition);
  /// Changes the most that a number may be, once the inputs have told.
  void limit(double most);

  /// The value as the command line writes it.
  [[nodiscard]] std::string text() const;
  /// The inverse of `text`. Throws InputError that names the flag and what it takes.
  void assign(const std::string& value) const;
  [[nodiscard]] bool is_idle() const { return !purpose.empty() && !applies(); }
  /// The last of the flag's names.
  [[nodiscard]] std::string long_flag() const;
};

template <class Value>
struct Option {
  Value value;
  std::string name;
  std::string label;
};

struct Size {
  int width = 0;
  int height = 0;
};

/// A program's table of parameters. Each variable's value when it is declared is the default. A
/// number's default may be below its range, to leave the choice to the program.
class Parameters {
 public:
  /// Heads the parameters that follow, in the help and in the panel.
  void section(std::string title) { section_ = std::move(title); }

  template <class Value>
  Parameter& number(std::string flag, std::string label, Value& value, double min, double max,
                    std::string help) {
    return add(std::move(flag), std::move(label), std::move(help),
               Parameter::Number{[&value] { return static_cast<double>(value); },
                                 [&value](double number) { value = static_cast<Value>(number); },
                                 min, max, std::is_integral_v<Value>});
  }

  template <class Value>
  Parameter& choice(std::string flag, std::string label, Value& value,
                    const std::vector<Option<Value>>& options, std::string help) {
    Parameter::Choice kind{[&value, options] {
                             int index = 0;
                             while (options.at(index).value != value) ++index;
                             return index;
                           },
                           [&value, options](int index) { value = options[index].value; }};
    for (const Option<Value>& option : options) {
      kind.names.push_back(option.name);
      kind.labels.push_back(option.label);
    }
    return add(std::move(flag), std::move(label), std::move(help), std::move(kind));
  }

  /// Written a,b,c or all.
  Parameter& several(std::string flag, std::string label, Parameter::Several kind,
                     std::string help) {
    return add(std::move(flag), std::move(label), std::move(help), std::move(kind));
  }

  /// A toggle that starts on is turned off by "--no-" and its name.
  Parameter& toggle(std::string flag, std::string label, bool& value, std::string help);
  Parameter& file(std::string flag, std::filesystem::path& value, std::string help);
  /// A program and its arguments, in one string. Quotes keep words together, and nothing is
  /// expanded.
  Parameter& command(std::string flag, std::vector<std::string>& words, std::string help);
  /// Written a,b,c. None is negative, and not all are zero.
  Parameter& weights(std::string flag, std::vector<double>& values, std::string help);
  /// Written x,y or x,y,z, each from `min` to `max`.
  Parameter& point(std::string flag, std::span<double> value, double min, double max,
                   std::string help);
  /// Written WxH, each from `min` to `max`.
  Parameter& size(std::string flag, Size& value, int min, int max, std::string help);

  [[nodiscard]] const std::deque<Parameter>& all() const { return all_; }

  /// The arguments that set every parameter that differs from its default.
  [[nodiscard]] std::vector<std::string> arguments() const;
  /// Throws InputError if one is set that the others leave with no effect.
  void check_purposes() const;

 private:
  Parameter& add(std::string flag, std::string label, std::string help,
                 decltype(Parameter::kind) kind);

  std::string section_ = "Options";
  std::deque<Parameter> all_;
};

/// Throws InputError unless --weights is left out or has one number for each of the `things`.
void check_weights(std::span<const double> weights, std::size_t count, std::string_view things);

/// Joins arguments so that a POSIX shell splits them again as they were.
std::string shell_line(std::span<const std::string> arguments);

}  // namespace ot::program
