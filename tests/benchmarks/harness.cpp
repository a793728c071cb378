#include "harness.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>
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

constexpr std::size_t poses_at_once = 256;
constexpr float frame_time = 1.0F / 60;
constexpr float turn_a_frame = std::numbers::pi_v<float> / 2 * frame_time;
// A character with no clips swings each node about each axis, this far and once in two seconds.
constexpr float swing = 0.25F;
constexpr float swing_phase_a_frame = std::numbers::pi_v<float> * frame_time;

/// Each node is bent from rest by the Euler angles that `bend_of(node)` gives.
template <std::invocable<std::size_t> BendOf>
demo::Frame bent_frame(demo::Character& character, BendOf bend_of) {
  const std::vector<footing::NodePose> rest = character.rest;
  for (std::size_t node = 0; node < rest.size(); ++node)
    character.rest[node].rotation *= glm::quat(bend_of(node));
  demo::Frame frame = demo::sample(character, nullptr, 0);
  character.rest = rest;
  return frame;
}

/// Adds a pose at random, and the one before it. Clips loop.
void add_random_pose(NamedCharacter& named, support::Random& random) {
  demo::Character& character = named.character;
  if (character.animations.empty()) {
    std::vector<glm::vec3> bends(character.rest.size());
    for (glm::vec3& bend : bends) bend = random.point(swing);
    named.frames.push_back(bent_frame(character, [&](std::size_t node) { return bends[node]; }));
    named.earlier.frames.push_back(bent_frame(character, [&](std::size_t node) {
      return swing * glm::sin(glm::asin(bends[node] / swing) - swing_phase_a_frame);
    }));
  } else {
    const demo::Animation& clip = character.animations[random.below(character.animations.size())];
    const float time = random.between(0, clip.duration);
    named.frames.push_back(demo::sample(character, &clip, time));
    named.earlier.frames.push_back(demo::sample(
        character, &clip, time - frame_time + (time < frame_time ? clip.duration : 0)));
  }
  const glm::mat4 move = glm::translate(glm::mat4(1), random.point(100));
  const float heading = random.between(0, 6.3);
  named.places.push_back(glm::rotate(move, heading, {0, 1, 0}));
  named.earlier.places.push_back(glm::rotate(move, heading - turn_a_frame, {0, 1, 0}));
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
    : columns_(std::move(columns)) {
  std::printf("\n### %s\n\n| %s |", title.c_str(), first.c_str());
  for (const Column& column : columns_) std::printf(" %s |", column.title.c_str());
  std::printf("\n| --- |");
  for (std::size_t i = 0; i < columns_.size(); ++i) std::printf(" ---: |");
  std::printf("\n");
}

void Table::row(const std::string& name, const std::vector<double>& values) {
  std::printf("| %s |", name.c_str());
  for (std::size_t i = 0; i < columns_.size(); ++i)
    std::printf(" %.*f |", columns_[i].decimals, values[i]);
  std::printf("\n");
  std::fflush(stdout);
  rows_.emplace_back(name, values);
}

void Table::print_means(const std::string& title, const std::string& left_out) const {
  std::printf("| **%s** |", title.c_str());
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    double log_sum = 0;
    int count = 0;
    for (const auto& [name, values] : rows_) {
      if (!columns_[i].mean || name == left_out) continue;
      log_sum += std::log(values[i]);
      ++count;
    }
    if (count > 0) std::printf(" **%.*f**", columns_[i].decimals, std::exp(log_sum / count));
    std::printf(" |");
  }
  std::printf("\n");
}

Table::~Table() {
  if (rows_.size() < 2 || std::ranges::none_of(columns_, &Column::mean)) return;
  print_means("Geometric mean", "");
  if (!outlier_.empty()) print_means("Without " + outlier_, outlier_);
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

std::vector<Poses> clips_in_motion(const demo::Character& character) {
  std::vector<Poses> runs;
  support::Random random(4);
  glm::mat4 place = glm::translate(glm::mat4(1), random.point(100));
  const auto add = [&](demo::Frame frame) {
    if (runs.empty() || runs.back().frames.size() == poses_at_once) runs.emplace_back();
    runs.back().frames.push_back(std::move(frame));
    runs.back().places.push_back(place = glm::rotate(place, turn_a_frame, {0, 1, 0}));
  };
  // Until the last run is full, the clips start again.
  const auto wants_more = [&] { return runs.back().frames.size() < poses_at_once; };
  const std::size_t count = character.animations.empty() ? 10 : character.animations.size();
  demo::Character bent = character;
  for (std::size_t k = 0; k < count || wants_more(); ++k) {
    const demo::Animation* clip =
        character.animations.empty() ? nullptr : &character.animations[k % count];
    std::vector<glm::vec3> phases(character.rest.size());
    for (glm::vec3& phase : phases) phase = random.point(std::numbers::pi);
    const auto last = static_cast<int>((clip != nullptr ? clip->duration : 2) / frame_time);
    for (int i = 0; i <= last && (k < count || wants_more()); ++i) {
      const auto frame = static_cast<float>(i);
      const auto bend_of = [&](std::size_t node) {
        return swing * glm::sin(phases[node] + frame * swing_phase_a_frame);
      };
      add(clip != nullptr ? demo::sample(character, clip, frame * frame_time)
                          : bent_frame(bent, bend_of));
    }
  }
  return runs;
}

const std::vector<NamedCharacter>& characters() {
  static const std::vector<NamedCharacter> all = [] {
    std::vector<NamedCharacter> loaded;
    for (const char* file : support::character_files) {
      if (!support::has_data()) break;
      NamedCharacter named{
          {}, short_name(file), demo::load_character(support::data_folder() / file), {}};
      support::Random random(3);
      for (std::size_t i = 0; i < poses_at_once; ++i) add_random_pose(named, random);
      loaded.push_back(std::move(named));
    }
    return loaded;
  }();
  return all;
}

}  // namespace bench
