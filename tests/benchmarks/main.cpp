// Measures footing beside its peers, compares their answers, and prints Markdown tables.
#include <algorithm>
#include <cstdio>
#include <exception>

#include "embree.hpp"
#include "harness.hpp"
#include "support/data.hpp"

namespace {

#if defined(FOOTING_BENCHMARK_JOLT)
#define WITH_JOLT(topic) topic
#else
#define WITH_JOLT(topic) skip_jolt
void skip_jolt() {
  std::printf("\nSkipping Jolt: tests/benchmarks/run.sh gets it, and sets FOOTING_JOLT.\n");
}
#endif

void all_shapes() {
  WITH_JOLT(bench::shapes)();
  bench::slowest_shapes();
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::pair<std::string, void (*)()>> topics{
      {"ground", bench::ground},
      {"units", bench::units},
      {"slowest", bench::slowest},
      {"heightfields", bench::heightfields},
      {"worlds", bench::worlds},
      {"skin", bench::skin},
      {"rays", bench::rays},
      {"decals", bench::decals},
      {"merge", bench::merge},
      {"frame", WITH_JOLT(bench::frame)},
      {"scale", bench::scale},
      {"shapes", all_shapes},
      {"movers", WITH_JOLT(bench::movers)}};
  const std::vector<std::string> wanted(argv + 1, argv + argc);
  for (const std::string& name : wanted) {
    if (std::ranges::any_of(topics, [&](const auto& topic) { return topic.first == name; }))
      continue;
    std::fprintf(stderr, "usage: benchmark [topic...], where the topics are:");
    for (const auto& topic : topics) std::fprintf(stderr, " %s", topic.first.c_str());
    std::fprintf(stderr, "\n");
    return 2;
  }
  std::printf("SIMD: %s. Embree %s.\n", footing::instruction_set(), RTC_VERSION_STRING);
  if (!support::has_data())
    std::printf("Skipping the real levels and characters: set FOOTING_DATA to their folder.\n");
  try {
    for (const auto& [name, run] : topics) {
      if (wanted.empty() || std::ranges::count(wanted, name) > 0) run();
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return bench::all_agreed() ? 0 : 1;
}
