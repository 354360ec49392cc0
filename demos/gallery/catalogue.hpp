#pragma once

// The demos that are beside this program, and starting them.

#include <atomic>
#include <deque>
#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace ot::demo {

/// The list of demos, or a tile, which the build embeds.
std::string_view asset(std::string_view name);

class Catalogue {
 public:
  struct Entry {
    std::string name;
    std::string title;
    std::string summary;
    std::atomic<bool> running = false;
    std::jthread waiter;
  };

  Catalogue();

  /// Unless it is running. `ended` is called on another thread. The destructor waits for that, so
  /// closing the gallery takes no one's work away.
  void start(Entry& entry, const std::function<void()>& ended);
  /// Why the last demo failed, if it did.
  [[nodiscard]] std::string failure() const;

  [[nodiscard]] std::deque<Entry>& entries() { return entries_; }

 private:
  [[nodiscard]] std::filesystem::path program_of(const std::string& name) const;
  void fail(std::string message);

  std::filesystem::path folder_;
  mutable std::mutex mutex_;
  std::string failure_;
  std::deque<Entry> entries_;  ///< Last, since their threads use the rest.
};

}  // namespace ot::demo
