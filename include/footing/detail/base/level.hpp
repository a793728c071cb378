// The kinds of level that the engine knows.
//
// A "level" is what the engine sees of a built object, a world or a buffer of triangles. There are
// only a few such types for each scalar, so every query on them can be compiled once.
#pragma once

#include "dispatch.hpp"
#include "source.hpp"
#include "validate.hpp"

namespace footing::detail {

/// Each kind of level specialises this. `Scalar` is that of its queries, and `Named<Hit>` is a hit
/// with all that is needed to say where on the level it is.
template <class Level>
struct LevelTraits {};

/// The traits of a level on which a triangle's id says enough.
template <footing::Scalar T>
struct OnePiece {
  using Scalar = T;
  template <class Hit>
  using Named = Hit;
};

/// Whether a level has a `name_hit` of its own.
template <class Level>
inline constexpr bool names_hits =
    !std::derived_from<LevelTraits<Level>, OnePiece<typename LevelTraits<Level>::Scalar>>;

template <class Level>
using ScalarOf = typename LevelTraits<Level>::Scalar;
template <class Level, template <class> class Hit>
using HitOn = typename LevelTraits<Level>::template Named<Hit<ScalarOf<Level>>>;

/// Whether a query needs triangles that have the corners and the tag of one with a lower id. They
/// never win a tie.
enum class Copies { may_skip, wanted };

/// A borrowed buffer of triangles, with the options that its builder would have been given.
template <Scalar T>
struct PlainLevel {
  template <Indexable Triangles, class = ThisIsa>
  PlainLevel(const Triangles& buffer, std::span<const std::uint32_t> its_tags = {},
             Up its_up = Up::y, bool both_sides = false) noexcept
      : triangles(buffer), tags(its_tags), up(its_up), two_sided(both_sides) {}

  Source<BasicTriangle<T>> triangles;
  std::span<const std::uint32_t> tags;
  Up up;
  bool two_sided;
};

template <Scalar T>
struct LevelTraits<PlainLevel<T>> : OnePiece<T> {};

inline namespace FOOTING_ISA {

/// Calls `visit(triangle, id, tag)` for each triangle that is finite and within the limit, until it
/// returns false.
template <Scalar T, std::predicate<const BasicTriangle<T>&, std::uint32_t, std::uint32_t> Visit>
FOOTING_INLINE void for_each_triangle(const PlainLevel<T>& level, Visit visit) {
  const Source<BasicTriangle<T>> triangles = level.triangles;  // A copy can stay in registers.
  if (!expect(!tags_fault(level.tags, triangles.size()),
              "a buffer of triangles needs a tag for each triangle, or none") ||
      !expect(triangles.size() < no_triangle, "a buffer has too many triangles for 32-bit ids"))
    return;
  for (std::uint32_t id = 0; id < triangles.size(); ++id) {
    const BasicTriangle<T> triangle = triangles[id];
    if (in_range(triangle) && !visit(triangle, id, tag_of(level.tags, id))) return;
  }
}

/// Makes a hit on the triangle of this rank into `Named<Hit>`. A world has an overload of its own.
template <class Level, class Hit>
const Hit& name_hit(const Level& /*level*/, const Hit& hit, Rank /*rank*/) noexcept {
  return hit;
}

}  // namespace FOOTING_ISA

}  // namespace footing::detail
