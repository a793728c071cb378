#!/usr/bin/env bash
# Sets up, builds and runs the crowd demo with the flags given. --help lists them.
# With --view, runs it in a window. With the name of another example first (merge, pick, simplify),
# runs that.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/cmake/packages.sh"
program=crowd
if [[ ${1:-} =~ ^[a-z]+$ && -f $root/examples/$1/main.cpp ]]; then
  program=$1
  shift
fi
flags=()
for flag in "$@"; do
  if [[ $flag == --view ]]; then program=viewer; else flags+=("$flag"); fi
done
if [[ $program == viewer ]]; then
  example_packages+=("${viewer_packages[@]}")
  build_options=(-DFOOTING_BUILD_VIEWER=ON)
fi
need_packages "${example_packages[@]}"
(cd "$root" && build examples "$program")
exec "$root/build/examples/bin/$program" "${flags[@]}"
