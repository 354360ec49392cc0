#include "entropic/recorder.hpp"

namespace ot::entropic {

Term::Term(std::string_view pattern, std::initializer_list<const Term*> parts) {
  const auto* part = parts.begin();
  for (const char letter : pattern) {
    if (letter != '@') {
      formula_.text += letter;
      continue;
    }
    const auto& [text, arrays, constants] = (*part++)->formula_;
    formula_.text += text;
    formula_.arrays.insert(formula_.arrays.end(), arrays.begin(), arrays.end());
    formula_.constants.insert(formula_.constants.end(), constants.begin(), constants.end());
  }
}

Recorder::Value& Recorder::Value::assign(std::string_view pattern, const Term& term) {
  recorder_.statements_.push_back(Term(pattern, {this, &term}).formula());
  return *this;
}

Recorder::Value Recorder::keep(const Term& term) {
  auto free = std::ranges::find(scratch_, 1, &std::shared_ptr<Buffer>::use_count);
  if (free == scratch_.end()) {
    free = scratch_.insert(free, std::make_shared<Buffer>());
    (*free)->resize(size_, &card_);
  }
  Value value(*this, **free, *free);
  value = term;
  return value;
}

void Recorder::gather(int slot, const Term& term) {
  statements_.push_back(Term("gather(" + std::to_string(slot) + ", @)", {&term}).formula());
}

void Recorder::bound(const Term& term) {
  statements_.push_back(Term("bound(@)", {&term}).formula());
}

}  // namespace ot::entropic
