// The entry points of the queries that every kind of level takes, and how a level reaches them.
#pragma once

#include "../../world/types.hpp"
#include "../geometry/entry.hpp"

namespace footing::detail {

/// A search for the triangles near a shape, or along its way: see search.hpp.
template <Scalar T>
struct LevelSearch;

/// The part of a level that a hit's slot names. Only a world has more than one.
struct Piece {
  PlacementId placement{};
  bool mirrored = false;  ///< Whether its corners b and c changed places when it was placed.
};

/// The traits of a level whose hits name a placement.
template <footing::Scalar T>
struct ManyPieces {
  using Scalar = T;
  template <class Hit>
  using Named = WorldHit<Hit>;
};

/// Each public type that is a level specialises this, with:
///
/// - `Handle`, what it converts to for rays.
/// - `Names`, which is `OnePiece` or `ManyPieces`.
/// - `search(level, search)`, which runs a `LevelSearch`.
/// - `piece(level, slot)`, which gives a `Piece`.
/// - `has_walls`.
/// - Optionally `describe(level, ref)`, which tells a `LevelRef` what is ground.
/// - Optionally `frame(level, placement)`, which lets a mover ride a piece.
template <class L, class Isa = ThisIsa>
struct LevelKind {};

template <class L>
using LevelScalar = typename LevelKind<L>::Names::Scalar;
template <class L, template <class> class Hit>
using LevelHit = typename LevelKind<L>::Names::template Named<Hit<LevelScalar<L>>>;
template <class L>
using RayLevel = typename LevelKind<L>::Handle;
template <class L>
using NamesOf = typename LevelKind<L>::Names;
template <class L>
concept IsLevel = requires {
  typename LevelScalar<L>;
};

/// Borrows a level of any kind, so that a query is compiled once for all of them.
template <Scalar T>
struct LevelRef {
  template <IsLevel L, class Isa = ThisIsa>
  LevelRef(const L& borrowed) noexcept
      : level(&borrowed),
        search([](const void* erased, LevelSearch<T>& its_search) {
          LevelKind<L, Isa>::search(*static_cast<const L*>(erased), its_search);
        }),
        piece([](const void* erased, std::uint32_t slot) {
          return LevelKind<L, Isa>::piece(*static_cast<const L*>(erased), slot);
        }),
        two_sided(is_two_sided(borrowed)) {
    if constexpr (requires { LevelKind<L, Isa>::describe(borrowed, *this); })
      LevelKind<L, Isa>::describe(borrowed, *this);
  }

  const void* level;
  void (*search)(const void*, LevelSearch<T>&);
  Piece (*piece)(const void*, std::uint32_t);
  // For ground queries:
  bool two_sided;
  Up up = Up::y;
};

template <Scalar T>
struct LevelTraits<LevelRef<T>> : OnePiece<T> {};
template <Scalar T>
inline constexpr bool names_hits<LevelRef<T>> = true;

/// Most of a `LevelKind`, for a level of one piece.
template <Scalar T, class ItsHandle = LevelRef<T>>
struct SimpleKind {
  using Handle = ItsHandle;
  using Names = OnePiece<T>;
  static constexpr bool has_walls = true;

  template <class L>
  static Piece piece(const L& /*level*/, std::uint32_t /*slot*/) noexcept {
    return {};
  }
};

/// Runs a search on what has no tree of its own.
template <Scalar T, class Isa>
struct SearchQueries {
  static void in_buffer(const PlainLevel<T>& level, LevelSearch<T>& search) noexcept;
  static void in_receiver(TriangleSource<T> receiver, LevelSearch<T>& search) noexcept;
  static void in_placed(const Placement<T>& placement, FunctionRef<void()> search_inside,
                        LevelSearch<T>& search) noexcept;
};

template <Indexable Triangles, class Isa>
requires Scalar<TrianglesScalar<Triangles>>
struct LevelKind<Triangles, Isa>
    : SimpleKind<TrianglesScalar<Triangles>, PlainLevel<TrianglesScalar<Triangles>>> {
  using T = TrianglesScalar<Triangles>;

  static void search(const Triangles& triangles, LevelSearch<T>& search) noexcept {
    FOOTING_DISPATCH(SearchQueries, in_buffer, T)(triangles, search);
  }
};

/// The `LevelKind` of a receiver that has only `for_each_near`.
template <class R, Scalar T, class Isa>
struct ReceiverKind : SimpleKind<T> {
  static void search(const R& receiver, LevelSearch<T>& search) noexcept {
    FOOTING_DISPATCH(SearchQueries, in_receiver, T)(triangles_of<T>(receiver), search);
  }
};

template <class R, Scalar T, class Isa>
struct LevelKind<PlacedReceiver<R, T>, Isa> : SimpleKind<T> {
  using Placed = PlacedReceiver<R, T>;
  using Inner = std::conditional_t<IsLevel<R>, LevelKind<R, Isa>, ReceiverKind<R, T, Isa>>;
  static constexpr bool has_walls = Inner::has_walls;

  static void search(const Placed& placed, LevelSearch<T>& search) noexcept {
    if (placed.receiver == nullptr) return;
    const auto inside = [&] { Inner::search(*placed.receiver, search); };
    FOOTING_DISPATCH(SearchQueries, in_placed, T)(placed.placement, inside, search);
  }

  static Piece piece(const Placed& placed, std::uint32_t slot) noexcept {
    const Piece inner = Inner::piece(*placed.receiver, slot);
    return {inner.placement, inner.mirrored != placed.placement.mirrored};
  }
};

inline namespace FOOTING_ISA {

/// Every query that needs walls passes its level through this.
template <IsLevel L>
FOOTING_ALWAYS_INLINE const L& with_walls(const L& level) noexcept {
  static_assert(
      LevelKind<L>::has_walls,
      "footing: a Ground holds no walls, so it takes only ground queries. For rays, casts "
      "and contacts, use a Surface: build_surface(triangles).");
  return level;
}

template <Scalar T>
BasicCapsule<T> as_capsule(const BasicSphere<T>& sphere) noexcept {
  return {sphere.center, sphere.center, sphere.radius};
}

template <Scalar T>
struct SphereAsCapsule {
  BasicCapsule<T> operator()(const BasicSphere<T>& sphere) const noexcept {
    return as_capsule(sphere);
  }
};

}  // namespace FOOTING_ISA

/// Casts, contacts and nearest points, for every kind of level. `Names` says what a hit names.
template <class Names, class Isa>
struct ShapeQueries {
  using T = typename Names::Scalar;
  using CastHit = typename Names::template Named<BasicCastHit<T>>;
  using SurfacePoint = typename Names::template Named<BasicSurfacePoint<T>>;
  using Contact = typename Names::template Named<BasicContact<T>>;

  static std::optional<CastHit> cast(const LevelRef<T>& level, const BasicCapsule<T>& capsule,
                                     const Vec3<T>& direction, T max_distance,
                                     const CastOptions& options) noexcept;
  static std::size_t casts(const LevelRef<T>& level, const Source<BasicCapsule<T>>& capsules,
                           const Source<Vec3<T>>& directions, std::span<std::optional<CastHit>> out,
                           T max_distance, const CastOptions& options) noexcept;
  static std::optional<SurfacePoint> closest_point(const LevelRef<T>& level, const Vec3<T>& point,
                                                   T max_distance, std::uint32_t mask) noexcept;
  static std::optional<SurfacePoint> opposing_face(const LevelRef<T>& level,
                                                   const BasicCastHit<T>& hit,
                                                   const Vec3<T>& direction,
                                                   std::uint32_t mask) noexcept;
  static Filled contacts(const LevelRef<T>& level, const BasicCapsule<T>& capsule,
                         std::span<Contact> out, std::uint32_t mask) noexcept;
  static bool overlaps_capsule(const LevelRef<T>& level, const BasicCapsule<T>& capsule,
                               std::uint32_t mask) noexcept;
  static bool overlaps_box(const LevelRef<T>& level, const BasicAabb<T>& box,
                           std::uint32_t mask) noexcept;
};

}  // namespace footing::detail
