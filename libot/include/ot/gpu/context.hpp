#pragma once

namespace ot {

/// An OpenGL core context that needs no display, current on this thread while it lives. It is on
/// the first device that has version 3.3, and is of version 4.3 or later if that device can be.
/// Link ot::egl.
class HeadlessContext {
 public:
  enum class Software { allowed, never };

  /// Throws std::runtime_error, saying what to install, if there is none.
  explicit HeadlessContext(Software software = Software::allowed);
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

  using Function = void (*)();
  /// An OpenGL function by its name.
  static Function find(const char* name);

 private:
  bool open(unsigned platform, void* device);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace ot
