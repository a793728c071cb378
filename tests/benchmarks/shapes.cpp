// Casts and contacts on a Surface beside Jolt.
#include <algorithm>
#include <array>

#include "bodies.hpp"
#include "jolt.hpp"

namespace bench {
namespace {

constexpr std::size_t body_count = 1 << 14;

using Answers = std::function<void(std::span<float>)>;

/// Adds the two times, their ratio, the share that touch, and the answers that differ. Jolt's time
/// is that of the quickest of its ways, and its answers are those of the last.
template <std::invocable<std::size_t> Ours>
void add_race(Table& table, const std::string& name, std::size_t count, Ours ours,
              const std::vector<Answers>& theirs) {
  std::vector<float> own(count);
  std::vector<float> other(count);
  std::vector<std::function<void()>> jobs{[&] {
    for (std::size_t i = 0; i < count; ++i) own[i] = ours(i);
  }};
  for (const Answers& way : theirs) jobs.emplace_back([&] { way(other); });
  auto times = race(jobs);
  times[1] = *std::min_element(times.begin() + 1, times.end());
  // Jolt rounds vertices to 21 bits, and stops its iterations at 1e-4.
  const auto size = static_cast<double>(count);
  double touching = 0;
  double differ = 0;
  for (std::size_t i = 0; i < count; ++i) {
    touching += own[i] != no_contact ? 1 : 0;
    differ += std::abs(own[i] - other[i]) > 0.01F ? 1 : 0;
  }
  require(differ < size / 200, "shapes on " + name);
  table.row(name, {times[0] * 1e9 / size, times[1] * 1e9 / size, times[1] / times[0],
                   100 * touching / size, differ});
}

struct Course {
  std::string name;
  footing::Surface surface;
  std::unique_ptr<JoltMesh> mesh;
  Bodies bodies;
};

Table table_of(const std::string& title) {
  return {title,
          "Level",
          {{"footing, ns", 0},
           {"Jolt, ns", 0},
           {"×", 1, true},
           {"Touch, %", 0},
           {"Answers that differ", 0}}};
}

/// The shape's lowest point is that of the body.
void casts(const std::vector<Course>& courses, const std::string& title, float half_axis) {
  Table table = table_of(title);
  for (const Course& course : courses) {
    std::vector<glm::vec3> centers = course.bodies.centers;
    for (glm::vec3& center : centers) center.y -= body_half_axis - half_axis;
    const std::vector<glm::vec3>& motions = course.bodies.motions;
    const auto by_jolt = [&](bool shrunken) -> Answers {
      return [&, shrunken](std::span<float> out) {
        course.mesh->cast({body_radius, half_axis}, shrunken, centers, motions, out);
      };
    };
    add_race(table, course.name, centers.size(),
             [&](std::size_t i) {
               const auto hit =
                   capsule_cast(course.surface, body_at(centers[i], half_axis), motions[i], 1);
               return hit ? hit->distance : no_contact;
             },
             {by_jolt(false), by_jolt(true)});
  }
}

/// Once the axis meets a triangle, Jolt may leave through a seam, so depths count up to the radius.
void contacts(const std::vector<Course>& courses) {
  Table table = table_of("Capsule contacts");
  for (const Course& course : courses) {
    const std::vector<glm::vec3> centers = course.bodies.ends();
    std::array<footing::Contact, 16> found;
    add_race(table, course.name, centers.size(),
             [&](std::size_t i) {
               const footing::Filled filled = contacts(course.surface, body_at(centers[i]), found);
               return filled.count > 0 ? std::min(found[0].depth, body_radius) : no_contact;
             },
             {[&](std::span<float> out) {
               course.mesh->collide({body_radius, body_half_axis}, centers, out);
               for (float& depth : out) depth = std::min(depth, body_radius);
             }});
  }
}

}  // namespace

void shapes() {
  std::vector<Course> courses;
  for (const NamedLevel& level : levels()) {
    const footing::Surface surface = footing::build_surface(level.triangles).value();
    courses.push_back({level.name, surface, std::make_unique<JoltMesh>(level.triangles),
                       Bodies(surface, standing_points(level, 8 * body_count), body_count)});
  }
  casts(courses, "Capsule casts", body_half_axis);
  casts(courses, "Sphere casts", 0);
  contacts(courses);
}

}  // namespace bench
