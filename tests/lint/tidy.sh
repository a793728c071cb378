#!/usr/bin/env bash
# Runs clang-tidy on all code. Most of its time goes on the headers that every file shares, so many
# files are checked as one.
set -euo pipefail
cd "$(dirname "$0")/../.."
source cmake/packages.sh
jolt=$(need_conda jolt jolt-physics=5.5.0)
out=build/tidy
rm -rf $out
mkdir -p $out

# join NAME FILE...: writes a file that includes the others, with each entry point renamed.
join() {
  local count=0 file
  for file in "${@:2}"; do
    echo "#define main entry_$((++count))"
    echo "#define LLVMFuzzerTestOneInput entry_$count"
    echo "#include \"$PWD/$file\""
    echo '#undef main'
    echo '#undef LLVMFuzzerTestOneInput'
  done >"$out/$1.cpp"
}

# The largest come first, so that the cores finish together.
join 1-tests tests/{core,mesh,ground,surface,level,skin,decal,world,mover,examples}/*.cpp
join 2-programs $(ls tests/{benchmarks,fuzz,portable,package,release}/*.cpp | grep -v catch_main)
join 3-examples examples/*/*.cpp
join 4-runner tests/portable/catch_main.cpp tests/support/hooks.cpp
join 5-compiled include/footing/implementation.hpp tests/benchmarks/debug_game/*.cpp

ls $out/*.cpp | xargs -P "$(getconf _NPROCESSORS_ONLN)" -I{} clang-tidy --quiet {} -- -std=c++20 -mavx2 \
  -I"$PWD"/{include,examples,tests} -isystem/usr/include/{stb,bullet,imgui} -isystem"$jolt/include" \
  -DFOOTING_SOURCE_DIR='""' -DGLFW_INCLUDE_NONE 2> >(grep -v 'warnings generated' >&2)
