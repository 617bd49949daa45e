# Shared by the scripts. All that it prints goes to standard error, which leaves the results alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs those of the named packages that are missing, and says so.
install_packages() {
  command -v dpkg-query >/dev/null || return 0  # On other systems, CMake names what it misses.
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_build_packages() {
  local packages
  mapfile -t packages < <(grep -v '^#' "$root/scripts/packages.txt")
  install_packages "${packages[@]}"
}

# Brings one target of build/ up to date, silently if it is already.
build() {
  if [[ ! -f $root/build/Makefile && ! -f $root/build/build.ninja ]]; then
    install_build_packages
    echo "Building ruletick; the first time takes a few minutes." >&2
    (cd "$root" && cmake --preset release --log-level=WARNING) >&2
  elif [[ $root/scripts/packages.txt -nt $root/build/CMakeCache.txt ]]; then
    install_build_packages
  fi
  cmake --build "$root/build" --target "$1" --parallel "$(nproc)" | sed -u '/^ninja: no work to do/d' >&2
}
