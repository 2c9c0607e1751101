# shellcheck shell=bash
# Measures how well manifix repairs manifests.

## score [ARGS]: Damage our own manifests, and compare the repairs with the baseline; see --help
command_score() {
  need_rust
  cargo run --locked --quiet --profile quick --package xtask -- score "$@"
}
