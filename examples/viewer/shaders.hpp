// The viewer's shaders, in GLSL 3.30.
#pragma once

namespace shaders {

inline constexpr const char* plain_vertex = R"(
uniform mat4 to_clip;
uniform vec4 eye;
layout(location = 0) in vec3 position;
out vec3 from_eye;
out vec3 paint;
uniform vec4 tint;
void main() {
  from_eye = position - eye.xyz;
  paint = tint.rgb;
  gl_Position = to_clip * vec4(position, 1.0);
})";

/// Morphs, then the palette, then `to_world`: what the library does with the same numbers.
inline constexpr const char* skinned_vertex = R"(
uniform mat4 to_clip;
uniform vec4 eye;
uniform samplerBuffer poses;  // For each frame of the clip: its palette, then its morph weights.
uniform samplerBuffer pulls;  // For each vertex: (offset, morph), then (weight, 0, 0, joint).
uniform int pose_size;
uniform int palette_size;
uniform bool dual_quaternions;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
layout(location = 2) in vec3 ranges;  // Its first pull, and how many morphs and joints it has.
layout(location = 3) in mat4 to_world;
layout(location = 7) in vec2 frame_and_selected;
out vec3 from_eye;
out vec3 paint;

// A palette entry is a matrix.
vec3 blend_linear(vec3 rest, int pose, int first, int count) {
  vec4 posed = vec4(0.0);
  for (int i = 0; i < count; ++i) {
    vec4 influence = texelFetch(pulls, first + i);
    int at = pose + 4 * int(influence.w);
    posed += influence.x * (mat4(texelFetch(poses, at), texelFetch(poses, at + 1),
                                 texelFetch(poses, at + 2), texelFetch(poses, at + 3)) *
                            vec4(rest, 1.0));
  }
  return posed.xyz / posed.w;
}

// A palette entry is the stretch's three columns, with the translation in their w, and the rotation.
vec3 blend_dual(vec3 rest, int pose, int first, int count) {
  vec4 pivot = texelFetch(poses, pose + 4 * int(texelFetch(pulls, first).w) + 3);
  vec4 stretched = vec4(0.0), real = vec4(0.0), dual = vec4(0.0);
  for (int i = 0; i < count; ++i) {
    vec4 influence = texelFetch(pulls, first + i);
    int at = pose + 4 * int(influence.w);
    vec4 x = texelFetch(poses, at), y = texelFetch(poses, at + 1), z = texelFetch(poses, at + 2);
    vec4 q = texelFetch(poses, at + 3);
    vec3 t = vec3(x.w, y.w, z.w);
    stretched += influence.x * vec4(mat3(x.xyz, y.xyz, z.xyz) * rest, 1.0);
    q *= dot(q, pivot) < 0.0 ? -influence.x : influence.x;
    real += q;
    dual += 0.5 * vec4(q.w * t + cross(t, q.xyz), -dot(t, q.xyz));
  }
  vec3 p = stretched.xyz / stretched.w;
  vec3 moved = cross(real.xyz, cross(real.xyz, p) + real.w * p + dual.xyz) + real.w * dual.xyz -
               dual.w * real.xyz;
  return p + 2.0 * moved / dot(real, real);
}

void main() {
  int pose = int(frame_and_selected.x) * pose_size;
  int next = int(ranges.x);
  vec3 rest = position;
  for (int i = 0; i < int(ranges.y); ++i) {
    vec4 morph = texelFetch(pulls, next++);
    rest += morph.xyz * texelFetch(poses, pose + 4 * palette_size + int(morph.w)).x;
  }
  vec3 posed = dual_quaternions ? blend_dual(rest, pose, next, int(ranges.z))
                                : blend_linear(rest, pose, next, int(ranges.z));
  from_eye = mat3(to_world) * posed + (to_world[3].xyz - eye.xyz);
  paint = mix(color, vec3(0.0, 0.9, 1.0), 0.85 * frame_and_selected.y);
  gl_Position = to_clip * (to_world * vec4(posed, 1.0));
})";

inline constexpr const char* lit_fragment = R"(
uniform vec4 sun;
uniform vec4 eye;
uniform vec4 level;  // For a level: the side of a chequer, and whether flat ground is stone.
in vec3 from_eye;  // Close up, a place in the world rounds too coarsely to give a normal.
in vec3 paint;
out vec4 color;
void main() {
  vec3 normal = normalize(cross(dFdx(from_eye), dFdy(from_eye)));
  vec3 own = paint;
  if (level.x > 0.0) {
    own = mix(vec3(0.62, 0.56, 0.42), vec3(0.48, 0.66, 0.36), smoothstep(0.75, 0.97, normal.y));
    if (level.y > 0.0 && (normal.y > 0.999999 || normal.y < 0.3)) own = vec3(0.8, 0.77, 0.7);
    vec2 cell = floor((eye.xz + from_eye.xz) / level.x + 0.013);
    if (normal.y > 0.3) own *= 1.0 - 0.05 * mod(cell.x + cell.y, 2.0);
  }
  float light = 0.5 + 0.1 * normal.y + 0.08 * normal.z + 0.45 * max(-dot(normal, sun.xyz), 0.0);
  color = vec4(own * light, 1.0);
})";

inline constexpr const char* flat_fragment = R"(
in vec3 paint;
out vec4 color;
void main() { color = vec4(paint, 1.0); })";

inline constexpr const char* shadow_vertex = R"(
uniform mat4 to_clip;
layout(location = 0) in vec3 position;
layout(location = 2) in vec3 uv_and_opacity;
out vec3 shade;
void main() {
  shade = uv_and_opacity;
  gl_Position = to_clip * vec4(position, 1.0);
})";

inline constexpr const char* shadow_fragment = R"(
uniform sampler2D atlas;
uniform vec4 tint;
in vec3 shade;
out vec4 color;
void main() {
  color = vec4(tint.rgb, tint.a * shade.z * texture(atlas, shade.xy).r);
  if (color.a == 0.0) discard;  // So that it leaves the stencil alone.
})";

}  // namespace shaders
