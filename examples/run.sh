#!/usr/bin/env bash
# Sets up, builds and runs the crowd demo with the flags given. --help lists them.
# With the name of another example first (merge, pick, simplify), runs that.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/cmake/packages.sh"
program=crowd
if [[ ${1:-} =~ ^[a-z]+$ && -f $root/examples/$1/main.cpp ]]; then
  program=$1
  shift
fi
need_packages "${example_packages[@]}"
(cd "$root" && build examples "$program")
exec "$root/build/examples/bin/$program" "$@"
