// A world, and how placements are added to it, moved and removed.
#pragma once

#include "../detail/bvh/rtree.hpp"
#include "../detail/world/piece.hpp"
#include "types.hpp"

namespace footing {
namespace detail {

inline constexpr std::uint32_t no_slot = ~0U;

template <Scalar T, Scalar Local>
struct WorldData {
  MemoryResource* memory;
  Array<PlacedPiece<T, Local>> pieces{memory};  ///< By slot.
  Rtree<T> tree{memory};
  std::uint32_t first_free = no_slot;
  std::size_t count = 0;

  [[nodiscard]] std::size_t array_bytes() const noexcept {
    return bytes_of(pieces) + tree.array_bytes();
  }

  [[nodiscard]] bool holds(PlacementId id) const noexcept {
    return id.generation % 2 == 1 && id.slot < pieces.size() &&
           pieces[id.slot].generation == id.generation;
  }
};

inline namespace FOOTING_ISA {

/// Gives a piece a new transform, and returns its box for the tree; or leaves it as it was.
template <Scalar T, Scalar Local>
Result<BasicAabb<T>> set_transform(PlacedPiece<T, Local>& piece, const Mat4<T>& transform,
                                   Up up) noexcept {
  const auto placement = placement_of(transform);
  if (!placement) return placement.error();
  const HeightfieldData<Local>* field = Access::data(piece.field);
  const BasicAabb<Local> own = field != nullptr ? field->bounds : piece.surface.bounds();
  const BasicAabb<T> box = box_to_world(*placement, own);
  if (!box.empty() && (!in_range(box.min) || !in_range(box.max))) {
    return Error{ErrorCode::over_limit, 0, largest_magnitude(box), 0,
                 "the placed piece reaches {value}, over the limit of 1e12 (use larger units)"};
  }
  piece.placement = *placement;
  piece.box = box;
  piece.reach = own.empty() ? 0 : largest_magnitude(own);
  piece.upright_axis = upright_axis_of(transform, up);
  const GroundData<Local>* ground = Access::data(piece.ground);
  piece.quick = ground != nullptr && axis_of(ground->up) == piece.upright_axis ? ground : nullptr;
  if (field == nullptr) return box.empty() ? BasicAabb<T>{Vec3<T>(0), Vec3<T>(0)} : box;
  // A refresh does not tell the world, so the tree allows for any heights.
  const auto tall = static_cast<Local>(max_coordinate);
  const BasicAabb<Local> column =
      enclose(enclose<Local>({}, sample_point(*field, {0, 0}, -tall)),
              sample_point(*field, {field->axes[0].cells, field->axes[1].cells}, tall));
  return within_limits(box_to_world(*placement, column));
}

template <Scalar T, Scalar Local>
Result<PlacementId> add_piece(WorldData<T, Local>& data, PlacedPiece<T, Local> piece,
                              const Mat4<T>& transform, Up up) {
  const GroundData<Local>* ground = Access::data(piece.ground);
  const SurfaceData<Local>* surface = Access::data(piece.surface);
  if (ground != nullptr && (surface == nullptr || ground->fingerprint != surface->fingerprint)) {
    return Error{ErrorCode::bad_options, 0, 0, 0,
                 "the Ground was not built from the Surface's triangles and tags (build both from "
                 "the same, or leave the Ground out)"};
  }
  const auto box = set_transform(piece, transform, up);
  if (!box) return box.error();
  RtreeEditor<T> tree(data.tree);
  if (data.first_free == no_slot) {
    if (const Fault fault = count_fault(data.pieces.size() + 1)) return *fault;
    tree.make_room(data.pieces.size() + 1);
    data.pieces.emplace_back().next_free = no_slot;
    data.first_free = static_cast<std::uint32_t>(data.pieces.size() - 1);
  }
  const PlacementId id{data.first_free, data.pieces[data.first_free].generation + 1};
  data.first_free = data.pieces[id.slot].next_free;
  piece.generation = id.generation;
  data.pieces[id.slot] = std::move(piece);
  tree.insert(id.slot, *box);
  ++data.count;
  return id;
}

}  // namespace FOOTING_ISA
}  // namespace detail

/// Pieces of a level, each placed by a transform, that are queried as one. Transforms and queries
/// are in `T`, and pieces in `Local`.
///
/// It keeps each piece alive, without a copy, until the last placement of it is removed; but a
/// heightfield's samples stay the user's. Any number of threads may query it at once. `add`, `move`
/// and `remove` need it to themselves, as does an edit or a `refresh` of a heightfield in it.
/// A copy has its own placements, under the same handles.
template <Scalar T, Scalar Local = T>
requires(sizeof(Local) <= sizeof(T)) class BasicWorld
    : public detail::Built<detail::WorldData<T, Local>> {
 public:
  /// An empty world with y up.
  BasicWorld() = default;
  /// An empty world. It lives in `memory`, if given, which must outlive it and its copies.
  explicit BasicWorld(const WorldOptions& options, MemoryResource* memory = nullptr) noexcept
      : options_(options), memory_(memory) {}
  /// A copy that shares only the pieces.
  BasicWorld(const BasicWorld& other) : BasicWorld(other.options_, other.memory_) {
    if (const Data* from = detail::Access::data(other)) own_data() = *from;
  }
  /// Leaves `other` empty.
  BasicWorld(BasicWorld&& other) noexcept = default;
  /// Copies or moves.
  BasicWorld& operator=(BasicWorld other) noexcept {
    options_ = other.options_;
    memory_ = other.memory_;
    detail::Built<Data>::operator=(std::move(other));
    return *this;
  }
  ~BasicWorld() = default;

  /// Places a surface. It may allocate, and if that fails the world is as it was.
  ///
  /// Gives an `Error` for a transform that is not finite or cannot be inverted, or that takes the
  /// piece beyond the limit. A mirror keeps fronts in front.
  template <class = detail::ThisIsa>
  Result<PlacementId> add(const BasicSurface<Local>& surface,
                          const Mat4<T>& transform = Mat4<T>(1)) {
    return add(surface, BasicGround<Local>(), transform);
  }

  /// The same with a `Ground` of the same triangles and tags; any other is an `Error`. It changes
  /// no answer, and makes ground queries faster while the transform keeps the up axis.
  template <class = detail::ThisIsa>
  Result<PlacementId> add(const BasicSurface<Local>& surface, const BasicGround<Local>& ground,
                          const Mat4<T>& transform = Mat4<T>(1)) {
    return detail::add_piece(own_data(), {.surface = surface, .ground = ground}, transform,
                             options_.up);
  }

  /// Places a heightfield. The world sees its edits after its `refresh`.
  template <class = detail::ThisIsa>
  Result<PlacementId> add(const BasicHeightfield<Local>& field,
                          const Mat4<T>& transform = Mat4<T>(1)) {
    return detail::add_piece(own_data(), {.field = field}, transform, options_.up);
  }

  /// Gives a placement a new transform, which the next query sees. It allocates nothing.
  ///
  /// The errors are those of `add`, and a handle that names no placement. They change nothing.
  template <class = detail::ThisIsa>
  Result<void> move(PlacementId placement, const Mat4<T>& transform) noexcept {
    if (!contains(placement)) {
      return Error{
          ErrorCode::no_placement, placement.slot, 0, 0,
          "the handle for slot {index} names no placement of this world (was it removed?)"};
    }
    Data& data = *detail::Access::changing(*this);
    const auto box = detail::set_transform(data.pieces[placement.slot], transform, options_.up);
    if (!box) return box.error();
    detail::RtreeEditor<T>(data.tree).move(placement.slot, *box);
    return {};
  }

  /// Takes a placement out, and lets go of its piece. Returns whether there was one.
  template <class = detail::ThisIsa>
  bool remove(PlacementId placement) noexcept {
    if (!contains(placement)) return false;
    Data& data = *detail::Access::changing(*this);
    detail::RtreeEditor<T>(data.tree).remove(placement.slot);
    data.pieces[placement.slot] = {.generation = placement.generation + 1,
                                   .next_free = data.first_free};
    // A slot that has used up its generations is never given out again.
    if (placement.generation != ~0U) data.first_free = placement.slot;
    --data.count;
    return true;
  }

  /// Whether a handle names a placement.
  [[nodiscard]] bool contains(PlacementId placement) const noexcept {
    return detail::Access::data(*this) != nullptr && detail::Access::data(*this)->holds(placement);
  }

  /// The transform of a placement, if the handle names one.
  [[nodiscard]] std::optional<Mat4<T>> transform(PlacementId placement) const noexcept {
    if (!contains(placement)) return std::nullopt;
    return detail::Access::data(*this)->pieces[placement.slot].placement.transform;
  }

  /// The number of placements.
  [[nodiscard]] std::size_t size() const noexcept {
    return detail::Access::data(*this) != nullptr ? detail::Access::data(*this)->count : 0;
  }

  /// A box that holds all the placed pieces. It looks at each.
  template <class = detail::ThisIsa>
  [[nodiscard]] BasicAabb<T> bounds() const noexcept {
    BasicAabb<T> box;
    if (const Data* data = detail::Access::data(*this)) {
      for (const auto& piece : data->pieces)
        box = enclose(box, detail::PieceView<T, Local>{piece}.box);
    }
    return box;
  }

  /// The axis that points up.
  [[nodiscard]] Up up() const noexcept { return options_.up; }
  /// Whether triangles that face down are ground too.
  [[nodiscard]] bool two_sided() const noexcept { return options_.two_sided; }

 private:
  using Data = detail::WorldData<T, Local>;

  Data& own_data() {
    Data* data = detail::Access::changing(*this);
    return data != nullptr ? *data : detail::Access::create(*this, memory_);
  }

  WorldOptions options_{};
  MemoryResource* memory_ = nullptr;
};

using World = BasicWorld<float>;  ///< In `float`.
/// `double` placements and queries over `float` pieces, which keeps millimetres anywhere on Earth.
using LargeWorld = BasicWorld<double, float>;

namespace detail::inline FOOTING_ISA {

/// Adds the placement to a hit on a placed triangle.
template <Scalar T, Scalar Local, class Hit>
WorldHit<Hit> name_hit(const BasicWorld<T, Local>& world, Hit hit, Rank rank) noexcept {
  const PlacedPiece<T, Local>& piece = Access::data(world)->pieces[slot_of(rank)];
  if (piece.placement.mirrored) std::swap(hit.barycentric.y, hit.barycentric.z);
  return {hit, {slot_of(rank), piece.generation}};
}

template <Scalar T, Scalar Local, class Hit>
std::optional<WorldHit<Hit>> name_hit(const BasicWorld<T, Local>& world,
                                      const std::optional<Hit>& hit, Rank rank) noexcept {
  return hit ? std::optional(name_hit(world, *hit, rank)) : std::nullopt;
}

/// Calls `visit(slot, piece, part)` for each piece that is in a part of `box`.
template <Scalar T, Scalar Local, class Visit>
FOOTING_INLINE void for_each_piece(const BasicWorld<T, Local>& world, const BasicAabb<T>& box,
                                   const Visit& visit) {
  if (world.size() == 0) return;
  const WorldData<T, Local>& data = *Access::data(world);
  traverse_box(data.tree.nodes.data(), box, [&](std::uint32_t code) FOOTING_LAMBDA {
    const PlacedPiece<T, Local>& piece = data.pieces[code - leaf_flag];
    prefetch_lines<5>(reinterpret_cast<std::uintptr_t>(&piece));
    const PieceView<T, Local> view{piece};
    if (const BasicAabb<T> part = intersection(view.box, box); !part.empty())
      visit(code - leaf_flag, view, part);
  });
}

}  // namespace detail::inline FOOTING_ISA

inline namespace FOOTING_ISA {

/// Calls `visit(triangle, id, tag)` for each placed triangle that touches `box`, and maybe others
/// nearby. The id is its place in its own piece.
template <Scalar T, Scalar Local, TriangleVisitor<T> Visit>
void for_each_near(const BasicWorld<T, Local>& world, const BasicAabb<T>& box, Visit&& visit) {
  using namespace detail;
  if (has_nan(box) || box.empty()) return;
  for_each_piece(world, within_limits(box),
                 [&](std::uint32_t /*slot*/, const auto& view, const BasicAabb<T>& part) {
                   view.for_each_in(part, [&](const BasicTriangle<Local>& own, std::uint32_t id,
                                              std::uint32_t tag) {
                     const BasicTriangle<T> placed = triangle_to_world(view.piece.placement, own);
                     if (in_range(placed)) visit(placed, id, tag);
                   });
                 });
}

}  // namespace FOOTING_ISA
}  // namespace footing
