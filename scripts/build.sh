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

## build: Build the site into dist/ and the command into target/release/manifix
command_build() {
  build_site
  step "Building target/release/manifix"
  cargo build --release --locked --package manifix
}

## bundle: Bundle the scripts of what Trunk has staged (Trunk calls this)
command_bundle() {
  need_node_modules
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
