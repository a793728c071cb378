#!/usr/bin/env bash
# Builds and runs a small game, outside the checkout, that adds footing with add_subdirectory.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake -S "$here/subproject" -B "$work" -G Ninja -DFOOTING_SOURCE="$(cd "$here/../.." && pwd)"
cmake --build "$work"
"$work/game"
