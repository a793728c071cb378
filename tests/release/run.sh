#!/usr/bin/env bash
# Checks that programs written against a release still work with today's headers. The programs come
# from the release's own commit: those of its manual are built and run, and its tests and examples
# are compiled.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
releases=(e5d3d6b)
jobs=$(getconf _NPROCESSORS_ONLN)
export CXX=${CXX:-c++}

# Writes each C++ block of the README and the guides to manual/PAGE_LINE.cpp.
extract_manual() {
  mkdir manual
  awk '/^```/ { out = "" }
       out { print > out }
       /^```cpp/ { page = FILENAME; gsub(/.*\/|\.md$/, "", page); out = "manual/" page "_" FNR ".cpp" }' \
    README.md docs/*.md
}

# run_program FILE FLAG...
run_program() {
  "$CXX" -std=c++20 -pthread "$1" "${@:2}" -o "${1%.cpp}" && "${1%.cpp}" >/dev/null ||
    { echo "FAILED: $1"; return 1; }
}

# compile FILE FLAG...: a file that fails with its release's headers too is not footing's fault.
compile() {
  local flags=(-std=c++20 -fsyntax-only -Iexamples -Itests -isystem/usr/include/{stb,bullet,imgui}
    -DFOOTING_SOURCE_DIR='""' -DGLFW_INCLUDE_NONE)
  if "$CXX" "${flags[@]}" "$@" 2>"$1.log"; then return; fi
  if "$CXX" "${flags[@]}" "$1" -Iinclude 2>/dev/null; then
    cat "$1.log"
    echo "FAILED: $1"
    return 1
  fi
  echo "Skipped: $1 does not compile here with its own release either."
}

# Most of the time goes on the headers, so the files of one folder are compiled as one.
join_folders() {
  local file count=0
  for file in $(grep -rL 'detail::' --include='*.cpp' tests examples | sort); do
    printf '#define %s entry_%d\n' main $((++count)) LLVMFuzzerTestOneInput "$count" >>"${file%/*}/joined.cc"
    printf '#include "%s"\n#undef main\n#undef LLVMFuzzerTestOneInput\n' "${file##*/}" >>"${file%/*}/joined.cc"
  done
}

# each FUNCTION FLAG...: calls the function for each file on standard input, side by side.
each() { xargs -P "$jobs" -I{} bash -c '"$@"' bash "$1" {} "${@:2}"; }
export -f run_program compile

for release in "${releases[@]}"; do
  if ! git -C "$root" cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "Skipped: release $release, as this copy has no history that holds it."
    continue
  fi
  work=$root/build/release/$release
  rm -rf "$work"
  mkdir -p "$work"
  git -C "$root" archive "$release" | tar -C "$work" -xf -
  cd "$work"
  extract_manual
  join_folders
  printf '%s\n' manual/*.cpp | each run_program -I"$root/include"
  find tests examples -name joined.cc | each compile -I"$root/include"
  # These spellings are only a promise if the release took them too.
  cp "$root/tests/release/spellings.cpp" .
  run_program ./spellings.cpp -Iinclude
  echo "ok: release $release, with $(ls manual/*.cpp | wc -l) programs run and $(find . -name joined.cc -exec cat {} + | grep -c '^#include') files compiled"
done
