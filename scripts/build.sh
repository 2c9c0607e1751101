# shellcheck shell=bash
# Builds and serves the site and the command.

build_site() {
  need_node_modules
  need_wasm_tools
  step "Building the site into dist/"
  trunk build
}

## serve [--port N]: Build the site, serve it on loopback, and rebuild it on changes
command_serve() {
  need_node_modules
  need_wasm_tools
  step "Building the site; its address follows when it is ready"
  # Not into dist/, which must never hold the script that reloads the page.
  mkdir -p target/serve
  exec trunk serve --dist target/serve "$@"
}

## build: Build the site and its manual into dist/, and the command into target/release/manifix
command_build() {
  build_site
  build_manual
  step "Building target/release/manifix"
  cargo build --release --locked --package manifix
}

## bundle: Make a release of what Trunk has staged (Trunk calls this)
command_bundle() {
  need_node_modules
  need_rust
  cargo run --locked --quiet --package manifix-descriptions --features bundled >"$TRUNK_STAGING_DIR/descriptions.json"
  node web/bundle.js "$TRUNK_STAGING_DIR"
}

## bridge: Bundle the TypeScript bridge to CodeMirror for the wasm tests
command_bridge() {
  need_node_modules
  esbuild web/bridge/index.ts --bundle --format=esm --target=es2022 --log-level=warning --outfile=tests/generated/bridge.js
}

## screenshot: Remake docs/screenshot.png
command_screenshot() {
  need_chromium
  build_site
  playwright test --config tests --project screenshot
}

## bench-page: Time typing and CRD generation in Chromium, and watch its memory
command_bench-page() {
  need_chromium
  build_site
  playwright test --config tests --project benchmark --workers 1
}
