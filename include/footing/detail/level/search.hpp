// The one thing that every kind of level provides: the triangles near a shape, or along its way.
//
// A query says where to look, and the level lists what may be there, roughly nearest first. Each
// time a row is full the query sifts it, and may then ask for less.
#pragma once

#include "../geometry/triangle_list.hpp"
#include "entry.hpp"

namespace footing::detail {

/// The placements between a level's own space and the query's, the innermost first.
template <Scalar T>
struct PlacementChain {
  const Placement<T>& placement;
  const PlacementChain* outer;
};

/// The points within `radius` of a box, while that moves along `direction`, if it is not zero.
template <Scalar T>
struct Region {
  BasicAabb<T> box;
  T radius = 0;
  Vec3<T> direction{0};
  T max_distance = 0;  ///< In lengths of the direction, and not negative.
};

/// Up to a row of triangles to sift, in the query's space. If there is one, spare coordinates are
/// zero.
template <Scalar T>
struct ListedRow {
  std::size_t size;
  bool done;  ///< A query sets this to hear of no more.
  TriangleRow<T> row;
  Row<std::uint32_t> tags;
};

template <Scalar T>
struct LevelSearch : ListedRow<T> {
  /// The region is copied part by part, as it was written, or the processor would stall.
  FOOTING_INLINE LevelSearch(const Region<T>& where, std::uint32_t its_mask, Copies its_copies,
                             FunctionRef<void(LevelSearch&)> its_sift) noexcept
      : region{{where.box.min, where.box.max}, where.radius, where.direction, where.max_distance},
        mask(its_mask),
        copies(its_copies),
        sift(its_sift) {
    this->size = 0;
    this->done = false;
  }

  /// `sift` may make the radius of a still region smaller, and the way of a moving one shorter.
  Region<T> region;
  std::uint32_t mask;
  Copies copies;
  FunctionRef<void(LevelSearch&)> sift;

  const PlacementChain<T>* placements = nullptr;
  std::uint32_t piece = 0;  ///< A world sets this to the slot of the placement in hand.
};

inline namespace FOOTING_ISA {

/// One of the triangles that a search has listed.
template <Scalar T>
struct Candidate {
  BasicTriangle<T> triangle;
  Rank rank;
  std::uint32_t tag;
};

template <Scalar T>
FOOTING_INLINE Candidate<T> candidate_at(ListedRow<T>& search, std::size_t lane) noexcept {
  const ListedTriangle<T> listed = TriangleList<T>{&search.row}[lane % row_size];
  return {listed.triangle, rank_of(listed.piece, listed.id), search.tags[lane]};
}

/// Puts a triangle in a lane. The first clears the row.
template <Scalar T>
FOOTING_INLINE void set_lane(ListedRow<T>& to, std::size_t lane, const ListedTriangle<T>& listed,
                             std::uint32_t tag) noexcept {
  if (lane == 0) {
    for (Row<T>& row : to.row.coordinates) {
      FOOTING_UNROLL
      for (std::size_t i = 0; i < row_size; i += Lanes<T>::width)
        rounded(Lanes<T>(0)).store(&row[i]);
    }
  }
  TriangleList<T>{&to.row}.set(lane, listed);
  to.tags[lane] = tag;
}

/// A bit for each lane that holds a triangle.
template <Scalar T>
FOOTING_INLINE unsigned listed_lanes(const ListedRow<T>& search) noexcept {
  return (1U << search.size) - 1;
}

/// Calls `sift(search)` with each row of the triangles that may touch `region`, and that `mask`
/// takes. None comes twice, and all are `in_range`.
template <Scalar T>
FOOTING_INLINE void search_level(
    const LevelRef<T>& level, const Region<T>& region, std::uint32_t mask, Copies copies,
    std::type_identity_t<FunctionRef<void(LevelSearch<T>&)>> sift) noexcept {
  LevelSearch<T> search(region, mask, copies, sift);
  level.search(level.level, search);
  if (search.size > 0) sift(search);
}

/// A hit on the triangle of this rank, as a level with these `Names` gives it. Its weights become
/// those of the corners before they were placed.
template <class Names, Scalar T, class Hit>
FOOTING_INLINE auto name_as(const LevelRef<T>& level, Hit hit, Rank rank) noexcept {
  const Piece piece = level.piece(level.level, slot_of(rank));
  if constexpr (requires { hit.barycentric; }) {
    if (piece.mirrored) std::swap(hit.barycentric.y, hit.barycentric.z);
  }
  if constexpr (std::same_as<Names, OnePiece<T>>) {
    return hit;
  } else {
    return WorldHit<Hit>{hit, piece.placement};
  }
}

template <Scalar T, class Hit>
Hit name_hit(const LevelRef<T>& level, const Hit& hit, Rank rank) noexcept {
  return name_as<OnePiece<T>>(level, hit, rank);
}

template <Scalar T, class Hit>
std::optional<Hit> name_hit(const LevelRef<T>& level, const std::optional<Hit>& hit,
                            Rank rank) noexcept {
  return hit ? std::optional(name_hit(level, *hit, rank)) : std::nullopt;
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
