// A course in one variation: a kind of level, a scalar and a frame, behind one type.
#pragma once

#include "course.hpp"

#include <memory>

namespace scenario {

using Build = BasicBody<double>;
using State = BasicMover<double>;
using Obstacles = std::vector<BasicCapsule<double>>;

enum class Holder { buffer, surface, placed, posed, heightfield, world, pieces, large_world };

struct Variation {
  Holder holder = Holder::surface;
  bool in_double = false;
  bool shuffled = false;  ///< The triangles, and the corners of each.
  bool turned = false;    ///< By 37° about the up axis.
  bool z_up = false;
  Point offset{0};
};
using Variations = std::vector<Variation>;

/// Each change alone on a `Surface`; and every kind of level with none of them, and with all.
/// With FOOTING_TEST_EVERY_MIX in the environment, this and the next give every combination.
Variations every_variation();
/// Every kind of level once, with the changes shared out among them.
Variations each_holder();
/// Those in which each piece is a placement, and so can move.
Variations moving_worlds();

/// Arguments and answers are in the course's frame, and a triangle's id is its place in the
/// course's pieces, taken in order.
class Stage {
 public:
  virtual ~Stage() = default;

  /// Makes a new `Mover`. The stage keeps it, so that each call gets the bits of the last answer.
  virtual State put(const Point& feet) = 0;
  virtual State move(const Build& body, const Point& motion, const Obstacles& obstacles) = 0;

  /// Moves a piece from where the course has it, in one of `moving_worlds`.
  virtual void move_piece(std::size_t piece, const glm::dmat4& transform) = 0;
  virtual void remove_piece(std::size_t piece) = 0;
  /// The placement that holds a piece; the default outside a world.
  [[nodiscard]] virtual PlacementId placement_of(std::size_t piece) const = 0;
};

/// Those of `variations` that can hold the course. Where the library is not optimised, as under a
/// sanitizer, it gives an eighth of them, and the course decides which.
Variations suited_to(const Course& course, Variations variations);

std::unique_ptr<Stage> make_stage(const Course& course, const Variation& variation);

std::string name_of(const Variation& variation);

}  // namespace scenario
