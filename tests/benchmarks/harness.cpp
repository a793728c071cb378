#include "harness.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include <glm/gtc/quaternion.hpp>

#include "load/level.hpp"
#include "support/data.hpp"

namespace bench {
namespace {

bool agreed = true;

std::string short_name(const std::filesystem::path& file) {
  const std::filesystem::path folder = file.parent_path();
  return (folder.has_parent_path() ? folder.filename() : file.stem()).string();
}

demo::Frame random_frame(const demo::Character& character, support::Random& random) {
  if (character.animations.empty()) {
    demo::Character bent = character;
    for (footing::NodePose& node : bent.rest) node.rotation *= glm::quat(random.point(0.25));
    return demo::sample(bent, nullptr, 0);
  }
  const demo::Animation& animation =
      character.animations[random.below(character.animations.size())];
  return demo::sample(character, &animation, random.between(0, animation.duration));
}

/// Under compare.sh, wakes the other program through one pipe and sleeps on another.
void take_turns() {
  if (std::getenv("FOOTING_TAKE_TURNS") == nullptr) return;
  constexpr int from_other = 3;
  constexpr int to_other = 4;
  char turn = '.';
  if (write(to_other, &turn, 1) == 1) std::ignore = read(from_other, &turn, 1);
}

}  // namespace

std::vector<double> race(const std::vector<std::function<void()>>& jobs, int rounds) {
  std::vector<double> best(jobs.size(), 1e300);
  for (int round = 0; round < rounds; ++round) {
    take_turns();
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const auto start = std::chrono::steady_clock::now();
      jobs[i]();
      best[i] = std::min(
          best[i], std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  }
  return best;
}

Table::Table(const std::string& title, const std::string& first, std::vector<Column> columns)
    : columns_(std::move(columns)), log_sums_(columns_.size()) {
  std::printf("\n### %s\n\n| %s |", title.c_str(), first.c_str());
  for (const Column& column : columns_) std::printf(" %s |", column.title.c_str());
  std::printf("\n| --- |");
  for (std::size_t i = 0; i < columns_.size(); ++i) std::printf(" ---: |");
  std::printf("\n");
}

void Table::row(const std::string& name, const std::vector<double>& values) {
  std::printf("| %s |", name.c_str());
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    std::printf(" %.*f |", columns_[i].decimals, values[i]);
    if (columns_[i].mean) log_sums_[i] += std::log(values[i]);
  }
  std::printf("\n");
  std::fflush(stdout);
  ++rows_;
}

Table::~Table() {
  if (rows_ < 2 || std::ranges::none_of(columns_, &Column::mean)) return;
  std::printf("| **Geometric mean** |");
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].mean)
      std::printf(" **%.*f**", columns_[i].decimals, std::exp(log_sums_[i] / rows_));
    std::printf(" |");
  }
  std::printf("\n");
}

void require(bool holds, const std::string& what) {
  if (!holds) std::fprintf(stderr, "ANSWERS DIFFER: %s\n", what.c_str());
  agreed = agreed && holds;
}

bool all_agreed() { return agreed; }

const std::vector<NamedLevel>& levels() {
  static const std::vector<NamedLevel> all = [] {
    std::vector<NamedLevel> loaded;
    for (const char* file : support::level_files) {
      if (support::has_data())
        loaded.push_back(
            {short_name(file), demo::load_level(support::data_folder() / file).triangles, {}});
    }
    support::Random random(1);
    loaded.push_back({"generated_500k", support::terrain(500, random), {}});
    for (NamedLevel& level : loaded) {
      for (const footing::Triangle& triangle : level.triangles)
        level.box = footing::enclose(level.box, footing::bounds(triangle));
    }
    return loaded;
  }();
  return all;
}

std::vector<footing::Triangle> facing_up(const NamedLevel& level) {
  std::vector<footing::Triangle> up;
  std::ranges::copy_if(level.triangles, std::back_inserter(up), [](const footing::Triangle& t) {
    return glm::cross(glm::dvec3(t.b) - glm::dvec3(t.a), glm::dvec3(t.c) - glm::dvec3(t.a)).y > 0;
  });
  return up;
}

std::vector<glm::vec3> standing_points(const NamedLevel& level, std::size_t count) {
  std::vector<double> sums;
  double sum = 0;
  for (const auto& [a, b, c] : level.triangles)
    sums.push_back(sum += std::max(glm::cross(b - a, c - a).y, 0.0F));
  support::Random random(2);
  std::vector<glm::vec3> points(count);
  for (glm::vec3& point : points) {
    point = random.inside(level.triangles[static_cast<std::size_t>(
        std::ranges::lower_bound(sums, random.between<double>(0, sum)) - sums.begin())]);
  }
  return points;
}

const std::vector<NamedCharacter>& characters() {
  static const std::vector<NamedCharacter> all = [] {
    std::vector<NamedCharacter> loaded;
    for (const char* file : support::character_files) {
      if (!support::has_data()) break;
      NamedCharacter named{
          short_name(file), demo::load_character(support::data_folder() / file), {}, {}};
      support::Random random(3);
      for (int i = 0; i < 256; ++i) {
        named.frames.push_back(random_frame(named.character, random));
        const glm::mat4 move = glm::translate(glm::mat4(1), random.point(100));
        named.places.push_back(glm::rotate(move, random.between(0, 6.3), glm::vec3(0, 1, 0)));
      }
      loaded.push_back(std::move(named));
    }
    return loaded;
  }();
  return all;
}

}  // namespace bench
