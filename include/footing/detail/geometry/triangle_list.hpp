// Triangles that are gathered one by one, to be read a register at a time.
#pragma once

#include "../simd/lane_geometry.hpp"

namespace footing::detail {

template <Scalar T>
struct ListedTriangle {
  BasicTriangle<T> triangle;
  std::uint32_t id;
  std::uint32_t piece;  ///< The slot of its placement in a world, or zero. It may have flags.
};

/// Eight of them, as a structure of arrays.
///
///   | a.x[8] a.y[8] ... c.z[8] | ids[8] | pieces[8] |
///   |  288, or 576 in double   |   32   |    32     |
template <Scalar T>
struct TriangleRow {
  std::array<Row<T>, 9> coordinates;
  Row<std::uint32_t> ids, pieces;
};

/// The corners of a register of a row's triangles, from `lane` on.
template <Scalar T>
FOOTING_INLINE Triple<Triple<Lanes<T>>> load_corners(const TriangleRow<T>& row,
                                                     std::size_t lane) noexcept {
  return each_axis([&](std::size_t c) FOOTING_LAMBDA {
    return each_axis([&](std::size_t a) FOOTING_LAMBDA {
      return Lanes<T>::load(&row.coordinates[3 * c + a][lane]);
    });
  });
}

/// Triangles in borrowed rows. Each is named by its position.
template <Scalar T>
struct TriangleList {
  TriangleRow<T>* rows;
  std::size_t size = 0;

  FOOTING_INLINE void set(std::size_t position, const ListedTriangle<T>& listed) const noexcept {
    TriangleRow<T>& row = rows[position / row_size];
    const std::size_t lane = position % row_size;
    const auto set_corner = [&](std::size_t first, const Vec3<T>& p) FOOTING_LAMBDA {
      row.coordinates[first][lane] = p.x;
      row.coordinates[first + 1][lane] = p.y;
      row.coordinates[first + 2][lane] = p.z;
    };
    set_corner(0, listed.triangle.a);
    set_corner(3, listed.triangle.b);
    set_corner(6, listed.triangle.c);
    row.ids[lane] = listed.id;
    row.pieces[lane] = listed.piece;
  }

  FOOTING_INLINE ListedTriangle<T> operator[](std::size_t position) const noexcept {
    const TriangleRow<T>& row = rows[position / row_size];
    const std::size_t lane = position % row_size;
    const auto corner = [&](std::size_t first) FOOTING_LAMBDA {
      return Vec3<T>(row.coordinates[first][lane], row.coordinates[first + 1][lane],
                     row.coordinates[first + 2][lane]);
    };
    return {{corner(0), corner(3), corner(6)}, row.ids[lane], row.pieces[lane]};
  }

  FOOTING_INLINE void add(const ListedTriangle<T>& listed) noexcept { set(size++, listed); }

  /// Puts triangles with no area after the last, so that whole registers of doubles can be read.
  /// That may take one row more.
  FOOTING_INLINE void pad() const noexcept {
    constexpr std::size_t last = Lanes<double>::width - 1;
    const std::size_t lane = size % row_size;
    FOOTING_UNROLL
    for (std::size_t i = 0; i != last; ++i) {
      for (Row<T>& row : rows[size / row_size].coordinates) row[min_of(lane + i, lane | last)] = 0;
    }
  }

  [[nodiscard]] std::size_t row_count() const noexcept { return (size + row_size - 1) / row_size; }
};

}  // namespace footing::detail
