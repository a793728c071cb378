# Sourced by the run scripts: the Debian packages that each needs, and a way to get those that are missing.

example_packages=(g++ cmake ninja-build libglm-dev libtinygltf-dev libtinyobjloader-dev libstb-dev libcli11-dev libmeshoptimizer-dev)
test_packages=("${example_packages[@]}" catch2 libgmp-dev assimp-utils)
benchmark_packages=("${example_packages[@]}" libembree-dev libbullet-dev)

need_packages() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is installed for you. If the build fails, get your system's: $*" >&2
    return
  fi
  local missing=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == *installed* &&
      $(dpkg-query -W -f '${db:Status-Status}\n' "$package") != not-installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing with apt-get: ${missing[*]}" >&2
  local as_root=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "That needs root, and there is no sudo. Install them, then run this again." >&2; return 1; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build PRESET TARGET..., from the repository's root. The compiler's output goes to standard error.
build() {
  cmake --preset "$1" --log-level=WARNING >/dev/null
  cmake --build "build/$1" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${@:2}" >&2
}
