# shellcheck shell=bash
# What is made from, or held against, controller-gen.

readonly CONTROLLER_TOOLS=sigs.k8s.io/controller-tools@v0.23.0
# Those of the scaffold, whose CRDs must be what its own `make manifests` gives.
readonly KUBERNETES_MODULES=v0.36.0
readonly GO_FIXTURES=crates/crdgen/tests/fixtures

# go_module FOLDER SOURCES: a fresh Go module with a copy of SOURCES in it, on the pinned versions.
go_module() {
  need_go
  rm -rf "$1"
  mkdir -p "$1"
  cp -R "$2/." "$1"
  go -C "$1" mod init example.com/fixtures 2>/dev/null
  go -C "$1" mod edit -require "$CONTROLLER_TOOLS"
  # These are replaced as well as required, because controller-tools asks for newer ones.
  local name
  for name in k8s.io/api k8s.io/apimachinery k8s.io/apiextensions-apiserver; do
    go -C "$1" mod edit -require "$name@$KUBERNETES_MODULES" -replace "$name=$name@$KUBERNETES_MODULES"
  done
}

## crd-facts: Generate the CRD generator's tables of imported types and of plurals
command_crd-facts() {
  local module=target/crd-facts
  go_module $module crates/crdgen/facts
  GOFLAGS=-mod=mod go -C $module build -o facts .
  local flect
  flect=$(go -C $module list -m -f '{{.Dir}}' github.com/gobuffalo/flect)
  (cd $module && GOFLAGS=-mod=mod ./facts "$OLDPWD/crates/crdgen/facts" "$flect")
}

need_controller_gen() {
  local tools=$CACHE/controller-gen-${CONTROLLER_TOOLS#*@}
  need_go
  PATH=$tools:$PATH
  [[ -x $tools/controller-gen ]] && return
  step "Compiling controller-gen into $tools"
  GOBIN=$tools go install "${CONTROLLER_TOOLS/@//cmd/controller-gen@}"
}

# Renews each fixture's expected.yaml with the real controller-gen.
run_controller_gen() {
  local module=target/controller-gen fixture options
  need_controller_gen
  go_module $module $GO_FIXTURES
  GOFLAGS=-mod=mod go -C $module list -deps ./... >/dev/null
  go -C $module mod vendor
  # The expected output is committed, and the prose of imported types is not ours to commit.
  find $module/vendor/k8s.io -name '*.go' -exec perl -pi -e 's{^(\s*//)(?!\s*\+|go:).*}{$1}' {} +
  for fixture in "$GO_FIXTURES"/*; do
    options=$(cat "$fixture/options" 2>/dev/null || true)
    (cd $module && controller-gen "crd${options:+:$options}" "paths=./${fixture##*/}/..." output:stdout) \
      >$module/expected.yaml
    mv $module/expected.yaml "$fixture/expected.yaml"
  done
}

## controller-gen: Hold the CRD generator against the real controller-gen, and install the CRDs in a real API server
command_controller-gen() {
  step "Running controller-gen on the fixtures"
  run_controller_gen
  step "Comparing our CRDs with its"
  need_rust
  cargo test --locked --quiet --package manifix-crdgen --test fixtures
  step "Installing the CRDs"
  against_server install "$GO_FIXTURES"/*/expected.yaml
}
