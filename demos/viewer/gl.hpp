#pragma once

// Owners of OpenGL objects. They need a current context from construction to destruction.

#include <glad/gl.h>

#include <cstdint>
#include <glm/glm.hpp>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "ot/core/image.hpp"

namespace ot::viewer::gl {

class Object {
 public:
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  [[nodiscard]] GLuint id() const { return id_; }

 protected:
  using Create = void (*)(GLsizei, GLuint*);
  using Destroy = void (*)(GLsizei, const GLuint*);

  Object(Create create, Destroy destroy) : destroy_(destroy) { create(1, &id_); }
  ~Object() { destroy_(1, &id_); }

 private:
  GLuint id_ = 0;
  Destroy destroy_;
};

/// The embedded shaders `name`.vert and `name`.frag, each after common.glsl.
class Program : public Object {
 public:
  explicit Program(std::string_view name);
  Program(std::string_view vertex_name, std::string_view fragment_name);

  /// Each makes the program current.
  const Program& set(const char* name, int value) const;
  const Program& set(const char* name, float value) const;
  const Program& set(const char* name, glm::vec2 value) const;
  const Program& set(const char* name, glm::vec3 value) const;
  const Program& set(const char* name, const glm::mat4& value) const;
  const Program& set(const char* name, std::span<const glm::vec4> values) const;

 private:
  [[nodiscard]] GLint locate(const char* name) const;
};

/// Interleaved float attributes, at locations from 0.
class Vertices : public Object {
 public:
  /// `widths` are the floats in each attribute.
  explicit Vertices(std::initializer_list<int> widths);

  template <class Vertex>
  void upload(const std::vector<Vertex>& vertices) {
    upload(std::as_bytes(std::span(vertices)));
  }
  void upload(std::span<const std::byte> bytes);

  /// From then on `draw` takes the vertices in this order.
  void upload_indices(std::span<const glm::uvec3> triangles);

  void draw(GLenum mode) const;
  /// A strip of four corners, numbered by gl_VertexID, for each vertex.
  void draw_quads() const;

 private:
  struct Buffer : Object {
    Buffer() : Object(glGenBuffers, glDeleteBuffers) {}
  };
  void bind(GLuint divisor) const;

  Buffer buffer_;
  Buffer indices_;
  int attributes_;
  GLsizei stride_;
  GLsizei count_ = 0;
  GLsizei index_count_ = -1;
};

/// Draws one strip of four corners, numbered by gl_VertexID.
class Quad : public Object {
 public:
  Quad() : Object(glGenVertexArrays, glDeleteVertexArrays) {}
  void draw() const;
};

/// Filtered linearly and clamped at its edges.
class Texture : public Object {
 public:
  explicit Texture(GLenum target = GL_TEXTURE_2D);
  /// With mipmaps. The top row is at v = 0.
  explicit Texture(const Image& image);

  void bind(int unit) const;

 private:
  GLenum target_;
};

/// A picture to draw into.
class Target {
 public:
  /// A `solid` target has depth and is antialiased. Throws InputError if it is too large.
  Target(glm::ivec2 size, bool solid, GLenum format = GL_RGBA8);

  /// Binds and clears it, and sets the state that `Frame` promises. A `rough` picture is not
  /// antialiased.
  void begin(bool rough = false) const;
  /// Completes `texture`, and binds the framebuffer that was bound before `begin`.
  void end() const;

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] bool solid() const { return solid_; }
  [[nodiscard]] const Texture& texture() const { return texture_; }
  /// RGBA over white, rows top first.
  [[nodiscard]] std::vector<std::uint8_t> read() const;

 private:
  struct Framebuffer : Object {
    Framebuffer() : Object(glGenFramebuffers, glDeleteFramebuffers) {}
  };
  struct Renderbuffer : Object {
    Renderbuffer() : Object(glGenRenderbuffers, glDeleteRenderbuffers) {}
  };

  glm::ivec2 size_;
  bool solid_;
  Texture texture_;
  Framebuffer resolved_;
  Framebuffer multisampled_;
  Renderbuffer colour_;
  Renderbuffer depth_;
  Renderbuffer rough_depth_;
  mutable bool resolves_ = false;
  mutable GLint outer_ = 0;
  mutable glm::ivec4 outer_viewport_{0};
};

}  // namespace ot::viewer::gl
