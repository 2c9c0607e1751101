# shellcheck shell=bash
# Lints and tests.

## test: Run lint, native, wasm, journeys and packaging
command_test() {
  # Before the slow steps, so that a missing browser is named at once.
  need_chromedriver
  need_trunk
  # Much of the site's build uses one core, so the suites that do not need it run meanwhile.
  local log=target/site-build.log site_build suite
  mkdir -p target
  step "Building the site in the background, with its output in $log"
  build_site >$log 2>&1 &
  site_build=$!
  for suite in lint native wasm; do "command_$suite"; done
  step "Waiting for the site"
  wait $site_build || { cat $log >&2 && exit 1; }
  # shellcheck disable=SC2034 # build.sh reads it.
  site_is_built=yes
  for suite in journeys packaging; do "command_$suite"; done
  step "Everything passed"
}

## lint: rustfmt, clippy, shellcheck, prettier, eslint and tsc
command_lint() {
  need_program shellcheck shellcheck "On Debian: apt-get install shellcheck."
  need_rust
  need_node_modules
  step "Linting Rust"
  cargo fmt --all --check
  cargo clippy --locked --workspace --all-targets --all-features -- --deny warnings
  cargo clippy --locked --target "$WASM_TARGET" --all-targets -p manifix-wasm -p manifix-web -p manifix-tests -- --deny warnings
  step "Linting shell and TypeScript"
  shellcheck dev scripts/*.sh .ci/run
  prettier --check --log-level warn index.html ./*.js bench/{*.ts,loading} crates/catalogue/facts/*.ts npm \
    web/{boot,bridge,embed,folder,offline,output,release,style/*.css,*.js} tests/{*.ts,journeys,packaging}
  eslint --max-warnings 0
  tsc
  tsc --project web/offline
}

## native [ARGS]: cargo test
command_native() {
  need_rust
  step "Running the native tests"
  cargo test --locked --workspace "$@"
}

## snapshots: Accept the changes to what the rules say and fix; review them with git diff
command_snapshots() {
  need_rust
  INSTA_UPDATE=always cargo test --locked --workspace --test rules
}

## wasm [ARGS]: wasm-pack test, on the wasm API and the Yew components, in Chromium
command_wasm() {
  need_chromedriver
  need_wasm_tools
  command_bridge
  step "Running the wasm tests in Chromium"
  WASM_BINDGEN_TEST_TIMEOUT=180 wasm-pack test --headless --chrome --mode no-install tests --test browser "$@"
}

## journeys [ARGS]: Playwright, against the built site
command_journeys() {
  need_chromium
  build_site
  step "Running the journeys in Chromium"
  # A journey spends much of its time waiting, so there is one for each core, where Playwright would take half as many.
  playwright test --config tests --project=journeys --workers=100% "$@"
}

## firefox [ARGS]: Run the main journeys in Firefox
command_firefox() {
  FIREFOX=${FIREFOX:-$(type -P firefox-esr firefox | head -n 1 || true)}
  [[ $FIREFOX ]] || missing Firefox "On Debian: apt-get install firefox-esr. Or set FIREFOX to its path."
  export FIREFOX
  build_site
  step "Running the main journeys in Firefox"
  playwright test --config tests --project=firefox "$@"
}

## bridge: Bundle the TypeScript bridge to CodeMirror for the wasm tests
command_bridge() {
  need_node_modules
  esbuild web/bridge/index.ts --bundle --format=esm --target=es2022 --log-level=warning --loader:.css=text \
    --outfile=tests/generated/bridge.js
}
