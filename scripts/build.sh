# shellcheck shell=bash
# Builds and serves the site and the command.

# The standard library, rebuilt for size and without panic messages, takes a tenth off the wasm. These flags are
# unstable, which a pinned toolchain makes harmless. `./dev serve` does without them.
readonly FOR_SIZE=(
  RUSTC_BOOTSTRAP=1
  "CARGO_UNSTABLE_BUILD_STD=std,panic_abort"
  CARGO_UNSTABLE_BUILD_STD_FEATURES=optimize_for_size
  "CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=-Zunstable-options -Cpanic=immediate-abort"
)

# Trunk runs cargo offline, so every crate has to be on the machine before it starts.
need_trunk() {
  need_node_modules
  need_wasm_tools
  cargo fetch --locked
  cargo fetch --locked --manifest-path crates/catalogue/sources/Cargo.toml
}

# Once for each run of ./dev, since Trunk optimises every wasm file again even if nothing has changed.
build_site() {
  [[ ${site_is_built:-} ]] && return
  need_trunk
  # The rebuilt standard library depends on crates of its own.
  env "${FOR_SIZE[@]}" cargo fetch --locked --target "$WASM_TARGET"
  step "Building the site and its manual into dist/"
  env "${FOR_SIZE[@]}" trunk build
  site_is_built=yes
}

## serve [--port N]: Build the site, serve it on loopback, and rebuild it on changes
command_serve() {
  need_trunk
  step "Building the site; its address follows when it is ready"
  # Not into dist/, which must never hold the script that reloads the page.
  mkdir -p target/serve
  exec trunk serve --release=false --cargo-profile serve --dist target/serve "$@"
}

## build: Build the site and its manual into dist/, and the command into target/release/manifix
command_build() {
  build_site
  step "Building target/release/manifix"
  cargo build --release --locked --package manifix
}

## bundle: Make a release of what Trunk has staged (Trunk calls this)
command_bundle() {
  need_node_modules
  need_rust
  unset "${FOR_SIZE[@]%%=*}"
  cargo run --locked --quiet --package manifix-descriptions --features bundled >"$TRUNK_STAGING_DIR/descriptions.json"
  cargo run --locked --quiet --package manifix-catalogue --features bundled -- "$TRUNK_STAGING_DIR/catalogue"
  node web/bundle.js "$TRUNK_STAGING_DIR"
  build_manual "$TRUNK_STAGING_DIR"
}

## typescript: Make the types.d.ts of crates/wasm and crates/protocol from the Rust types
command_typescript() {
  need_rust
  WRITE_TYPESCRIPT=1 cargo test --locked --workspace --lib typescript
}
