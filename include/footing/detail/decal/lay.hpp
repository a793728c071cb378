// Lays whole faces: clips them to the box, and writes those that receive the light.
#pragma once

#include "coverage.hpp"
#include "writer.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// What the steps of one projection share.
template <Scalar T>
class FaceLayer {
 public:
  FOOTING_INLINE FaceLayer(const BasicDecal<T>& decal, bool both_sides, TriangleList<T>& its_list,
                           DecalStorage<T>& storage, DecalExtras extras) noexcept
      : space(decal),
        list(its_list),
        writer(storage, decal, space, list, extras),
        two_sided_(both_sides || decal.two_sided),
        occlusion_(decal.occlusion) {}

  const DecalSpace space;
  TriangleList<T>& list;
  DecalWriter<T> writer;
  Coverage coverage;  ///< Of all that was laid, the faces that only stop the light too.

  /// Whether the face at `position` receives the light, or only stops it.
  [[nodiscard]] FOOTING_INLINE bool receives(std::size_t position, bool back_lit) const noexcept {
    const std::uint32_t piece = list.rows[position / row_size].pieces[position % row_size];
    return both((piece & blocker_flag) == 0, either(two_sided_, !back_lit));
  }

  /// Lays the `wanted` lanes of the register at `first`. With `hash`, `coverage` gets their edges.
  FOOTING_NOINLINE void lay(std::size_t first, unsigned wanted, bool hash) noexcept {
    const Faces<Doubles> faces = faces_at(space, list, first);
    const unsigned back_lit = faces.back_lit().bits();
    if (!occlusion_ && !two_sided_) wanted &= ~back_lit;
    const auto shades = writer.shade_of(faces);
    const ClippedFaces clipped(space, faces, wanted, occlusion_);
    const unsigned slow = writer.is_plain() ? clipped.too_deep : ~0U;
    unsigned covering = clipped.lanes;
    for (unsigned left = clipped.lanes & ~slow; left != 0;) {
      const std::size_t lane = take_lowest(left);
      coverage.twice_area += clipped.twice_areas[lane];
      if (receives(first + lane, (back_lit >> lane & 1) != 0))
        writer.write_slots(clipped, lane_of(shades, lane), lane);
    }
    for (unsigned left = clipped.lanes & slow; left != 0;) {
      const std::size_t lane = take_lowest(left);
      if (!lay_polygon(first + lane, clipped, lane_of(shades, lane), (back_lit >> lane & 1) != 0))
        covering &= ~(1U << lane);
    }
    if (hash) coverage.add_edges(faces, clipped, covering);
  }

  /// Takes back all that was laid.
  void start_again() noexcept {
    writer.rewind();
    coverage = {};
  }

 private:
  /// Returns whether any of the face is in the box.
  FOOTING_NOINLINE bool lay_polygon(std::size_t position, const ClippedFaces& clipped,
                                    const FlatShade<double>& shade, bool back_lit) noexcept {
    const std::size_t lane = position % Doubles::width;
    DecalPolygon polygon;
    const bool cut = clipped.polygon(lane, space.depth, polygon);
    if (polygon.size < 3) return false;
    coverage.broken = coverage.broken || cut;
    coverage.twice_area +=
        cut ? PolygonSize(corners_of(polygon)).twice_area : clipped.twice_areas[lane];
    if (receives(position, back_lit))
      writer.write(position, shade, polygon.size,
                   [&](std::size_t i) { return polygon.corners[i].point(); });
    return true;
  }

  bool two_sided_, occlusion_;
};

}  // namespace footing::detail::inline FOOTING_ISA
