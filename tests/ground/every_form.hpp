// Asks every form of the ground query, and requires one answer.
#pragma once

#include "support/test.hpp"

#include "support/reference.hpp"

template <class T>
bool same_hit(const std::optional<BasicGroundHit<T>>& a,
              const std::optional<BasicGroundHit<T>>& b) {
  const auto fields = [](const BasicGroundHit<T>& h) {
    return std::tuple(h.height, std::signbit(h.height), h.normal, h.barycentric, h.triangle,
                      h.point, h.tag);
  };
  return a && b ? fields(*a) == fields(*b) : !a && !b;
}

template <class T>
class EveryForm {
 public:
  explicit EveryForm(Triangles<T> triangles, const GroundOptions& options = {})
      : triangles_(std::move(triangles)),
        options_(options),
        ground_(build_ground(triangles_, options).value()) {}

  [[nodiscard]] std::vector<std::optional<BasicGroundHit<T>>> hits(
      const std::vector<Vec3<T>>& points, const BasicProbe<T>& probe = {}) const {
    std::vector<std::optional<T>> batch(points.size(), T{-99});
    std::size_t count = ground_heights(ground_, points, batch, probe);
    std::vector<std::optional<BasicGroundHit<T>>> batch_hits(points.size(), BasicGroundHit<T>{});
    REQUIRE(ground_hits(ground_, points, batch_hits, probe) == count);
    std::vector<std::optional<BasicGroundHit<T>>> all;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto hit = ground_hit(triangles_, points[i], probe, options_);
      const T height = hit ? hit->height : infinite<T>;
      REQUIRE(
          (same_hit(ground_hit(ground_, points[i], probe), hit) && same_hit(batch_hits[i], hit)));
      REQUIRE((ground_height(ground_, points[i], probe).value_or(infinite<T>) == height &&
               batch[i].value_or(infinite<T>) == height));
      count -= hit ? 1U : 0U;
      all.push_back(hit);
    }
    REQUIRE(count == 0);
    return all;
  }

  /// Also holds each answer against the oracle, and counts the hits. The points are finite, and the
  /// probe has no radius.
  [[nodiscard]] std::size_t checked_hits(const std::vector<Vec3<T>>& points,
                                         const BasicProbe<T>& probe = {}) const {
    const auto found = hits(points, probe);
    std::size_t count = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      INFO("point " << i);
      const std::optional<BasicGroundHit<T>>& own = found[i];
      REQUIRE(reference::is_ground_height(own ? std::optional(own->height) : std::nullopt,
                                          triangles_, options_, points[i], probe));
      count += own ? 1U : 0U;
    }
    return count;
  }

  [[nodiscard]] std::optional<BasicGroundHit<T>> hit(const Vec3<T>& point,
                                                     const BasicProbe<T>& probe = {}) const {
    return hits({point}, probe)[0];
  }

  [[nodiscard]] std::optional<T> height(const Vec3<T>& point,
                                        const BasicProbe<T>& probe = {}) const {
    const auto found = hit(point, probe);
    const auto plain = ground_height(triangles_, point, probe, options_);
    REQUIRE(plain == (found ? std::optional(found->height) : std::nullopt));
    return plain;
  }

 private:
  Triangles<T> triangles_;
  GroundOptions options_;
  BasicGround<T> ground_;
};
