# What the scripts in this folder share. They source it from the root of the repository.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/gglint-ci
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Installs packages from conda-forge in $tools/NAME, unless the same ones are there.
conda_install() {
  local prefix=$tools/$1
  shift
  [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$*" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "$0 needs micromamba on PATH, to install these from conda-forge: $*" >&2
    exit 2
  fi
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
  echo "$*" >"$prefix/.installed"
}

# Installs packages from Debian, unless they are all there.
apt_install() {
  [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] ||
    return 0
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@"
}
