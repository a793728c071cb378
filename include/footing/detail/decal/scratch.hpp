// What a decal buffer keeps while it works on one decal.
#pragma once

#include "../bvh/bvh8.hpp"
#include "../geometry/box_search.hpp"
#include "corner.hpp"
#include "entry.hpp"

namespace footing::detail {

/// A face's corners as the light sees them: by corner, then x and y.
template <class E>
using Outline = Triple<std::array<E, 2>>;

/// The faces of one `TriangleRow` in the decal's space, in float.
///
///   | a.x[8] a.y[8] ... c.y[8] | nearest[8] | farthest[8] | bits |
///   |           192            |     32     |     32      |  8   |
struct OutlineRow {
  Outline<Row<float>> corners;
  Row<float> nearest, farthest;  ///< Bounds on the depth of the part that is in the box.
  // A bit for each face that
  std::uint8_t present;    ///< is in the box;
  std::uint8_t receiving;  ///< receives the light, and does not only stop it;
  std::uint8_t contested;  ///< another may hide some of;
  std::uint8_t involved;   ///< is contested, or overlaps another as the light sees them;
  std::uint8_t huge;       ///< has a coordinate beyond 64, where floats are too coarse to test.
};

/// What all the vertices of a face share. `E` is `double`, or an array for several faces.
template <class E>
struct FlatShade {
  Triple<E> normal;  ///< Of unit length, on the lit side.
  E opacity;
};

/// An affine function of x and y.
struct Affine2 {
  double by_x, by_y, offset;
};

/// All that hidden surface removal needs to know of one face.
struct PreparedFace {
  std::uint32_t position;  ///< In the list of triangles.
  bool starts_early;       ///< Whether some of it lies before the start of the box.
  bool meets_an_end;       ///< Whether some of it lies beyond either end.
  std::uint64_t rank;      ///< Of two faces in one plane, the lower is lit.
  Triple<Triple<double>> corners;
  Triple<Affine2> edges;  ///< Positive inside. The magnitudes of each one's slopes add up to 1.
  Affine2 depth;
  double depth_tolerance;  ///< Decides which faces count as lying in one plane.
  FlatShade<double> shade;
  double bias;  ///< How much deeper than it is the face counts, in `corners` and `depth`.
};

/// A convex part of the decal's square, in which it is not yet settled what the light meets.
struct Beam {
  /// It is halved if it has more than 8, and can then take five cuts.
  static constexpr std::size_t max_corners = 13;
  struct alignas(16) Corner {
    double x, y;
  };

  std::uint32_t size;
  std::uint32_t owner;   ///< The nearest face so far that covers all of it.
  bool has_new_owner;    ///< Whether the rivals have yet to be compared with the owner.
  std::uint32_t rivals;  ///< How many faces, at the start of a list, may be nearer somewhere.
  /// The four after the last repeat the first, so that whole registers of edges can be read.
  std::array<Corner, max_corners + 4> corners;
};

/// The most beams that wait at once. If it is ever too few, the decal is truncated.
inline constexpr std::size_t max_beams = 256;

/// With room for F faces, the arrays take 91 F bytes in float and 127 F in double, and a little
/// more:
///
///   array      elements      bytes each   holds
///   triangles  F / 8         352, 640     the faces, as they came and later in Morton order
///   outlines   F / 8         264          one for each row of those
///   nodes      F / 56        224          the `FaceTree`: F/64 + F/512 + ..., each rounded up
///   keys       F             4            what the faces are sorted by, and later a table of edges
///   order      F             4            their positions: sorted, and later the beams' rivals
///   bins       F / 2         4            the counts of the counting sort
///   prepared   64 to 2,048   232          a cache, by position
///   beams      256           288          a stack
template <Scalar T>
struct DecalScratch {
  MemoryResource* memory = nullptr;
  std::size_t max_faces = 0;  ///< F is some more, for triangles that have not been sifted yet.
  FixedStack<TriangleRow<T>> triangles{};
  FixedStack<OutlineRow> outlines{};
  FixedStack<BvhNode<float>> nodes{};
  FixedStack<std::uint32_t> keys{}, order{}, bins{};
  FixedStack<PreparedFace> prepared{};
  FixedStack<Beam> beams{};

  [[nodiscard]] std::size_t array_bytes() const noexcept {
    return triangles.bytes() + outlines.bytes() + nodes.bytes() + keys.bytes() + order.bytes() +
           bins.bytes() + prepared.bytes() + beams.bytes();
  }
};

}  // namespace footing::detail
