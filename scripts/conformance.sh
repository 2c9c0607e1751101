# shellcheck shell=bash
# Commands that test against Kubernetes itself, or that generate files with xtask.

xtask() {
  need_rust
  cargo run --locked --quiet --package xtask -- "$@"
}

## conformance [ARGS]: Hold manifix against a real API server, controller-gen and Go; --help lists its parts
command_conformance() {
  against_server "$@"
  # An argument names one part or one version, and then only the API server's tests run.
  if (($# == 0)); then
    command_controller-gen
    command_operator
  fi
}

# against_server ARGS: runs `xtask conformance ARGS`, which starts a throwaway API server on loopback.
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
