// Embree as a peer, on one thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <footing/core.hpp>

namespace bench {

/// The distance of a ray that hit nothing.
inline constexpr float missed = -1;

class EmbreeScene {
 public:
  explicit EmbreeScene(RTCBuildQuality quality = RTC_BUILD_QUALITY_HIGH,
                       RTCSceneFlags flags = RTC_SCENE_FLAG_NONE);
  explicit EmbreeScene(std::span<const footing::Triangle> triangles,
                       RTCBuildQuality quality = RTC_BUILD_QUALITY_HIGH,
                       RTCSceneFlags flags = RTC_SCENE_FLAG_NONE);
  ~EmbreeScene() { rtcReleaseScene(scene_); }
  EmbreeScene(const EmbreeScene&) = delete;
  EmbreeScene& operator=(const EmbreeScene&) = delete;

  static RTCDevice device();
  /// The bytes that all scenes hold.
  static std::size_t memory_bytes();
  [[nodiscard]] RTCScene handle() const { return scene_; }

  [[nodiscard]] float cast(const footing::Ray& ray) const {
    RTCRayHit query = to_query(ray);
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene_, &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_, &context, &query);
#endif
    return query.hit.geomID != RTC_INVALID_GEOMETRY_ID ? query.ray.tfar : missed;
  }

  /// Every way that Embree has to cast many rays: singly first, then in packets and streams.
  /// The number of rays must be a multiple of 256.
  [[nodiscard]] std::vector<std::function<void()>> batch_jobs(std::span<const footing::Ray> rays,
                                                              std::span<float> out) const;

  /// Likewise for lines of sight. Each writes 1 for a ray that is blocked.
  [[nodiscard]] std::vector<std::function<void()>> occlusion_jobs(
      std::span<const footing::Ray> rays, std::span<std::uint8_t> out) const;

  static RTCRayHit to_query(const footing::Ray& ray) {
    const glm::vec3& o = ray.origin;
    const glm::vec3& d = ray.direction;
    RTCRayHit query{};
    query.ray.org_x = o.x;
    query.ray.org_y = o.y;
    query.ray.org_z = o.z;
    query.ray.dir_x = d.x;
    query.ray.dir_y = d.y;
    query.ray.dir_z = d.z;
    query.ray.tfar = ray.max_distance;
    query.ray.mask = ~0U;
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    return query;
  }

 private:
  RTCScene scene_;
};

}  // namespace bench
