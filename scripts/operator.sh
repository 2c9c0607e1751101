# shellcheck shell=bash
# Installs what the tests in crates/cli/tests/operator need, and runs them.

## operator [ARGS]: Hold RBAC and the scaffold against controller-gen, Go and a real API server
command_operator() {
  need_controller_gen
  need_rust
  step "Writing the projects that the page makes from pasted code"
  rm -rf "${CARGO_TARGET_DIR:-target}/tmp/pasted"
  cargo test --locked --quiet --package manifix-engine --test project

  local tests=(cargo test --locked --package manifix --test operator)
  "${tests[@]}" --quiet --no-run
  step "Building the projects, and running them against an API server"
  # One test at a time, because Go already builds on every core.
  against_server exec -- env MANIFIX_THROWAWAY_CLUSTER=1 "${tests[@]}" -- --ignored --test-threads=1 "$@"
  step "The roles and the scaffolded projects hold"
}
