// Thins out a long list of triangles, before the costlier steps of occlusion.
#pragma once

#include "extents.hpp"
#include "prepared.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A few large faces near the light, such as a floor over a cellar full of things.
class Screens {
 public:
  Screens() = default;

  template <Scalar T>
  Screens(const DecalSpace& space, const TriangleList<T>& list,
          const PreparedFaces<T>& prepared) noexcept {
    for (std::size_t first = 0; first < list.size; first += V::width) {
      const FaceExtents extents(space, faces_at<V>(space, list, first));
      const LaneValues depths = extents.nearest + extents.farthest;
      const auto is_large =
          both(extents.half[0] * extents.half[1] > 1.0 / 16, extents.nearest > 0.0);
      for (unsigned lanes = extents.present & is_large.bits(); lanes != 0;) {
        const std::size_t lane = take_lowest(lanes);
        consider(first + lane, depths[lane]);
      }
    }
    for (Screen& screen : std::span(screens_.data(), count_)) {
      const PreparedFace& face = prepared[screen.position];
      screen.edges = face.edges;
      screen.depth = face.depth;
      screen.depth.offset += 4 * face.depth_tolerance;
    }
  }

  /// A bit for each of the register of faces at `first` that is wholly behind one screen. No screen
  /// is among them, so that rounding cannot make two hide each other.
  [[nodiscard]] FOOTING_INLINE unsigned hidden(std::size_t first, const Faces<Doubles>& faces,
                                               const FaceExtents& extents) const noexcept {
    unsigned lanes = 0;
    unsigned screens = 0;
    for (const Screen& screen : std::span(screens_.data(), count_)) {
      const V inside = min_component(each_axis([&](std::size_t i) FOOTING_LAMBDA {
        const Affine2& edge = screen.edges[i];
        return value_at(edge, extents.middle[0], extents.middle[1]) -
               extents.half[0] * abs_of(edge.by_x) - extents.half[1] * abs_of(edge.by_y);
      }));
      const V behind = min_component(each_axis([&](std::size_t i) FOOTING_LAMBDA {
        const auto& [x, y, z] = faces.corners[i];
        return z * (1 - 0x1p-20) - value_at(screen.depth, x, y);
      }));
      lanes |= both(inside >= 0.0, behind > 0.0).bits();
      screens |= 1U << min_of(screen.position - first, V::width);
    }
    return lanes & ~screens;
  }

 private:
  using V = Doubles;

  struct Screen {
    std::size_t position;
    double order;
    Triple<Affine2> edges;
    Affine2 depth;
  };

  /// Keeps the nearest.
  void consider(std::size_t position, double order) noexcept {
    Screen* room = count_ < screens_.size() ? &screens_[count_++] : nullptr;
    if (room == nullptr) {
      room = &*std::max_element(screens_.begin(), screens_.end(),
                                [](const Screen& a, const Screen& b) { return a.order < b.order; });
      if (room->order <= order) return;
    }
    room->position = position;
    room->order = order;
  }

  std::array<Screen, 6> screens_;
  std::size_t count_ = 0;
};

/// The Morton code of a point in the square, with 16 bits for each axis.
FOOTING_INLINE std::uint32_t morton_code(double x, double y) noexcept {
  // Both axes at once, one in each half.
  std::uint64_t bits = static_cast<std::uint64_t>(static_cast<int>((x + 1) * 32767)) |
                       static_cast<std::uint64_t>(static_cast<int>((y + 1) * 32767)) << 32;
  bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
  bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
  bits = (bits | bits << 2) & 0x3333333333333333;
  bits = (bits | bits << 1) & 0x5555555555555555;
  return static_cast<std::uint32_t>(bits | bits >> 31);
}

/// Drops the triangles that are outside the box or behind `screens`, and gives each of the others a
/// Morton code as its key. It starts at about position `from`.
template <Scalar T>
void sift(const DecalSpace& space, TriangleList<T>& list, std::size_t from, const Screens& screens,
          std::uint32_t* keys) noexcept {
  std::size_t kept = from - from % Doubles::width;
  for (std::size_t first = kept; first < list.size; first += Doubles::width) {
    const auto faces = faces_at<Doubles>(space, list, first);
    const FaceExtents extents(space, faces);
    const LaneValues xs = extents.middle[0];
    const LaneValues ys = extents.middle[1];
    for (unsigned lanes = extents.present & ~screens.hidden(first, faces, extents); lanes != 0;
         ++kept) {
      const std::size_t lane = take_lowest(lanes);
      list.set(kept, list[first + lane]);
      keys[kept] = morton_code(xs[lane], ys[lane]);
    }
  }
  list.size = kept;
  list.pad();
}

}  // namespace footing::detail::inline FOOTING_ISA
