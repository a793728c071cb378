#!/usr/bin/env bash
# Sets up, builds and runs the fuzzers: run.sh [SECONDS [NAME...]], by default each for ten minutes.
# What they learn is kept in build/fuzz/NAME, and an input that fails is written beside that.
set -euo pipefail
cd "$(dirname "$0")/../.."
source cmake/packages.sh
seconds=${1:-600}
names=("${@:2}")
((${#names[@]} > 0)) || names=(level world mover skin decal loaders)
need_packages "${example_packages[@]}" clang libclang-rt-dev
build fuzz "${names[@]/#/fuzz_}"
for name in "${names[@]}"; do
  mkdir -p "build/fuzz/$name"
  [[ $name != loaders ]] || cp tests/fuzz/seeds/* build/fuzz/loaders
  "build/fuzz/bin/fuzz_$name" -max_total_time="$seconds" -max_len=1500 -len_control=20 -timeout=20 -artifact_prefix="build/fuzz/$name-" "build/fuzz/$name"
done
