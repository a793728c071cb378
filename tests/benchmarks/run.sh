#!/usr/bin/env bash
# Sets up, builds and runs the benchmark: run.sh [--default-flags] [--embree4] [TOPIC...]
# With --debug-game, times a game's Debug build in each form of the library instead.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
source "$root/cmake/packages.sh"
preset=benchmark-native
program=benchmark
topics=()
for word in "$@"; do
  case $word in
    --default-flags) preset=benchmark ;;
    --debug-game) preset=benchmark program=benchmark_debug_game ;;
    --embree4) program=benchmark_embree4 ;;
    *) topics+=("$word") ;;
  esac
done
need_packages "${benchmark_packages[@]}"
if [[ $program == benchmark && ${topics[*]:-shapes} =~ shapes|movers|frame ]]; then
  build_options=(-DFOOTING_JOLT="$(need_conda jolt jolt-physics=5.5.0)")
fi
[[ $program != benchmark_embree4 ]] || build_options=(-DFOOTING_EMBREE4="$(need_conda embree 'embree>=4')")
(cd "$root" && build "$preset" "$program")
exec "$root/build/$preset/bin/$program" "${topics[@]}"
