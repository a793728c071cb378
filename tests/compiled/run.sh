#!/usr/bin/env bash
# The traps of a library that is compiled apart from its game. CTest calls this as
#   run.sh CHECK PROGRAM LIBRARY OBJECT...
# where the program is tests/portable's, and the objects are its own: unoptimised, and using glm.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
program=$2
library=$3
objects=("${@:4}")

# The program fails unless its results have the pinned hash.
picks_its_engine() {
  qemu-x86_64 -cpu qemu64 "$program" | grep SSE2
  qemu-x86_64 -cpu max,-avx2 "$program" | grep SSE2
  if grep -qw avx2 /proc/cpuinfo; then "$program" | grep AVX2; fi
}

# If the game's Debug file defined a function that the library calls, the linker could make the
# library slow. If the library exported one that the game calls, it could give the game AVX2 code.
shares_no_inline_function() {
  local inline shared
  inline=$(nm --defined-only "${objects[@]}" | awk '$2 == "W" { print $3 }' | sort -u)
  grep -q '^_ZN3glm' <<<"$inline"
  shared=$(nm --extern-only "$library" | awk 'NF > 1 { print $NF }' | sort -u | comm -12 - <(echo "$inline"))
  [[ -z $shared ]] || { c++filt <<<"$shared" && false; }
}

# A game whose glm has another layout must not link, since the library would read the wrong bytes.
refuses_other_macros() {
  local link=("${CXX:-c++}" -std=c++20 -DFOOTING_COMPILED -I"$root/include" "$root/tests/package/stand.cpp" "$library" -o /dev/null)
  { "${link[@]}" -DGLM_FORCE_QUAT_DATA_WXYZ 2>&1 || true; } | grep -m 1 'undefined.*CompiledWithTheSameMacros'
  "${link[@]}"
}

"$1"
