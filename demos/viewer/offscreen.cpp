#include "viewer/offscreen.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/gl.h>

#include <array>
#include <stdexcept>

namespace ot::viewer {

OffscreenContext::OffscreenContext() {
  // Graphics cards come first in the list of devices, and Mesa's software renderer last.
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  const auto list =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  if (list != nullptr) list(devices.size(), devices.data(), &count);
  for (int k = 0; k < count; ++k) {
    if (open(EGL_PLATFORM_DEVICE_EXT, devices[k])) return;
  }
  if (open(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY)) return;
  throw std::runtime_error(
      "drawing needs OpenGL 3.3 through EGL: install libegl-mesa0 and libgl1-mesa-dri");
}

bool OffscreenContext::open(unsigned platform, void* device) {
  display_ = eglGetPlatformDisplay(platform, device, nullptr);
  if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) return false;
  eglBindAPI(EGL_OPENGL_API);
  constexpr std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                             3,
                                             EGL_CONTEXT_MINOR_VERSION,
                                             3,
                                             EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                             EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                             EGL_NONE};
  EGLContext context =
      eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  if (context != EGL_NO_CONTEXT &&
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE &&
      gladLoadGL(eglGetProcAddress) != 0) {
    return true;
  }
  eglTerminate(display_);
  return false;
}

OffscreenContext::~OffscreenContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display_);
}

}  // namespace ot::viewer
