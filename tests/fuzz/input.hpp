// Turns a fuzzer's bytes into geometry that is full of coincidences, extremes and bad numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <span>
#include <vector>

#include <footing/footing.hpp>

#define REQUIRE(...) fuzz::require(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

namespace fuzz {

using namespace footing;

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "Does not hold: %s\n", what);
  std::abort();
}

/// Whether a call succeeded. If not, its message must be whole.
template <class V>
bool worked(const Result<V>& result) {
  if (!result)
    REQUIRE(result.error().message().find("{index}") == std::string::npos &&
            result.error().message().size() > 9);
  return result.has_value();
}

template <class T>
bool is_finite(const Vec3<T>& p) {
  return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z);
}

/// Whether two hits, or misses, are at one place on triangles that face one way.
template <class A, class B>
bool same_place(const std::optional<A>& a, const std::optional<B>& b) {
  if (!a || !b) return !a && !b;
  return is_finite(a->point) && is_finite(a->normal) && a->point == b->point &&
         a->normal == b->normal && a->tag == b->tag;
}

template <class Hit>
bool same_hit(const std::optional<Hit>& a, const std::optional<Hit>& b) {
  return same_place(a, b) &&
         (!a || (a->triangle == b->triangle && a->barycentric == b->barycentric));
}

/// After the last byte come zeros.
template <class T>
class Input {
 public:
  explicit Input(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  [[nodiscard]] bool more() const { return at_ < bytes_.size(); }
  std::uint8_t byte() { return more() ? bytes_[at_++] : 0; }
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(byte() % count); }
  bool flag() { return byte() % 2 != 0; }
  bool rarely() { return byte() >= 248; }

  T number() {
    using Limits = std::numeric_limits<T>;
    const int kind = byte();
    if (kind < 160) return last_ = static_cast<T>((kind + 8) % 16 - 8);
    if (kind < 208) return last_ = static_cast<T>(static_cast<std::int8_t>(byte())) / 13;
    if (kind < 224)
      return last_ = std::nextafter(last_, kind % 2 == 0 ? Limits::max() : Limits::lowest());
    if (kind < 248)
      return last_ = std::ldexp(last_, static_cast<std::int8_t>(byte()) / (kind < 244 ? 4 : 1));
    const std::array odd{
        Limits::quiet_NaN(), Limits::infinity(), Limits::max(), Limits::denorm_min(),
        Limits::min(),       T{1e12F},           T{1e5F},       T{0}};
    return odd[static_cast<std::size_t>(kind - 248)] * (flag() ? T{-1} : T{1});
  }

  /// A new point, an earlier one, or one between or beside earlier ones.
  Vec3<T> point() {
    const std::uint32_t kind = points_.empty() ? 0 : below(6);
    Vec3<T> p = kind < 2 || kind == 5 ? Vec3<T>{number(), number(), number()} : Vec3<T>(0);
    if (kind >= 2) p += points_[below(points_.size())];
    if (kind == 4) p = (p + points_[below(points_.size())]) / T{2};
    points_.push_back(p);
    return p;
  }

  /// Makes later points likely to lie on a triangle.
  void remember(const BasicTriangle<T>& t) { points_ = {t.a, t.b, t.c, (t.a + t.b + t.c) / T{3}}; }

  std::vector<Vec3<T>> points(std::size_t most) {
    std::vector<Vec3<T>> all(below(most + 1));
    for (Vec3<T>& p : all) p = point();
    return all;
  }

  /// Some triangles, and maybe many moved copies of them, which fill cells and trees.
  std::vector<BasicTriangle<T>> triangles(std::size_t most, std::size_t most_copies) {
    std::vector<BasicTriangle<T>> all(below(most + 1));
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = i > 0 && flag() ? BasicTriangle<T>{all[i - 1].c, all[i - 1].b, point()}
                               : BasicTriangle<T>{point(), point(), point()};
    const std::size_t period = all.size();
    if (period == 0 || below(4) != 3) return all;
    const BasicTriangle<T> step{point() / T{64}, point() / T{64}, point() / T{64}};
    const bool rigid = flag();
    for (std::size_t copies = byte() * most_copies / 255; copies > 0; --copies) {
      const BasicTriangle<T> t = all[all.size() - period];
      all.push_back(
          {t.a + step.a, t.b + (rigid ? step.a : step.b), t.c + (rigid ? step.a : step.c)});
    }
    return all;
  }

  std::vector<std::uint32_t> tags(std::size_t count) {
    std::vector<std::uint32_t> all(flag() ? count : 0);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = i < 12 ? below(4) : all[i - 11];
    return all;
  }
  std::uint32_t mask() { return below(4) == 3 ? below(4) : all_tags; }
  T limit() { return flag() ? number() : unlimited_v<T>; }
  Up up() { return flag() ? Up::z : Up::y; }

  BasicProbe<T> probe() {
    return {limit(), limit(), mask(), below(4) == 3 ? number() : 0,
            below(4) == 3 ? number() : unlimited_v<T>};
  }
  BasicRay<T> ray() {
    const Vec3<T> origin = point();
    return {origin, point() - origin, limit()};
  }

  /// A move, a turn about y with that, or anything.
  Mat4<T> transform() {
    Mat4<T> m(1);
    const std::uint32_t kind = below(4);
    if (kind > 0) m[3] = {point(), 1};
    if (kind == 2) {
      const T angle = byte();
      m[0] = {std::cos(angle), 0, -std::sin(angle), 0};
      m[2] = {std::sin(angle), 0, std::cos(angle), 0};
    }
    for (int c = 0; c < 3 && kind == 3; ++c) m[c] = {number(), number(), number(), 0};
    return m;
  }

 private:
  std::span<const std::uint8_t> bytes_;
  std::size_t at_ = 0;
  T last_ = 1;
  std::vector<Vec3<T>> points_;
};

template <class Run>
int in_either_scalar(const std::uint8_t* data, std::size_t size, Run run) {
  if (size > 0)
    data[0] % 4 == 3 ? run(Input<double>({data + 1, size - 1}))
                     : run(Input<float>({data + 1, size - 1}));
  return 0;
}

}  // namespace fuzz
