#pragma once

// The OpenGL calls that solves need. Use a driver only on the thread that made it.

#define GL_GLEXT_PROTOTYPES  // Only for their types.
#include <GL/glcorearb.h>

#include <span>
#include <string>
#include <vector>

#include "ot/gpu/context.hpp"

namespace ot::gpu {

/// What a card can do.
struct Traits {
  std::string name;
  int version = 0;           ///< 43 for OpenGL 4.3.
  double largest_array = 0;  ///< In bytes.

  [[nodiscard]] bool is_software() const;
};

/// One run of a compute shader, which finds the numbers in its uniforms `counts` and `constants`.
struct Dispatch {
  GLuint program = 0;
  std::vector<GLuint> buffers;  ///< By binding.
  std::vector<GLint> counts;
  std::vector<GLdouble> constants;
  GLuint groups = 0;
  bool is_long = false;  ///< It is sent at once, so that a window's drawing can come after it.
};

class Driver {
 public:
  explicit Driver(HeadlessContext::Software software);

  [[nodiscard]] const Traits& traits() const { return traits_; }
  /// In bytes, or infinity if the driver does not say.
  [[nodiscard]] double free_memory() const;

  /// 0 if there is no room.
  GLuint create_buffer(std::size_t doubles);
  void destroy_buffer(GLuint buffer);
  void write(GLuint buffer, std::span<const double> values);
  /// Waits for all work, and throws std::runtime_error if any of it failed.
  void read(GLuint buffer, std::span<double> values);

  /// The shader of that file, with `prelude` before it. Throws std::runtime_error.
  GLuint compile(std::string_view file, const std::string& prelude);
  void run(const Dispatch& dispatch);

 private:
  [[nodiscard]] GLint integer(GLenum name) const;

  HeadlessContext context_;
  Traits traits_;
  GLenum memory_query_ = 0;
  GLuint staging_ = 0;
  std::size_t staging_bytes_ = 0;
  GLenum failure_ = GL_NO_ERROR;  ///< Of earlier work, found while making a buffer.
};

}  // namespace ot::gpu
