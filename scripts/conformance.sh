# shellcheck shell=bash
# What is made from, or held against, Kubernetes itself.

xtask() {
  need_rust
  cargo run --locked --quiet --package xtask -- "$@"
}

## conformance [ARGS]: Hold manifix against a real API server, controller-gen and Go; --help lists its parts
command_conformance() {
  against_server "$@"
  # With a part named, or a version, only the server is asked.
  (($# > 0)) && return
  command_controller-gen
  command_operator
}

against_server() {
  has micromamba || missing micromamba "It fetches the API server. See https://mamba.readthedocs.io."
  need_program openssl openssl "On Debian: apt-get install openssl."
  xtask conformance "$@"
}

## packs: Generate the schema packs from Kubernetes' Go types
command_packs() {
  need_go
  xtask packs
}

## reference: Generate docs/rules.md from the rules
command_reference() {
  xtask reference
}
