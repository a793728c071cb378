// Timing, tables and the inputs that the benchmarks share.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <footing/footing.hpp>

#include "load/character.hpp"
#include "support/random.hpp"

namespace bench {

/// The seconds that each job takes. They run in turn, several times, and each keeps its best.
std::vector<double> race(const std::vector<std::function<void()>>& jobs, int rounds = 7);

/// Prints Markdown.
class Table {
 public:
  struct Column {
    std::string title;
    int decimals = 1;
    bool mean = false;  ///< Whether the last row gives its geometric mean.
  };

  Table(const std::string& title, const std::string& first, std::vector<Column> columns);
  ~Table();
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  void row(const std::string& name, const std::vector<double>& values);

 private:
  std::vector<Column> columns_;
  std::vector<double> log_sums_;
  int rows_ = 0;
};

/// Makes the benchmark exit with a failure if answers that must agree do not.
void require(bool holds, const std::string& what);
bool all_agreed();

struct NamedLevel {
  std::string name;
  std::vector<footing::Triangle> triangles;
  footing::Aabb box;
};

/// The shared levels, if they are there, and a generated one of 500,000 triangles.
const std::vector<NamedLevel>& levels();

/// For ground queries a peer gets only these, so that it answers the same question from a smaller
/// tree.
std::vector<footing::Triangle> facing_up(const NamedLevel& level);

/// Points on the triangles that face up, evenly by area, in no order.
std::vector<glm::vec3> standing_points(const NamedLevel& level, std::size_t count);

struct NamedCharacter {
  std::string name;
  demo::Character character;
  std::vector<demo::Frame>
      frames;  ///< From all its clips, in no order; bent at random if it has none.
  std::vector<glm::mat4> places;  ///< A turn about y and a move for each.

  [[nodiscard]] footing::Pose pose(std::size_t i) const {
    return {.palette = frames[i].palette, .to_world = places[i]};
  }
};

const std::vector<NamedCharacter>& characters();

void ground();
void units();
void slowest();
void heightfields();
void worlds();
void skin();
void rays();
void merge();
void decals();
void frame();
void scale();

}  // namespace bench
