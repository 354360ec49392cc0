#pragma once

namespace ot::viewer {

/// An OpenGL 3.3 core context that needs no display, current on this thread while it lives.
class OffscreenContext {
 public:
  /// Throws std::runtime_error, saying what to install, if there is none.
  OffscreenContext();
  OffscreenContext(const OffscreenContext&) = delete;
  OffscreenContext& operator=(const OffscreenContext&) = delete;
  ~OffscreenContext();

 private:
  bool open(unsigned platform, void* device);

  void* display_ = nullptr;
};

}  // namespace ot::viewer
