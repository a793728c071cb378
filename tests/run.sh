#!/usr/bin/env bash
# Sets up, builds and runs the tests: run.sh [PRESET], where the preset is one of
#   quick      lightly optimised, so that it builds soon. This is what runs if none is named.
#   default    with the flags that games get
#   native     header-only, for this machine's instruction set
#   sanitize   the same under ASan and UBSan
set -euo pipefail
[[ ! -d ${FOOTING_DATA:-} ]] || FOOTING_DATA=$(cd "$FOOTING_DATA" && pwd)
cd "$(dirname "$0")/.."
source cmake/packages.sh
preset=${1:-quick}
[[ $preset != sanitize ]] || test_packages+=(clang libclang-rt-dev)
need_packages "${test_packages[@]}"
build "$preset" all
ctest --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)"
