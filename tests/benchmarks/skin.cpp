// Skinned bounds and picks beside skinning every vertex.
#include "embree.hpp"
#include "harness.hpp"
#include "sse_skin.hpp"

namespace bench {
namespace {

double volume(const footing::Aabb& box) {
  const glm::dvec3 size = box.max - box.min;
  return size.x * size.y * size.z;
}

void bounds() {
  Table table("Skinned bounds", "Character",
              {{"Vertices", 0},
               {"Joints", 0},
               {"Tight, µs", 2},
               {"SSE loop, µs"},
               {"×", 1, true},
               {"Conservative, µs", 2},
               {"Its volume over the tight box's", 2, true},
               {"Build, ms"},
               {"Memory, KiB", 0}});
  for (const NamedCharacter& named : characters()) {
    const footing::SkinnedMesh& mesh = named.character.merged.mesh;
    footing::Skin skin;
    const double build = race({[&] { skin = footing::build_skin(mesh).value(); }}, 2)[0];
    SseSkin peer(mesh);
    const std::size_t count = named.frames.size();
    std::vector<footing::Aabb> tight(count);
    std::vector<footing::Aabb> loose(count);
    std::vector<footing::Aabb> theirs(count);
    const auto each = [&](std::vector<footing::Aabb>& out, auto query) {
      return [&out, &named, query] {
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = query(named.pose(i));
      };
    };
    const auto times = race(
        {each(tight,
              [&](const footing::Pose& pose) { return footing::skinned_bounds(skin, pose); }),
         each(theirs, [&](const footing::Pose& pose) { return peer.bounds(pose); }),
         each(loose,
              [&](const footing::Pose& pose) { return footing::conservative_bounds(skin, pose); })},
        15);
    double looseness = 0;
    for (std::size_t i = 0; i < count; ++i) {
      require(
          glm::distance(tight[i].min, theirs[i].min) + glm::distance(tight[i].max, theirs[i].max) <
              1e-3F,
          "the boxes of " + named.name);
      require(footing::enclose(loose[i], tight[i]) == loose[i],
              "the conservative box of " + named.name);
      looseness += volume(loose[i]) / volume(tight[i]) / static_cast<double>(count);
    }
    const double micro = 1e6 / static_cast<double>(count);
    table.row(named.name,
              {static_cast<double>(mesh.positions.size()), static_cast<double>(mesh.joints.size()),
               times[0] * micro, times[1] * micro, times[1] / times[0], times[2] * micro, looseness,
               build * 1e3, static_cast<double>(skin.memory_bytes()) / 1024});
  }
}

/// Skins every vertex, refits Embree's tree and casts one ray.
class RefitPicker {
 public:
  explicit RefitPicker(const footing::SkinnedMesh& mesh)
      : skin_(mesh),
        scene_(RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_DYNAMIC),
        geometry_(rtcNewGeometry(EmbreeScene::device(), RTC_GEOMETRY_TYPE_TRIANGLE)),
        vertices_(static_cast<float*>(rtcSetNewGeometryBuffer(
            geometry_, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 16, mesh.positions.size()))) {
    rtcSetSharedGeometryBuffer(geometry_, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh.indices.data(), 0, 12, mesh.indices.size() / 3);
    rtcSetGeometryBuildQuality(geometry_, RTC_BUILD_QUALITY_REFIT);
    rtcAttachGeometry(scene_.handle(), geometry_);
    rtcReleaseGeometry(geometry_);
  }

  float pick(const footing::Pose& pose, const footing::Ray& ray) {
    skin_.skin(pose, [out = vertices_](std::size_t vertex, __m128 position) {
      _mm_store_ps(out + 4 * vertex, position);
    });
    rtcUpdateGeometryBuffer(geometry_, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(geometry_);
    rtcCommitScene(scene_.handle());
    return scene_.cast(ray);
  }

 private:
  SseSkin skin_;
  EmbreeScene scene_;
  RTCGeometry geometry_;
  float* vertices_;
};

/// The microseconds of a click into 1,000 characters that stand close together.
double crowd_click(const NamedCharacter& named, const footing::Skin& skin, bool with_boxes) {
  const footing::Aabb first = footing::skinned_bounds(skin, named.pose(0));
  const float spacing = glm::distance(first.min, first.max) * 0.6F;
  std::vector<footing::Instance> crowd;
  for (std::size_t i = 0; i < 1000; ++i) {
    footing::Pose pose = named.pose(i % named.frames.size());
    pose.to_world[3] = glm::vec4(glm::vec3(i % 32, 0, i / 32) * spacing, 1);
    crowd.push_back(
        {&skin, pose, with_boxes ? footing::skinned_bounds(skin, pose) : footing::Aabb{}});
  }
  const glm::vec3 eye = glm::vec3(16, 12, -10) * spacing;
  int hits = 0;
  constexpr int clicks = 64;
  const double time = race(
      {[&] {
        support::Random random(7);
        for (int i = 0; i < clicks; ++i) {
          hits += footing::raycast(
                      crowd, footing::Ray{eye, random.inside(footing::Aabb{
                                                   {0, 0, 0}, glm::vec3(31, 0, 30) * spacing}) -
                                                   eye})
                      ? 1
                      : 0;
        }
      }},
      3)[0];
  require(hits > 0, "no click hit the crowd of " + named.name);
  return time * 1e6 / clicks;
}

void picks() {
  Table table("A pick on a new pose", "Character",
              {{"Triangles", 0},
               {"Pick, µs", 2},
               {"Skin, refit and cast, µs", 0},
               {"×", 0, true},
               {"Answers that differ", 0},
               {"Click into 1,000, µs", 0},
               {"With their boxes given, µs"}});
  for (const NamedCharacter& named : characters()) {
    const footing::SkinnedMesh& mesh = named.character.merged.mesh;
    const footing::Skin skin = footing::build_skin(mesh).value();
    RefitPicker peer(mesh);
    const std::size_t count = named.frames.size();
    support::Random random(6);
    std::vector<footing::Ray> rays;
    while (rays.size() < count) {
      // Only rays that hit, which are the slow ones for footing.
      const footing::Aabb box = footing::skinned_bounds(skin, named.pose(rays.size()));
      const glm::vec3 way = random.direction() * glm::distance(box.min, box.max) * 2.0F;
      const footing::Ray ray{random.inside(box) - way, way};
      if (footing::raycast(skin, named.pose(rays.size()), ray)) rays.push_back(ray);
    }
    std::vector<float> ours(count);
    std::vector<float> theirs(count);
    const auto times = race({[&] {
                               for (std::size_t i = 0; i < count; ++i)
                                 ours[i] = footing::raycast(skin, named.pose(i), rays[i])
                                               .value_or(footing::RayHit{missed})
                                               .distance;
                             },
                             [&] {
                               for (std::size_t i = 0; i < count; ++i)
                                 theirs[i] = peer.pick(named.pose(i), rays[i]);
                             }},
                            5);
    double differ = 0;
    for (std::size_t i = 0; i < count; ++i) differ += std::abs(ours[i] - theirs[i]) > 1e-3F ? 1 : 0;
    require(differ <= 2, "the picks on " + named.name);
    const double micro = 1e6 / static_cast<double>(count);
    table.row(named.name, {static_cast<double>(mesh.indices.size()) / 3, times[0] * micro,
                           times[1] * micro, times[1] / times[0], differ,
                           crowd_click(named, skin, false), crowd_click(named, skin, true)});
  }
}

}  // namespace

void skin() {
  bounds();
  picks();
}

}  // namespace bench
