#pragma once

#include <utility>

#include "entropic/card.hpp"

namespace ot::entropic {

/// A field that stays where the iterations need it: on a card, or with none, in main memory.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(Field values, Card* card = nullptr) {
    if (card == nullptr) {
      field_ = std::move(values);
    } else {
      resize(values.size(), card);
      card->write(*array_, std::move(values));
    }
  }

  /// The values stay only if the size and the place do.
  void resize(Index count, Card* card) {
    if (count == size() && card == card_) return;
    *this = {};
    if (card == nullptr || count == 0) return field_.resize(count);
    array_ = card->allocate(count);
    card_ = card;
    card_size_ = count;
  }
  void resize_like(const Buffer& other) { resize(other.size(), other.card_); }

  [[nodiscard]] Index size() const { return array_ ? card_size_ : field_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] Card* card() const { return card_; }

  /// The values, in main memory.
  [[nodiscard]] Field read() const& { return array_ ? card_->read(*array_) : field_; }
  [[nodiscard]] Field read() && { return array_ ? card_->read(*array_) : std::move(field_); }

  /// Only without a card.
  [[nodiscard]] Field& field() { return field_; }
  [[nodiscard]] const Field& field() const { return field_; }
  /// Only with one.
  [[nodiscard]] CardArray& array() const { return *array_; }

 private:
  Field field_;
  Card* card_ = nullptr;
  Index card_size_ = 0;
  std::unique_ptr<CardArray> array_;
};

}  // namespace ot::entropic
