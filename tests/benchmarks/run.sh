#!/usr/bin/env bash
# Sets up, builds and runs the benchmark: run.sh [--default-flags] [--embree4] [TOPIC...]
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
source "$root/cmake/packages.sh"
preset=benchmark-native
program=benchmark
topics=()
for word in "$@"; do
  case $word in
    --default-flags) preset=benchmark ;;
    --embree4) program=benchmark_embree4 ;;
    *) topics+=("$word") ;;
  esac
done
need_packages "${benchmark_packages[@]}"
[[ $program == benchmark ]] || build_options=(-DFOOTING_EMBREE4="$(need_conda embree 'embree>=4')")
(cd "$root" && build "$preset" "$program")
exec "$root/build/$preset/bin/$program" "${topics[@]}"
