// The times of single calls, for the tables that give the slowest beside the median.
#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <vector>

namespace bench {

/// The microseconds of each of some calls. Each keeps its best of several passes over all of them,
/// which leaves out interrupts. The time to read the clock is taken off.
template <std::invocable<std::size_t> Call>
std::vector<double> time_each(std::size_t count, Call call) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> best(count + 1, 1e300);
  for (int pass = 0; pass < 5; ++pass) {
    for (std::size_t i = 0; i <= count; ++i) {
      const auto start = Clock::now();
      const volatile bool found = i < count && call(i) != 0;
      static_cast<void>(found);
      best[i] = std::min(best[i],
                         std::chrono::duration<double, std::micro>(Clock::now() - start).count());
    }
  }
  const double clock = best.back();
  best.pop_back();
  for (double& time : best) time -= clock;
  return best;
}

inline double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace bench
