#!/usr/bin/env bash
# Sets up, builds and runs the tests: run.sh [PRESET], where the preset is default, native or sanitize.
set -euo pipefail
[[ ! -d ${FOOTING_DATA:-} ]] || FOOTING_DATA=$(cd "$FOOTING_DATA" && pwd)
cd "$(dirname "$0")/.."
source cmake/packages.sh
preset=${1:-default}
[[ $preset != sanitize ]] || test_packages+=(clang libclang-rt-dev)
need_packages "${test_packages[@]}"
build "$preset" all
ctest --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)"
