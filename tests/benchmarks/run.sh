#!/usr/bin/env bash
# Sets up, builds and runs the benchmark: run.sh [--default-flags] [TOPIC...]
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
source "$root/cmake/packages.sh"
preset=benchmark-native
if [[ ${1:-} == --default-flags ]]; then
  preset=benchmark
  shift
fi
need_packages "${benchmark_packages[@]}"
(cd "$root" && build "$preset" benchmark)
exec "$root/build/$preset/bin/benchmark" "$@"
