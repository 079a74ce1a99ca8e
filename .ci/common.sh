# What .ci/editors and .ci/packages share. They source it from the root of the repository.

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
