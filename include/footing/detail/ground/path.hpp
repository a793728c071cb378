// The triangles that a probe's disc passes over on a straight path. The parameter t runs along the
// path from 0 to 1.
#pragma once

#include "general_query.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The part of a path where the disc overlaps one triangle.
template <Scalar T>
struct PathInterval {
  ProjectedTriangle<T> triangle;
  double enter, leave;  ///< They may lie beyond the path's ends.
  double enter_height, leave_height;
  double error_bound;  ///< How far rounding may have moved a height.
  bool steep;          ///< Whether the triangle is over the probe's `max_slope`.
};

template <Scalar T>
class Path {
 public:
  Path(const GroundRef<T>& ground, const ProbeFilter<T>& filter, Point2 from, Point2 to) noexcept
      : ground_(ground), filter_(filter), from_(from), to_(to) {
    direction_ = Point2(unit_or_zero(Point3(to - from, 0)));
    length_ = lockstep_dot(direction_, to - from);
    const double size =
        max_of(largest_magnitude(Point3(from, 0)), largest_magnitude(Point3(to, 0)));
    resolution_ = rounded(2 * roundoff<T> * size) + underflow_guard<double>;
    // A frame's step meets few triangles, so they are looked up once.
    query_ground(
        0, 1, -unlimited_v<T>,
        [this](const PathInterval<T>& interval) {
          if (count_ < cache_.size()) cache_[count_] = interval;
          ++count_;
        },
        [this] { return count_ <= cache_.size(); });
  }

  /// The rounding of a coordinate, as a part of the path. A crack this narrow is none.
  [[nodiscard]] double resolution() const noexcept {
    return resolution_ / max_of(length_, resolution_);
  }

  /// The point at `t`. The end is exact.
  [[nodiscard]] Point2 at(double t) const noexcept {
    return t >= 1 ? to_ : lockstep_step(from_, to_ - from_, t);
  }

  /// Visits each interval between two values of t that reaches up to `lowest`, and maybe others.
  void for_each(double first, double last, double lowest,
                FunctionRef<void(const PathInterval<T>&)> visit) const noexcept {
    if (count_ > cache_.size()) {
      const double margin = 2 * resolution();
      const T low = static_cast<T>(max_of(lowest, -2 * max_coordinate));
      return query_ground(first - margin, last + margin, next_below(low), visit,
                          [] { return true; });
    }
    for (std::size_t i = 0; i < count_; ++i) visit(cache_[i]);
  }

  /// The height of the disc on an interval, at the point of that interval which is nearest `t`.
  [[nodiscard]] double height(const PathInterval<T>& s, double t) const noexcept {
    if (t <= s.enter) return s.enter_height;
    if (t >= s.leave) return s.leave_height;
    if (filter_.radius > 0 && lowest_height(s.triangle) < highest_height(s.triangle)) {
      const bool covers = exact_weights<T>(corners_2d(s.triangle), at(t)).has_value();
      if (const auto top =
              extreme_in_disc(s.triangle, at(t), filter_.radius, covers, Extreme::highest))
        return top->height;
      // Rounding took the disc off the triangle, so this is one of the ends.
      return t - s.enter < s.leave - t ? s.enter_height : s.leave_height;
    }
    return s.enter_height +
           rounded((s.leave_height - s.enter_height) * ((t - s.enter) / (s.leave - s.enter)));
  }

 private:
  /// Visits the intervals between two values of t, for as long as `wanted()` holds.
  template <class Visit, class Wanted>
  void query_ground(double first, double last, T lowest, Visit visit,
                    Wanted wanted) const noexcept {
    const auto box_at = [&](double t) {
      const Vec2<T> p(at(t));
      const T radius = filter_.radius + static_cast<T>(4 * resolution_);
      return Cylinder<T>{p.x, p.y, radius, lowest, unlimited_v<T>}.box();
    };
    const BasicAabb<T> a = box_at(max_of(first, 0.0));
    const BasicAabb<T> b = box_at(last);
    ground_.for_each({glm::min(a.min, b.min), glm::max(a.max, b.max)}, Sides::ground,
                     [&](const GroundTriangle<T>& triangle) {
                       if (!wanted() || !mask_takes(filter_.mask, triangle.tag)) return;
                       if (const auto interval = interval_on(triangle)) visit(*interval);
                     });
  }

  /// A corner as (along, across, height) from the start of the path.
  [[nodiscard]] Point3 to_path_space(const GroundPoint<T>& corner) const noexcept {
    const Point2 p = horizontal_part(corner);
    return {lockstep_dot(p - from_, direction_), ratio(signed_area<T>(from_, to_, p), {length_, 0}),
            corner.h};
  }

  /// The disc first and last touches a triangle with its rim: at a corner, or on an edge. Of two
  /// touches at one t, the higher counts.
  [[nodiscard]] FOOTING_NOINLINE std::optional<PathInterval<T>> interval_on(
      const ProjectedTriangle<T>& f) const noexcept {
    const Triple<Point3> corners{to_path_space(f.a), to_path_space(f.b), to_path_space(f.c)};
    const double radius = filter_.radius;
    PathInterval<T> s{f, unlimited_v<double>, -unlimited_v<double>, 0, 0, 0, false};
    const auto touch = [&s](double along, double height) {
      if (std::pair(along, -height) < std::pair(s.enter, -s.enter_height))
        std::tie(s.enter, s.enter_height) = std::pair(along, height);
      if (std::pair(along, height) > std::pair(s.leave, s.leave_height))
        std::tie(s.leave, s.leave_height) = std::pair(along, height);
    };
    for (std::size_t i = 0; i < 3; ++i) {
      const Point3& p = corners[i];
      if (abs_of(p.y) <= radius) {
        const double half = sqrt_of((radius - p.y) * (radius + p.y));
        touch(p.x - half, p.z);
        touch(p.x + half, p.z);
      }
      // Taken from right to left, so that both triangles at an edge get the same t.
      const Point3& q = corners[(i + 1) % 3];
      const Point3& right = p.y < q.y ? p : q;
      const Point3 edge = (p.y < q.y ? q : p) - right;
      const Point2 along = radius > 0 ? Point2(unit_or_zero(Point3(Point2(edge), 0))) : Point2(0);
      for (const double side : {-radius, radius}) {
        const double left = rounded(side * along.x) - right.y;
        if (left <= 0 || left >= edge.y) continue;
        const Point3 on_edge = lockstep_step(right, edge, left / edge.y);
        touch(on_edge.x + rounded(side * along.y), on_edge.z);
      }
    }
    if (s.enter >= s.leave) return std::nullopt;
    const double rise = double{highest_height(f)} - lowest_height(f);
    const double slope = slope_of(f);
    s.enter = ratio({s.enter, 0}, {length_, 0});
    s.leave = ratio({s.leave, 0}, {length_, 0});
    // This is a tolerance for comparing two intervals' heights. It allows for a point of the path
    // being off by twice `resolution_`, which the slope turns into height, and for 2^-46 of the
    // heights from interpolating in double. It need never exceed the rise, as a height stays
    // between the corners'.
    s.error_bound = min_of(
        rise, rounded(2 * resolution_ * slope) + rounded(0x1p-46 * (abs_of(double{f.a.h}) + rise)));
    s.steep = slope > filter_.max_slope;
    return s.leave >= 0 && s.enter <= 1 + resolution() ? std::optional(s) : std::nullopt;
  }

  const GroundRef<T>& ground_;
  ProbeFilter<T> filter_;
  Point2 from_, to_, direction_;
  double length_, resolution_;
  std::array<PathInterval<T>, 24> cache_;
  std::size_t count_ = 0;  ///< More than fit means that they are looked up each time.
};

}  // namespace footing::detail::inline FOOTING_ISA
