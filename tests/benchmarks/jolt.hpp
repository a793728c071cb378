// Jolt Physics as a peer: one `MeshShape` with back faces on, queried directly or walked on.
//
// Only jolt.cpp sees Jolt's headers, since they must be compiled with the flags of its library.
#pragma once

#include <memory>
#include <span>

#include <footing/core.hpp>

namespace bench {

/// What a cast that hits nothing gives, and a shape that touches nothing.
inline constexpr float no_contact = -1;

/// An upright capsule, or a sphere if `half_axis` is zero.
struct UprightShape {
  float radius, half_axis;
};

class JoltMesh {
 public:
  explicit JoltMesh(std::span<const footing::Triangle> triangles);
  ~JoltMesh();

  /// How far the shape gets from each centre, as a share of its motion. With `shrunken`, Jolt takes
  /// it as its axis and a radius.
  void cast(UprightShape shape, bool shrunken, std::span<const glm::vec3> centers,
            std::span<const glm::vec3> motions, std::span<float> out) const;
  /// Collects all the contacts of the shape at each centre, and writes the deepest one's depth.
  void collide(UprightShape shape, std::span<const glm::vec3> centers, std::span<float> out) const;

 private:
  friend class JoltCharacters;
  struct Data;
  std::unique_ptr<Data> data_;
};

inline constexpr float frame_seconds = 1.0F / 60;
inline constexpr float gravity = 10;

/// The fields of footing's `Body` that Jolt has too.
struct CharacterShape {
  float radius, height, step_up, snap_down, max_slope, skin;
};

/// A `CharacterVirtual` for each unit, on a physics system whose only body is the mesh.
class JoltCharacters {
 public:
  /// `look_ahead` is Jolt's predictive contact distance.
  JoltCharacters(const JoltMesh& mesh, const CharacterShape& shape, float look_ahead,
                 std::span<const glm::vec3> feet);
  ~JoltCharacters();

  /// Stands the units at `feet`, at rest.
  void place(std::span<const glm::vec3> feet);
  /// One frame of `ExtendedUpdate` with gravity, for a level motion each. Writes where they are.
  void update(std::span<const glm::vec3> motions, std::span<glm::vec3> feet);

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace bench
