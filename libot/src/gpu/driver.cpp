#include "gpu/driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "gpu/shader_source.hpp"

// Each place finds its function once. EGL's addresses hold for every context.
#define OT_GL(name)                                                        \
  [] {                                                                     \
    static const auto function =                                           \
        reinterpret_cast<decltype(&(name))>(HeadlessContext::find(#name)); \
    return function;                                                       \
  }()

namespace ot::gpu {
namespace {

constexpr GLenum nvidia_free_memory = 0x9049;
constexpr GLenum amd_free_memory = 0x87FB;
// The places of the uniforms, as in common.glsl.
constexpr GLint counts_location = 0;
constexpr GLint constants_location = 16;

}  // namespace

bool Traits::is_software() const {
  return std::ranges::any_of(
      std::array{"llvmpipe", "softpipe", "SwiftShader", "Basic Render"},
      [&](const char* word) { return name.find(word) != std::string::npos; });
}

Driver::Driver(HeadlessContext::Software software) : context_(software) {
  traits_.name = reinterpret_cast<const char*>(OT_GL(glGetString)(GL_RENDERER));
  traits_.version = 10 * integer(GL_MAJOR_VERSION) + integer(GL_MINOR_VERSION);
  if (traits_.version < 43) return;
  GLint64 largest = 0;
  OT_GL(glGetInteger64v)(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
  traits_.largest_array = std::min(static_cast<double>(largest), 0x1p31 - 1);
  for (int k = 0; k < integer(GL_NUM_EXTENSIONS); ++k) {
    const std::string_view name =
        reinterpret_cast<const char*>(OT_GL(glGetStringi)(GL_EXTENSIONS, k));
    if (name == "GL_NVX_gpu_memory_info") memory_query_ = nvidia_free_memory;
    if (name == "GL_ATI_meminfo") memory_query_ = amd_free_memory;
  }
  OT_GL(glGenBuffers)(1, &staging_);
}

GLint Driver::integer(GLenum name) const {
  std::array<GLint, 4> values{};
  OT_GL(glGetIntegerv)(name, values.data());
  return values[0];
}

double Driver::free_memory() const {
  const GLint kilobytes = memory_query_ == 0 ? 0 : integer(memory_query_);
  return kilobytes > 0 ? 1024.0 * kilobytes : HUGE_VAL;
}

GLuint Driver::create_buffer(std::size_t doubles) {
  if (8 * static_cast<double>(doubles) > traits_.largest_array) return 0;
  if (const GLenum error = OT_GL(glGetError)(); error != GL_NO_ERROR) failure_ = error;
  GLuint buffer = 0;
  OT_GL(glGenBuffers)(1, &buffer);
  OT_GL(glBindBuffer)(GL_SHADER_STORAGE_BUFFER, buffer);
  OT_GL(glBufferData)(GL_SHADER_STORAGE_BUFFER, 8 * doubles, nullptr, GL_DYNAMIC_COPY);
  if (OT_GL(glGetError)() == GL_NO_ERROR) return buffer;
  destroy_buffer(buffer);
  return 0;
}

void Driver::destroy_buffer(GLuint buffer) {
  OT_GL(glDeleteBuffers)(1, &buffer);
}

void Driver::write(GLuint buffer, std::span<const double> values) {
  OT_GL(glMemoryBarrier)(GL_BUFFER_UPDATE_BARRIER_BIT);
  OT_GL(glBindBuffer)(GL_COPY_WRITE_BUFFER, buffer);
  OT_GL(glBufferSubData)(GL_COPY_WRITE_BUFFER, 0, values.size_bytes(), values.data());
}

void Driver::read(GLuint buffer, std::span<double> values) {
  // Drivers move a buffer that is read directly into main memory, where shaders find it slow.
  OT_GL(glMemoryBarrier)(GL_BUFFER_UPDATE_BARRIER_BIT);
  OT_GL(glBindBuffer)(GL_COPY_READ_BUFFER, buffer);
  OT_GL(glBindBuffer)(GL_COPY_WRITE_BUFFER, staging_);
  if (values.size_bytes() > staging_bytes_) {
    staging_bytes_ = values.size_bytes();
    OT_GL(glBufferData)(GL_COPY_WRITE_BUFFER, staging_bytes_, nullptr, GL_STREAM_READ);
  }
  OT_GL(glCopyBufferSubData)(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, values.size_bytes());
  OT_GL(glGetBufferSubData)(GL_COPY_WRITE_BUFFER, 0, values.size_bytes(), values.data());
  if (const GLenum error = OT_GL(glGetError)(); error != GL_NO_ERROR) failure_ = error;
  if (failure_ == GL_NO_ERROR) return;
  staging_bytes_ = 0;
  const GLenum error = std::exchange(failure_, GL_NO_ERROR);
  throw std::runtime_error(
      error == GL_OUT_OF_MEMORY
          ? fmt::format("{} ran out of memory", traits_.name)
          : fmt::format("{} failed with OpenGL error {:#x}", traits_.name, error));
}

GLuint Driver::compile(std::string_view file, const std::string& prelude) {
  const std::string source =
      fmt::format("{}{}{}", shader_source("common.glsl"), prelude, shader_source(file));
  const char* text = source.c_str();
  const GLuint program = OT_GL(glCreateShaderProgramv)(GL_COMPUTE_SHADER, 1, &text);
  GLint linked = GL_FALSE;
  OT_GL(glGetProgramiv)(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 300> log{};
  OT_GL(glGetProgramInfoLog)(program, log.size(), nullptr, log.data());
  std::ranges::replace(log, '\n', ' ');
  throw std::runtime_error(fmt::format("{} cannot compile {}: {}", traits_.name, file, log.data()));
}

void Driver::run(const Dispatch& dispatch) {
  OT_GL(glUseProgram)(dispatch.program);
  OT_GL(glUniform1iv)(counts_location, std::ssize(dispatch.counts), dispatch.counts.data());
  if (!dispatch.constants.empty()) {
    OT_GL(glUniform1dv)
    (constants_location, std::ssize(dispatch.constants), dispatch.constants.data());
  }
  for (GLuint binding = 0; binding < dispatch.buffers.size(); ++binding)
    OT_GL(glBindBufferBase)(GL_SHADER_STORAGE_BUFFER, binding, dispatch.buffers[binding]);
  OT_GL(glMemoryBarrier)(GL_SHADER_STORAGE_BARRIER_BIT);
  OT_GL(glDispatchCompute)(dispatch.groups, 1, 1);
  if (dispatch.is_long) OT_GL(glFlush)();
}

}  // namespace ot::gpu
