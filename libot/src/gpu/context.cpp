#include "ot/gpu/context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <cstring>
#include <stdexcept>

namespace ot {

HeadlessContext::HeadlessContext(Software software) {
  // Graphics cards come first in the list of devices, and Mesa's software renderer last.
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(find("eglQueryDevicesEXT"));
  const auto ask =
      reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(find("eglQueryDeviceStringEXT"));
  if (list != nullptr && ask != nullptr) list(devices.size(), devices.data(), &count);
  for (int k = 0; k < count; ++k) {
    const char* traits = ask(devices[k], EGL_EXTENSIONS);
    const bool emulated = traits != nullptr && std::strstr(traits, "EGL_MESA_device_software");
    if (emulated && software == Software::never) continue;
    if (open(EGL_PLATFORM_DEVICE_EXT, devices[k])) return;
  }
  if (software == Software::allowed && open(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY))
    return;
  throw std::runtime_error(
      "there is no OpenGL 3.3 through EGL: install the graphics driver, or libegl-mesa0 and "
      "libgl1-mesa-dri");
}

bool HeadlessContext::open(unsigned platform, void* device) {
  display_ = eglGetPlatformDisplay(platform, device, nullptr);
  if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) return false;
  eglBindAPI(EGL_OPENGL_API);
  for (const EGLint major : {4, 3}) {
    const std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                           major,
                                           EGL_CONTEXT_MINOR_VERSION,
                                           3,
                                           EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                           EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                           EGL_NONE};
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context_ == EGL_NO_CONTEXT) continue;
    if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) return true;
    eglDestroyContext(display_, context_);
  }
  return false;
}

// The display stays open, since every context on its device shares it.
HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

HeadlessContext::Function HeadlessContext::find(const char* name) {
  return eglGetProcAddress(name);
}

}  // namespace ot
