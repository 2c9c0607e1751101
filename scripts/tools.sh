# shellcheck shell=bash
# Finds or installs the tools that the commands need.

readonly RUST_VERSION=1.96.0
readonly WASM_TARGET=wasm32-unknown-unknown
# Outside the checkout, because some tools take minutes to compile and every clone can share them.
readonly CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/manifix

step() { printf '\n==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

missing() {
  printf 'dev: %s is needed, and this script cannot install it. %s\n' "$1" "$2" >&2
  exit 2
}

conda_install() {
  local prefix=$1
  shift
  step "Installing $* from conda-forge into $prefix"
  micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# need_program PROGRAM CONDA_PACKAGE HINT: uses the machine's own PROGRAM if it has one.
need_program() {
  PATH=$PATH:$CACHE/$1/bin
  has "$1" && return
  has micromamba || missing "$1" "$3"
  conda_install "$CACHE/$1" "$2"
}

# need_crate PROGRAM CRATE VERSION [CARGO_FLAGS]
need_crate() {
  local root=$CACHE/$1-$3
  PATH=$root/bin:$PATH
  [[ -x $root/bin/$1 ]] && return
  step "Compiling $2 $3 into $root (once; this takes a few minutes)"
  # These tools run for seconds, so optimising them fully would cost more than it saves.
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off cargo install "$2" --version "$3" --root "$root" "${@:4}"
}

has_conda_toolchain() {
  local part
  for part in bin/{cargo,trunk,wasm-pack,wasm-opt} lib/rustlib/{src,"$WASM_TARGET"} conda-meta/rust-"$RUST_VERSION"-*; do
    compgen -G "$CACHE/toolchain/$part" >/dev/null || return 1
  done
}

need_rust() {
  if ! has_conda_toolchain && has micromamba; then
    conda_install "$CACHE/toolchain" {rust,rust-src,"rust-std-$WASM_TARGET"}="$RUST_VERSION" trunk wasm-pack binaryen
  fi
  if has_conda_toolchain; then
    PATH=$CACHE/toolchain/bin:$PATH
    return
  fi
  has rustup || missing "rustup or micromamba" "See https://rustup.rs."
  has cc || missing "A C compiler" "On Debian: apt-get install build-essential."
  export RUSTUP_TOOLCHAIN=$RUST_VERSION
  [[ $(RUSTUP_AUTO_INSTALL=0 rustup component list --installed 2>/dev/null) == *rust-src*$WASM_TARGET* ]] && return
  step "Installing Rust $RUST_VERSION with rustup"
  rustup toolchain install "$RUST_VERSION" --no-self-update --profile minimal -c clippy,rustfmt,rust-src -t "$WASM_TARGET"
}

need_wasm_tools() {
  need_rust
  if ! has_conda_toolchain; then
    has c++ || missing "A C++ compiler" "On Debian: apt-get install build-essential."
    need_crate trunk trunk 0.21.14 --locked
    need_crate wasm-pack wasm-pack 0.14.0 --locked
    need_crate wasm-opt wasm-opt 0.116.1 --locked
  fi
  # The program has to be of the very version of the library that it post-processes.
  local version crate levels=(--config 'profile.release.package."*".opt-level=0')
  version=$(awk -F '"' '/^name = "wasm-bindgen"$/ { getline; print $2 }' Cargo.lock)
  # Most of what it depends on is the web server of its test runner. Only these crates work on the wasm.
  for crate in wasm-bindgen-cli-support walrus wasmparser; do levels+=(--config "profile.release.package.$crate.opt-level=1"); done
  need_crate wasm-bindgen wasm-bindgen-cli "$version" "${levels[@]}"
}

need_node_modules() {
  need_program npm "nodejs=22" "Install Node.js 20.19 or later from https://nodejs.org."
  PATH=$PWD/node_modules/.bin:$PATH
  cmp -s package-lock.json node_modules/.installed-lock && return
  step "Installing the npm packages"
  npm ci --ignore-scripts --no-audit --no-fund
  cp package-lock.json node_modules/.installed-lock
}

need_go() { need_program go go "See https://go.dev/dl."; }

need_chromium() {
  CHROMIUM=${CHROMIUM:-$(type -P chromium chromium-browser google-chrome | head -n 1 || true)}
  [[ $CHROMIUM ]] || missing Chromium "On Debian: apt-get install chromium chromium-driver. Or set CHROMIUM to its path."
  export CHROMIUM
}

need_chromedriver() {
  need_chromium
  has chromedriver || missing chromedriver "On Debian: apt-get install chromium-driver."
}
