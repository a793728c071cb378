#include "support/test.hpp"

#include <footing/detail/exact/exact_sum.hpp>

#include "support/rational.hpp"

TEMPLATE_TEST_CASE("covers and plane_height agree with exact arithmetic at every scale", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(2);
  int covered = 0;
  const double tiniest = std::is_same_v<T, float> ? 1e-30 : 1e-250;
  for (const auto& [size, center] :
       {std::pair(1.0, 0.0), {1e-3, 0.0}, {10.0, 1e5}, {1e11, 0.0}, {tiniest, 0.0}}) {
    for (const auto& t : jumble<T>(random, 600, size, V(static_cast<T>(center)))) {
      for (const V& p : {random.on_border(t), random.on_border(t), random.inside(t)}) {
        const auto exact = exact_line_hit(t, V(p.x, 0, p.z), V(0, 1, 0));
        REQUIRE(covers(t, p) == exact.has_value());
        if (!exact) continue;
        ++covered;
        const T height = must(plane_height(t, p));
        const T low = std::min({t.a.y, t.b.y, t.c.y});
        const T high = std::max({t.a.y, t.b.y, t.c.y});
        const T largest = std::max(-low, high);
        const double allowed = 4.0 * (std::nextafter(largest, infinite<T>) - largest) +
                               (std::is_same_v<T, float> ? 1e-5 : 1e-13) * (high - low);
        REQUIRE(std::abs(Q(exact->distance - double{height}).get_d()) <= allowed);
        REQUIRE((height >= low && height <= high));
      }
    }
  }
  CHECK(covered > 2000);
}

TEST_CASE("an exact sum survives any spread of exponents") {
  Random random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    detail::ExactSum<3, 7> sum;
    Q expected = 0;
    const auto factor = [&] {
      return std::ldexp(random.between<double>(-1, 1),
                        static_cast<int>(random.below(trial % 2 == 0 ? 2090 : 4)) - 1070);
    };
    for (int term = 0; term < 4; ++term) {
      const std::array<double, 3> f{factor(), factor(), factor()};
      sum.add(f);
      if (term < 3 && !random.one_in(4)) {
        sum.add({f[2], -f[0], f[1]});
      } else {
        expected += Q(f[0]) * f[1] * f[2];
      }
    }
    const auto [fraction, exponent] = sum.value();
    const Q found = exponent >= 0 ? Q(Q(fraction) << static_cast<unsigned>(exponent))
                                  : Q(Q(fraction) >> static_cast<unsigned>(-exponent));
    REQUIRE(static_cast<bool>(abs(found - expected) <= abs(expected) * 0x1p-51));
  }
}
