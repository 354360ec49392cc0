#include "gallery/catalogue.hpp"

#include <fmt/format.h>

#include <sstream>

#include "ot/core/error.hpp"
#include "ot/io/process.hpp"
#include "viewer/demo.hpp"

namespace ot::demo {

Catalogue::Catalogue() : folder_(viewer::programs_folder()) {
  std::istringstream list{std::string(asset("demos.txt"))};
  for (std::string line; std::getline(list, line);) {
    std::istringstream columns(line);
    std::string name;
    std::getline(columns, name, '|');
    if (name.starts_with('#') || !std::filesystem::exists(program_of(name))) continue;
    Entry& entry = entries_.emplace_back();
    entry.name = name;
    std::getline(columns, entry.title, '|');
    std::getline(columns, entry.summary, '|');
  }
  if (entries_.empty()) throw InputError(fmt::format("{} holds no demo", folder_.string()));
}

void Catalogue::start(Entry& entry, const std::function<void()>& ended) {
  if (entry.running.exchange(true)) return;
  fail({});
  entry.waiter = std::jthread([this, &entry, ended] {
    try {
      const io::ProcessResult result = io::run({program_of(entry.name)});
      if (result.status != 0)
        fail(fmt::format("{} ended with status {}. {}", entry.title, result.status, result.err));
    } catch (const InputError& error) {
      fail(error.what());
    }
    entry.running = false;
    ended();
  });
}

std::string Catalogue::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

void Catalogue::fail(std::string message) {
  const std::lock_guard lock(mutex_);
  failure_ = std::move(message);
}

std::filesystem::path Catalogue::program_of(const std::string& name) const {
  return folder_ / fmt::format("ot-{}", name);
}

}  // namespace ot::demo
