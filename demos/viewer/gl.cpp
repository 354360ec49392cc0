#include "viewer/gl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>
#include <stdexcept>

#include "ot/core/error.hpp"
#include "viewer/resources.hpp"

namespace ot::viewer::gl {
namespace {

void attach(GLuint program, GLenum stage, const std::string& name) {
  const std::string source =
      fmt::format("{}\n#line 1\n{}", resource("common.glsl"), resource(name));
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (compiled == 0) throw std::runtime_error(fmt::format("{}: {}", name, log.data()));
}

GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

}  // namespace

Program::Program(std::string_view name) : Program(name, name) {}

Program::Program(std::string_view vertex_name, std::string_view fragment_name)
    : Object([](GLsizei, GLuint* id) { *id = glCreateProgram(); },
             [](GLsizei, const GLuint* id) { glDeleteProgram(*id); }) {
  attach(id(), GL_VERTEX_SHADER, fmt::format("{}.vert", vertex_name));
  attach(id(), GL_FRAGMENT_SHADER, fmt::format("{}.frag", fragment_name));
  glLinkProgram(id());
  GLint linked = 0;
  glGetProgramiv(id(), GL_LINK_STATUS, &linked);
  std::array<char, 2048> log{};
  glGetProgramInfoLog(id(), log.size(), nullptr, log.data());
  if (linked == 0) throw std::runtime_error(fmt::format("{}: {}", fragment_name, log.data()));
}

GLint Program::locate(const char* name) const {
  glUseProgram(id());
  return glGetUniformLocation(id(), name);
}

const Program& Program::set(const char* name, int value) const {
  glUniform1i(locate(name), value);
  return *this;
}

const Program& Program::set(const char* name, float value) const {
  glUniform1f(locate(name), value);
  return *this;
}

const Program& Program::set(const char* name, glm::vec2 value) const {
  glUniform2fv(locate(name), 1, glm::value_ptr(value));
  return *this;
}

const Program& Program::set(const char* name, glm::vec3 value) const {
  glUniform3fv(locate(name), 1, glm::value_ptr(value));
  return *this;
}

const Program& Program::set(const char* name, const glm::mat4& value) const {
  glUniformMatrix4fv(locate(name), 1, GL_FALSE, glm::value_ptr(value));
  return *this;
}

const Program& Program::set(const char* name, std::span<const glm::vec4> values) const {
  glUniform4fv(locate(name), static_cast<GLsizei>(values.size()), glm::value_ptr(values[0]));
  return *this;
}

Vertices::Vertices(std::initializer_list<int> widths)
    : Object(glGenVertexArrays, glDeleteVertexArrays),
      attributes_(static_cast<int>(widths.size())),
      stride_(std::reduce(widths.begin(), widths.end()) * static_cast<int>(sizeof(float))) {
  glBindVertexArray(id());
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
  GLuint location = 0;
  std::size_t offset = 0;
  for (const int width : widths) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const auto* start = reinterpret_cast<const void*>(offset);
    glVertexAttribPointer(location++, width, GL_FLOAT, GL_FALSE, stride_, start);
    offset += width * sizeof(float);
  }
}

void Vertices::upload(std::span<const std::byte> bytes) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
  glBufferData(GL_ARRAY_BUFFER, std::ssize(bytes), bytes.data(), GL_STATIC_DRAW);
  count_ = static_cast<GLsizei>(std::ssize(bytes) / stride_);
}

void Vertices::upload_indices(std::span<const glm::uvec3> triangles) {
  glBindVertexArray(id());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(triangles.size_bytes()),
               triangles.data(), GL_STATIC_DRAW);
  index_count_ = static_cast<GLsizei>(3 * triangles.size());
}

void Vertices::bind(GLuint divisor) const {
  glBindVertexArray(id());
  for (int location = 0; location < attributes_; ++location)
    glVertexAttribDivisor(location, divisor);
}

void Vertices::draw(GLenum mode) const {
  bind(0);
  if (index_count_ < 0) return glDrawArrays(mode, 0, count_);
  glDrawElements(mode, index_count_, GL_UNSIGNED_INT, nullptr);
}

void Vertices::draw_quads() const {
  bind(1);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count_);
}

void Quad::draw() const {
  glBindVertexArray(id());
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

Texture::Texture(GLenum target) : Object(glGenTextures, glDeleteTextures), target_(target) {
  bind(0);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTexParameteri(target, filter, GL_LINEAR);
  }
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTexParameteri(target, axis, GL_CLAMP_TO_EDGE);
  }
}

Texture::Texture(const Image& image) : Texture() {
  glTexImage2D(GL_TEXTURE_2D, 0, image.depth > 8 ? GL_RGBA16 : GL_RGBA8, image.width, image.height,
               0, GL_RGBA, GL_FLOAT, image.pixels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

void Texture::bind(int unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target_, id());
}

Target::Target(glm::ivec2 size, bool solid, GLenum format) : size_(size), solid_(solid) {
  const GLint most = std::min(integer(GL_MAX_TEXTURE_SIZE), integer(GL_MAX_RENDERBUFFER_SIZE));
  if (std::max(size.x, size.y) > most) {
    throw InputError(fmt::format("{}x{} pixels are past this OpenGL's limit of {} a side", size.x,
                                 size.y, most));
  }
  const GLint outer = integer(GL_FRAMEBUFFER_BINDING);
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.x, size.y, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, nullptr);
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_.id());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.id(), 0);
  if (solid) {
    const auto attach = [&](const Renderbuffer& buffer, int samples, GLenum storage,
                            GLenum attachment) {
      glBindRenderbuffer(GL_RENDERBUFFER, buffer.id());
      glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, storage, size.x, size.y);
      glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.id());
    };
    attach(rough_depth_, 0, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    glBindFramebuffer(GL_FRAMEBUFFER, multisampled_.id());
    attach(colour_, 4, format, GL_COLOR_ATTACHMENT0);
    attach(depth_, 4, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
  }
  const bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  glBindFramebuffer(GL_FRAMEBUFFER, outer);
  if (!complete)
    throw InputError(fmt::format("OpenGL has no room for {}x{} pixels", size.x, size.y));
}

void Target::begin(bool rough) const {
  resolves_ = solid_ && !rough;
  outer_ = integer(GL_FRAMEBUFFER_BINDING);
  glGetIntegerv(GL_VIEWPORT, glm::value_ptr(outer_viewport_));
  glBindFramebuffer(GL_FRAMEBUFFER, resolves_ ? multisampled_.id() : resolved_.id());
  glViewport(0, 0, size_.x, size_.y);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  (solid_ ? glEnable : glDisable)(GL_DEPTH_TEST);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void Target::end() const {
  if (resolves_) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_.id());
    glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, outer_);
  glViewport(outer_viewport_.x, outer_viewport_.y, outer_viewport_.z, outer_viewport_.w);
}

std::vector<std::uint8_t> Target::read() const {
  const std::ptrdiff_t row = std::ptrdiff_t{4} * size_.x;
  std::vector<std::uint8_t> pixels(row * size_.y);
  texture_.bind(0);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  for (int y = 0; y < size_.y / 2; ++y) {
    const auto top = pixels.begin() + y * row;
    std::swap_ranges(top, top + row, pixels.end() - (y + 1) * row);
  }
  for (std::size_t i = 0; i < pixels.size(); i += 4) {
    const int white = 255 - pixels[i + 3];
    if (white == 0) continue;
    for (std::size_t c = i; c < i + 4; ++c) pixels[c] = std::min(pixels[c] + white, 255);
  }
  return pixels;
}

}  // namespace ot::viewer::gl
