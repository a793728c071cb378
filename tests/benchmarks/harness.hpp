// Timing, tables and the inputs that the benchmarks share.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <utility>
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
  /// Adds a second row of means, which leaves out the row of this name.
  void also_mean_without(const std::string& name) { outlier_ = name; }

 private:
  /// Of each column, over the rows but those named `left_out`.
  void print_means(const std::string& title, const std::string& left_out) const;

  std::vector<Column> columns_;
  std::vector<std::pair<std::string, std::vector<double>>> rows_;
  std::string outlier_;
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

/// Poses of one character. They have no morph weights, as the peer has no morphs.
struct Poses {
  std::vector<demo::Frame> frames;
  std::vector<glm::mat4> places;  ///< A turn about y and a move for each.

  [[nodiscard]] footing::Pose pose(std::size_t i) const {
    return {.palette = frames[i].palette, .to_world = places[i]};
  }
};

/// Its own poses come from all its clips, in no order; or are bent at random if it has none.
struct NamedCharacter : Poses {
  std::string name;
  demo::Character character;
  Poses earlier;  ///< Each of its own a sixtieth of a second before, as it plays and turns.
};

/// Clip after clip at 60 frames a second, while the character turns a quarter of a circle a second.
/// With no clips, it gets ten in which every node swings. They come in runs of 256 frames, whose
/// palettes stay in the cache as those that a game has just made would.
std::vector<Poses> clips_in_motion(const demo::Character& character);

const std::vector<NamedCharacter>& characters();

void ground();
void units();
void slowest();
void heightfields();
void worlds();
void skin();
void rays();
void shapes();
void slowest_shapes();
void movers();
void merge();
void decals();
void frame();
void scale();

}  // namespace bench
