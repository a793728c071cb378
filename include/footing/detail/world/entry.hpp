// The entry points of `world`. Its other queries are those that every kind of level takes.
#pragma once

#include "../../world/types.hpp"
#include "../heightfield/entry.hpp"
#include "../surface/entry.hpp"

namespace footing::detail {

template <Scalar T, Scalar Local>
struct WorldData;

/// What the engine sees of a world. It has no data until a piece is added, so its options are kept
/// here.
template <Scalar T, Scalar Local>
class WorldHandle : public Built<WorldData<T, Local>> {
 public:
  WorldHandle() = default;
  WorldHandle(const WorldOptions& options, MemoryResource* memory) noexcept
      : options_(options), memory_(memory) {}

  friend const WorldOptions& options_of(const WorldHandle& world) noexcept {
    return world.options_;
  }
  friend MemoryResource* memory_of(const WorldHandle& world) noexcept { return world.memory_; }

 private:
  WorldOptions options_{};
  MemoryResource* memory_ = nullptr;
};

template <Scalar T, Scalar Local>
struct LevelTraits<WorldHandle<T, Local>> : ManyPieces<T> {};
template <Scalar T, Scalar Local>
struct GroundLevel<BasicWorld<T, Local>> : std::type_identity<WorldHandle<T, Local>> {};

template <Scalar T, Scalar Local, class Isa>
struct WorldQueries {
  using Handle = WorldHandle<T, Local>;

  static Result<void> move(Handle& world, PlacementId placement, const Mat4<T>& transform) noexcept;
  static void for_each_near(const Handle& world, const BasicAabb<T>& box,
                            TriangleCallback<T> visit);
  static void search(const Handle& world, BoxSearch<T>& search) noexcept;
  static void level_search(const Handle& world, LevelSearch<T>& search) noexcept;
  /// For a slot that is in use.
  static Piece piece(const Handle& world, std::uint32_t slot) noexcept;
  /// Null if the handle names no placement.
  static const Placement<T>* frame(const Handle& world, PlacementId placement) noexcept;
};

template <Scalar T, Scalar Local, class Isa>
struct LevelKind<BasicWorld<T, Local>, Isa> {
  using Handle = WorldHandle<T, Local>;
  using Names = ManyPieces<T>;
  static constexpr bool has_walls = true;

  static void search(const Handle& world, LevelSearch<T>& search) noexcept {
    FOOTING_DISPATCH(WorldQueries, level_search, T, Local)(world, search);
  }
  static Piece piece(const Handle& world, std::uint32_t slot) noexcept {
    return FOOTING_DISPATCH(WorldQueries, piece, T, Local)(world, slot);
  }
  static const Placement<T>* frame(const Handle& world, PlacementId placement) noexcept {
    return FOOTING_DISPATCH(WorldQueries, frame, T, Local)(world, placement);
  }
};

template <Scalar T, Scalar Local, class Isa>
struct BoxSearcher<BasicWorld<T, Local>, Isa> {
  const BasicWorld<T, Local>& receiver;
  void operator()(BoxSearch<T>& search) const {
    FOOTING_DISPATCH(WorldQueries, search, T, Local)(receiver, search);
  }
};

template <Scalar T, Scalar Local, class Isa = Baseline>
struct WorldSetup {
  using Handle = WorldHandle<T, Local>;

  static Handle copy(const Handle& world);
  /// A piece is a surface, with or without its ground, or a heightfield. The others are empty.
  static Result<PlacementId> add(Handle& world, const SurfaceHandle<Local>& surface,
                                 const GroundHandle<Local>& ground,
                                 const HeightfieldHandle<Local>& field, const Mat4<T>& to_world);
  static bool remove(Handle& world, PlacementId placement) noexcept;
  static std::optional<Mat4<T>> transform(const Handle& world, PlacementId placement) noexcept;
  /// These two are for a slot that is in use.
  static PlacementId placement_in(const Handle& world, std::uint32_t slot) noexcept;
  static const Placement<T>& frame_of(const Handle& world, std::uint32_t slot) noexcept;
  static std::size_t size(const Handle& world) noexcept;
  static BasicAabb<T> bounds(const Handle& world) noexcept;
  static std::size_t memory_bytes(const Handle& world) noexcept;
  static std::optional<BasicRider<T>> board(const Handle& world, PlacementId placement,
                                            const Vec3<T>& position,
                                            const Vec3<T>& heading) noexcept;
  static std::optional<BasicRider<T>> carry(const Handle& world,
                                            const BasicRider<T>& rider) noexcept;
};

template <Scalar T, Scalar Local, class Isa>
struct Pieces<BasicWorld<T, Local>, Isa> {
  using Handle = WorldHandle<T, Local>;

  static CornerNormals placed_normals(const Handle& world, std::uint32_t piece,
                                      const CornerNormals& normals) noexcept {
    return ShapeTests<T>::placed_normals(WorldSetup<T, Local>::frame_of(world, piece), normals);
  }

  static PlacementId placement_id(const Handle& world, std::uint32_t piece) noexcept {
    return WorldSetup<T, Local>::placement_in(world, piece);
  }
};

}  // namespace footing::detail
