# shellcheck shell=bash
# Installs conda-forge environments into .dev/ of the checkout at $root, with no root rights.

dev=${root:?}/.dev
env=$dev/env
micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.2-0

say() { printf '\n==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# download URL FILE
download() {
  if command -v curl >/dev/null; then
    curl --fail --location --progress-bar --connect-timeout 20 --output "$2.part" "$1"
  else
    wget --quiet --output-document "$2.part" "$1"
  fi && mv "$2.part" "$2"
}

# Prints the path of micromamba, mamba or conda.
package_manager() {
  local name
  for name in micromamba mamba conda "$dev/micromamba"; do
    type -P "$name" && return
  done
  say "Fetching micromamba"
  local url
  url=$micromamba_release/micromamba-linux-$(uname -m | sed 's/x86_64/64/')
  if ! download "$url" "$dev/fetched" || ! download "$url.sha256" "$dev/fetched.sha256"; then
    fail "cannot download micromamba. Put micromamba, mamba or conda on PATH and try again."
  fi
  [[ $(sha256sum <"$dev/fetched") == "$(head -c 64 "$dev/fetched.sha256")"* ]] ||
    fail "the micromamba download is damaged. Try again."
  install -m 755 "$dev/fetched" "$dev/micromamba"
  echo "$dev/micromamba"
}

# install_environment NAME FILE [COMMAND]: makes .dev/NAME from FILE, then runs COMMAND.
install_environment() {
  local prefix=$dev/$1 file=$2 manager wanted
  # An environment holds its own path, so a moved checkout needs a new one.
  wanted=$(sha256sum "$file")
  [[ -f $prefix/.installed && $(<"$prefix/.installed") == "$wanted" ]] && return
  mkdir -p "$dev"
  manager=$(package_manager)
  say "Installing ${file#"$root"/} into .dev/$1"
  rm -rf "$prefix"
  "$manager" env create --yes --quiet --prefix "$prefix" --file "$file"
  "${3:-true}"
  echo "$wanted" >"$prefix/.installed"
}

# conda-forge's hnswlib has no headers, so they come from its makers' source release.
install_hnswlib() {
  "$env/bin/python" -m pip download --quiet --no-deps --no-binary hnswlib --dest "$env/src" \
    --requirement "$root/tools/setup/hnswlib.txt"
  tar -xzf "$env"/src/hnswlib-*.tar.gz -C "$env/include" --strip-components=1 \
    --wildcards 'hnswlib-*/hnswlib/*.h'
}

install_toolchain() {
  install_environment env "$root/environment.yml" install_hnswlib
  export PATH=$env/bin:$PATH CCACHE_BASEDIR=$root CCACHE_COMPILERCHECK=content
  # Flags meant for another compiler would mix its libraries with ours.
  unset CXXFLAGS CPPFLAGS LDFLAGS CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH PKG_CONFIG_PATH
}
