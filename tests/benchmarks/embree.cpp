#include "embree.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace bench {
namespace {

std::ptrdiff_t held_bytes = 0;

template <class RayPacket>
void fill_packet(RayPacket& packet, std::span<const footing::Ray> rays) {
  for (std::size_t i = 0; i < rays.size(); ++i) {
    packet.org_x[i] = rays[i].origin.x;
    packet.org_y[i] = rays[i].origin.y;
    packet.org_z[i] = rays[i].origin.z;
    packet.dir_x[i] = rays[i].direction.x;
    packet.dir_y[i] = rays[i].direction.y;
    packet.dir_z[i] = rays[i].direction.z;
    packet.tfar[i] = rays[i].max_distance;
    packet.mask[i] = ~0U;
  }
}

/// Calls one of Embree's functions on a ray or a packet. `first` ends with the scene.
template <class Call, class Query, class... First>
void trace(Call call, Query* query, First... first) {
#if RTC_VERSION_MAJOR >= 4
  call(first..., query, nullptr);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  call(first..., &context, query);
#endif
}

template <class Packet, std::size_t Width, class Intersect>
void cast_packets(RTCScene scene, Intersect intersect, std::span<const footing::Ray> rays,
                  std::span<float> out) {
  alignas(64) std::array<int, Width> valid;
  valid.fill(-1);
  Packet packet{};
  for (std::size_t first = 0; first < rays.size(); first += Width) {
    fill_packet(packet.ray, rays.subspan(first, Width));
    std::ranges::fill(packet.hit.geomID, RTC_INVALID_GEOMETRY_ID);
    trace(intersect, &packet, valid.data(), scene);
    for (std::size_t i = 0; i < Width; ++i)
      out[first + i] =
          packet.hit.geomID[i] != RTC_INVALID_GEOMETRY_ID ? packet.ray.tfar[i] : missed;
  }
}

template <class Packet, std::size_t Width, class Occluded>
void occlude_packets(RTCScene scene, Occluded occluded, std::span<const footing::Ray> rays,
                     std::span<std::uint8_t> out) {
  alignas(64) std::array<int, Width> valid;
  valid.fill(-1);
  Packet packet{};
  for (std::size_t first = 0; first < rays.size(); first += Width) {
    fill_packet(packet, rays.subspan(first, Width));
    trace(occluded, &packet, valid.data(), scene);
    for (std::size_t i = 0; i < Width; ++i) out[first + i] = packet.tfar[i] < 0 ? 1 : 0;
  }
}

#if RTC_VERSION_MAJOR < 4
void cast_streams(RTCScene scene, std::span<const footing::Ray> rays, std::span<float> out) {
  std::array<RTCRayHit, 256> stream;
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  for (std::size_t first = 0; first < rays.size(); first += stream.size()) {
    std::ranges::transform(rays.subspan(first, stream.size()), stream.begin(),
                           EmbreeScene::to_query);
    rtcIntersect1M(scene, &context, stream.data(), stream.size(), sizeof(RTCRayHit));
    for (std::size_t i = 0; i < stream.size(); ++i)
      out[first + i] =
          stream[i].hit.geomID != RTC_INVALID_GEOMETRY_ID ? stream[i].ray.tfar : missed;
  }
}

void occlude_streams(RTCScene scene, std::span<const footing::Ray> rays,
                     std::span<std::uint8_t> out) {
  std::array<RTCRay, 256> stream;
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  for (std::size_t first = 0; first < rays.size(); first += stream.size()) {
    for (std::size_t i = 0; i < stream.size(); ++i)
      stream[i] = EmbreeScene::to_query(rays[first + i]).ray;
    rtcOccluded1M(scene, &context, stream.data(), stream.size(), sizeof(RTCRay));
    for (std::size_t i = 0; i < stream.size(); ++i) out[first + i] = stream[i].tfar < 0 ? 1 : 0;
  }
}
#endif

}  // namespace

RTCDevice EmbreeScene::device() {
  static RTCDevice one = [] {
    RTCDevice made = rtcNewDevice("threads=1");
    rtcSetDeviceMemoryMonitorFunction(
        made,
        [](void* /*user*/, ssize_t bytes, bool /*post*/) {
          held_bytes += bytes;
          return true;
        },
        nullptr);
    return made;
  }();
  return one;
}

std::size_t EmbreeScene::memory_bytes() { return static_cast<std::size_t>(held_bytes); }

EmbreeScene::EmbreeScene(RTCBuildQuality quality, RTCSceneFlags flags)
    : scene_(rtcNewScene(device())) {
  rtcSetSceneBuildQuality(scene_, quality);
  rtcSetSceneFlags(scene_, flags);
}

EmbreeScene::EmbreeScene(std::span<const footing::Triangle> triangles, RTCBuildQuality quality,
                         RTCSceneFlags flags)
    : EmbreeScene(quality, flags) {
  RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  const std::size_t count = triangles.size();
  std::ranges::copy(triangles,
                    static_cast<footing::Triangle*>(rtcSetNewGeometryBuffer(
                        geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, 3 * count)));
  auto* indices = static_cast<unsigned*>(
      rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, count));
  std::iota(indices, indices + 3 * count, 0U);
  rtcSetGeometryBuildQuality(geometry, quality);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene_, geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(scene_);
}

std::vector<std::function<void()>> EmbreeScene::batch_jobs(std::span<const footing::Ray> rays,
                                                           std::span<float> out) const {
  std::vector<std::function<void()>> jobs{
      [=, this] {
        std::ranges::transform(rays, out.begin(),
                               [this](const footing::Ray& ray) { return cast(ray); });
      },
      [=, this] { cast_packets<RTCRayHit4, 4>(scene_, rtcIntersect4, rays, out); },
      [=, this] { cast_packets<RTCRayHit8, 8>(scene_, rtcIntersect8, rays, out); },
      [=, this] { cast_packets<RTCRayHit16, 16>(scene_, rtcIntersect16, rays, out); }};
#if RTC_VERSION_MAJOR < 4
  jobs.emplace_back([=, this] { cast_streams(scene_, rays, out); });
#endif
  return jobs;
}

std::vector<std::function<void()>> EmbreeScene::occlusion_jobs(std::span<const footing::Ray> rays,
                                                               std::span<std::uint8_t> out) const {
  std::vector<std::function<void()>> jobs{
      [=, this] {
        for (std::size_t i = 0; i < rays.size(); ++i) {
          RTCRay query = to_query(rays[i]).ray;
          trace(rtcOccluded1, &query, scene_);
          out[i] = query.tfar < 0 ? 1 : 0;
        }
      },
      [=, this] { occlude_packets<RTCRay4, 4>(scene_, rtcOccluded4, rays, out); },
      [=, this] { occlude_packets<RTCRay8, 8>(scene_, rtcOccluded8, rays, out); },
      [=, this] { occlude_packets<RTCRay16, 16>(scene_, rtcOccluded16, rays, out); }};
#if RTC_VERSION_MAJOR < 4
  jobs.emplace_back([=, this] { occlude_streams(scene_, rays, out); });
#endif
  return jobs;
}

}  // namespace bench
