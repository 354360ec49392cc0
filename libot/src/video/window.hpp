#pragma once

#include <deque>
#include <functional>
#include <optional>

namespace ot::video {

/// A view that slides over a stream, and holds the items within `reach` of the current one.
template <class Item>
class Window {
 public:
  using Source = std::function<std::optional<Item>()>;

  Window(Source source, int reach) : source_(std::move(source)), reach_(reach) {}

  /// Moves to the next item, or at first to the first. False after the last.
  bool advance() {
    if (++current_ > reach_) {
      items_.pop_front();
      --current_;
    }
    while (source_ && std::ssize(items_) <= current_ + reach_) {
      if (std::optional<Item> item = source_()) {
        items_.push_back(std::move(*item));
      } else {
        source_ = nullptr;
      }
    }
    return has(0);
  }

  [[nodiscard]] bool has(int offset) const {
    return current_ + offset >= 0 && current_ + offset < std::ssize(items_);
  }
  Item& operator[](int offset) { return items_[current_ + offset]; }

  /// The first and last offsets in the current shot, for items that have `starts_shot`.
  std::pair<int, int> shot() {
    int first = 0;
    int last = 0;
    while (has(first - 1) && !(*this)[first].starts_shot) --first;
    while (has(last + 1) && !(*this)[last + 1].starts_shot) ++last;
    return {first, last};
  }

 private:
  Source source_;
  int reach_;
  int current_ = -1;
  std::deque<Item> items_;
};

}  // namespace ot::video
