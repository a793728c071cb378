// OpenGL's objects, each with an owner. They need the window's context until they are destroyed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include <epoxy/gl.h>
#include <glm/glm.hpp>

namespace gl {

struct Owner {
  Owner() = default;
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
};

class Program : Owner {
 public:
  /// Throws if a shader does not compile.
  Program(const char* vertex, const char* fragment);
  ~Program() { glDeleteProgram(name_); }

  void use() const { glUseProgram(name_); }
  void set(const char* uniform, int value) const { glUniform1i(find(uniform), value); }
  void set(const char* uniform, const glm::vec4& value) const {
    glUniform4fv(find(uniform), 1, &value.x);
  }
  void set(const char* uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(find(uniform), 1, GL_FALSE, &value[0].x);
  }

 private:
  [[nodiscard]] GLint find(const char* uniform) const {
    return glGetUniformLocation(name_, uniform);
  }
  GLuint name_ = glCreateProgram();
};

class Buffer : Owner {
 public:
  Buffer() { glGenBuffers(1, &name); }
  ~Buffer() { glDeleteBuffers(1, &name); }
  /// Returns the number of items.
  template <class Items>
  GLsizei fill(const Items& items) const {
    glBindBuffer(GL_COPY_WRITE_BUFFER, name);
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(std::span(items).size_bytes()),
                 items.data(), GL_DYNAMIC_DRAW);
    return static_cast<GLsizei>(items.size());
  }
  GLuint name = 0;
};

class Texture : Owner {
 public:
  Texture() { glGenTextures(1, &name_); }
  ~Texture() { glDeleteTextures(1, &name_); }

  /// A square of one channel, for a `sampler2D`.
  void fill(std::span<const std::uint8_t> texels, std::size_t side);
  /// For a `samplerBuffer`.
  void fill(std::span<const glm::vec4> texels);
  void bind(const Program& program, const char* uniform, int unit) const;

 private:
  GLuint name_ = 0;
  GLenum target_ = GL_TEXTURE_2D;
  Buffer storage_;
};

/// Attributes are floats, packed in the order of their locations: the vertex's, then the
/// instance's.
class Mesh : Owner {
 public:
  Mesh(std::initializer_list<int> vertex_widths, std::initializer_list<int> instance_widths = {});
  ~Mesh() { glDeleteVertexArrays(1, &name_); }

  /// With no indices, the vertices are drawn in order.
  template <class Vertices>
  void fill(const Vertices& vertices, std::span<const std::uint32_t> indices = {}) {
    vertex_count_ = vertices_.fill(vertices);
    index_count_ = indices_.fill(indices);
  }
  template <class Instances>
  void fill_instances(const Instances& instances) {
    instance_count_ = instances_.fill(instances);
  }
  void draw(GLenum primitive = GL_TRIANGLES) const;

 private:
  GLuint name_ = 0;
  Buffer vertices_, indices_, instances_;
  GLsizei vertex_count_ = 0, index_count_ = 0, instance_count_ = 1;
};

}  // namespace gl
