#pragma once

#include <cstdio>
#include <memory>

#include "ot/core/clip.hpp"
#include "ot/core/error.hpp"

namespace ot::video {

/// Pictures of one size, by number, in a nameless temporary file.
class FrameStore {
 public:
  void put(std::int64_t number, const Colours& colours) {
    if (!file_) file_.reset(std::tmpfile());
    rows_ = colours[0].rows();
    columns_ = colours[0].cols();
    seek(number);
    for (const Plane& plane : colours)
      check(std::fwrite(plane.data(), sizeof(float) * plane.size(), 1, file_.get()) == 1);
  }

  void get(std::int64_t number, Colours& colours) {
    seek(number);
    for (Plane& plane : colours) {
      plane.resize(rows_, columns_);
      check(std::fread(plane.data(), sizeof(float) * plane.size(), 1, file_.get()) == 1);
    }
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  static void check(bool done) {
    if (!done)
      throw InputError(
          "there is no room in the temporary folder for the frames before the reference");
  }
  void seek(std::int64_t number) {
    check(file_ && std::fseek(file_.get(), number * rows_ * columns_ * 3 * 4, SEEK_SET) == 0);
  }

  std::unique_ptr<std::FILE, Close> file_;
  Eigen::Index rows_ = 0;
  Eigen::Index columns_ = 0;
};

}  // namespace ot::video
