#pragma once

// Turns a pointwise step into formulas for a card, by running it once on symbols.

#include <string_view>

#include "entropic/buffer.hpp"

namespace ot::entropic {

/// An expression, with the few methods of Eigen's arrays that the steps use.
class Term {
 public:
  Term(double constant) : formula_{"#", {}, {constant}} {}
  explicit Term(const CardArray& array) : formula_{"$", {&array}, {}} {}
  /// Each @ of the pattern takes the next part.
  Term(std::string_view pattern, std::initializer_list<const Term*> parts);

  [[nodiscard]] Term abs() const { return {"abs(@)", {this}}; }
  [[nodiscard]] Term min(const Term& other) const { return {"min(@, @)", {this, &other}}; }
  [[nodiscard]] Term max(const Term& other) const { return {"max(@, @)", {this, &other}}; }
  friend Term operator+(const Term& a, const Term& b) { return {"(@ + @)", {&a, &b}}; }
  friend Term operator-(const Term& a, const Term& b) { return {"(@ - @)", {&a, &b}}; }
  friend Term operator*(const Term& a, const Term& b) { return {"(@ * @)", {&a, &b}}; }
  friend Term operator/(const Term& a, const Term& b) { return {"(@ / @)", {&a, &b}}; }

  [[nodiscard]] const Formula& formula() const { return formula_; }

 private:
  Formula formula_;
};

/// Stands in for `ChunkCells`, which says what each method means.
class Recorder {
 public:
  /// Assigning to it records a statement.
  class Value : public Term {
   public:
    Value(Recorder& recorder, const Buffer& buffer, std::shared_ptr<const Buffer> lease = {})
        : Term(buffer.array()), recorder_(recorder), lease_(std::move(lease)) {}
    Value(const Value&) = default;

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
    Value& operator=(const Value& other) { return assign("@ = @", other); }
    Value& operator=(const Term& term) { return assign("@ = @", term); }
    Value& operator+=(const Term& term) { return assign("@ += @", term); }
    Value& operator-=(const Term& term) { return assign("@ -= @", term); }
    Value& operator*=(const Term& term) { return assign("@ *= @", term); }

   private:
    Value& assign(std::string_view pattern, const Term& term);

    Recorder& recorder_;
    std::shared_ptr<const Buffer> lease_;
  };

  Recorder(Card& card, Index size) : card_(card), size_(size) {}

  Value operator()(const Buffer& buffer) { return {*this, buffer}; }
  Value keep(const Term& term);
  static Term constant(double value) { return value; }
  static Term exp(const Term& term) { return {"exponential(@)", {&term}}; }
  static Term log(const Term& term) { return {"logarithm(@)", {&term}}; }
  void gather(int slot, const Term& term);
  void bound(const Term& term);

  Totals run() { return card_.run(statements_, size_); }

 private:
  Card& card_;
  Index size_;
  std::vector<Formula> statements_;
  std::vector<std::shared_ptr<Buffer>> scratch_;  ///< Free again once no `Value` shares it.
};

}  // namespace ot::entropic
