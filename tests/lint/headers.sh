#!/usr/bin/env bash
# Checks that each header compiles with nothing before it.
set -euo pipefail
cd "$(dirname "$0")/../.."

# check FLAG...: compiles each header that standard input names.
check() {
  xargs -P "$(getconf _NPROCESSORS_ONLN)" -n 1 clang++ -std=c++20 -fsyntax-only -Wall -Wextra -Werror \
    -Wno-pragma-once-outside-header -Wno-unused-const-variable -Wno-unused-function "$@" -x c++
}

find include -name '*.hpp' -not -path '*/compiled/*' | check
ls include/footing/*.hpp include/footing/detail/compiled/*.hpp | check -DFOOTING_COMPILED
