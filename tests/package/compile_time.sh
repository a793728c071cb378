#!/usr/bin/env bash
# What it costs to compile and link a game's file with three builders and four queries, in each form
# of the library: the seconds and the compiler's peak memory, each the best of three.
set -euo pipefail
cd "$(dirname "$0")/../.."
source cmake/packages.sh
need_packages "${example_packages[@]}" time
build examples footing_compiled
out=build/compile_time
mkdir -p $out

# row TITLE FILE FLAG...
row() {
  local level
  printf '| %s |' "$1"
  for level in '-O0 -g' -O2; do
    for _ in 1 2 3; do
      command time -f '%e %M' "${CXX:-c++}" -std=c++20 $level -Iinclude $out/main.o "${@:2}" -o $out/program 2>&1
    done | sort -n | awk 'NR == 1 { printf " %.1f | %.0f |", $1, $2 / 1024 }'
  done
  echo
}

"${CXX:-c++}" -x c++ -c - -o $out/main.o <<<'int main() {}'
printf '#include <%s>\n' glm/glm.hpp algorithm array cmath cstdio memory optional span string vector >$out/usual.cpp
echo '#include <footing/footing.hpp>' >$out/include.cpp
game=tests/benchmarks/debug_game/game.cpp
# What linking footing::compiled adds to a command.
compiled=(-DFOOTING_COMPILED -DFOOTING_DETAIL_TWO_ENGINES build/examples/footing_compiled/libfooting_compiled.a)

echo '| File | Debug, s | MB | `-O2`, s | MB |'
echo '| --- | ---: | ---: | ---: | ---: |'
row 'Only includes glm and nine standard headers' $out/usual.cpp
row 'Only includes `footing.hpp`, compiled' $out/include.cpp "${compiled[@]}"
row 'Only includes `footing.hpp`, header-only' $out/include.cpp
row 'The game, compiled' $game "${compiled[@]}"
row 'The game, header-only' $game
