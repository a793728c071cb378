#!/usr/bin/env bash
# The seconds to compile a file that only includes one header: the best of five, at -O2.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
TIMEFORMAT=%2R
for header in glm/glm.hpp footing/{core,mesh,ground,surface,skin,decal,world,footing}.hpp; do
  printf '| `%s` | %s |\n' "$header" "$(for _ in 1 2 3 4 5; do
    time "${CXX:-c++}" -std=c++20 -O2 -I"$root/include" -x c++ -c -o /dev/null - <<<"#include <$header>"
  done 2>&1 | sort -n | sed -n 1p)"
done
