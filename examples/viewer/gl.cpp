#include "gl.hpp"

#include <array>
#include <numeric>
#include <stdexcept>
#include <string>

namespace gl {

Program::Program(const char* vertex, const char* fragment) {
  std::array<char, 4096> log{};
  GLint done = 0;
  for (const auto& [stage, source] :
       {std::pair<GLenum, const char*>(GL_VERTEX_SHADER, vertex), {GL_FRAGMENT_SHADER, fragment}}) {
    const GLuint shader = glCreateShader(stage);
    const std::array parts{"#version 330 core\n", source};
    glShaderSource(shader, 2, parts.data(), nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &done);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(name_, shader);
    glDeleteShader(shader);
    if (done == 0)
      throw std::runtime_error(std::string("a shader does not compile: ") + log.data());
  }
  glLinkProgram(name_);
  glGetProgramiv(name_, GL_LINK_STATUS, &done);
  glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
  if (done == 0) throw std::runtime_error(std::string("the shaders do not link: ") + log.data());
}

void Texture::fill(std::span<const std::uint8_t> texels, std::size_t side) {
  glBindTexture(target_, name_);
  glTexImage2D(target_, 0, GL_R8, static_cast<GLsizei>(side), static_cast<GLsizei>(side), 0, GL_RED,
               GL_UNSIGNED_BYTE, texels.data());
  glTexParameteri(target_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

void Texture::fill(std::span<const glm::vec4> texels) {
  storage_.fill(texels);
  target_ = GL_TEXTURE_BUFFER;
  glBindTexture(target_, name_);
  glTexBuffer(target_, GL_RGBA32F, storage_.name);
}

void Texture::bind(const Program& program, const char* uniform, int unit) const {
  glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
  glBindTexture(target_, name_);
  glActiveTexture(GL_TEXTURE0);
  program.set(uniform, unit);
}

Mesh::Mesh(std::initializer_list<int> vertex_widths, std::initializer_list<int> instance_widths) {
  glGenVertexArrays(1, &name_);
  glBindVertexArray(name_);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name);
  GLuint location = 0;
  const auto describe = [&location](const Buffer& buffer, std::initializer_list<int> widths,
                                    GLuint divisor) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name);
    const int stride = 4 * std::accumulate(widths.begin(), widths.end(), 0);
    std::uintptr_t offset = 0;
    for (const int width : widths) {
      glVertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, stride,
                            reinterpret_cast<const void*>(offset));
      glVertexAttribDivisor(location, divisor);
      glEnableVertexAttribArray(location++);
      offset += sizeof(float) * static_cast<std::size_t>(width);
    }
  };
  describe(vertices_, vertex_widths, 0);
  describe(instances_, instance_widths, 1);
}

void Mesh::draw(GLenum primitive) const {
  glBindVertexArray(name_);
  if (index_count_ > 0) {
    glDrawElementsInstanced(primitive, index_count_, GL_UNSIGNED_INT, nullptr, instance_count_);
  } else {
    glDrawArraysInstanced(primitive, 0, vertex_count_, instance_count_);
  }
}

}  // namespace gl
