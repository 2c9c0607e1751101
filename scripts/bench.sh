# shellcheck shell=bash
# Takes the measurements.

readonly KUBECONFORM_VERSION=v0.7.0
readonly RENDERERS=(kubernetes-helm=4.2.0 kustomize=5.8.1)
readonly SCHEMAS_PACKAGE=kubernetes-validate==1.37.0

need_peers() {
  need_program pip pip "See https://pip.pypa.io."
  step "Installing the peers"
  npm ci --prefix bench --ignore-scripts --no-audit --no-fund
  pip install --quiet --no-deps --upgrade --target "$CACHE/schemas" $SCHEMAS_PACKAGE
}

## bench [PARTS]: Time manifix beside its peers; the parts are files, charts, overlays, growth and, if named, instructions
command_bench() {
  [[ $* != *instructions* ]] || has valgrind || missing Valgrind "On Debian: apt-get install valgrind."
  has micromamba || missing micromamba "It fetches Helm and Kustomize. See https://mamba.readthedocs.io."
  [[ $(type -P time) ]] || missing "GNU time" "On Debian: apt-get install time."
  [[ -x $CACHE/renderers/bin/helm ]] || conda_install "$CACHE/renderers" "${RENDERERS[@]}"
  need_go
  command_build
  build_package
  need_peers
  GOBIN=$CACHE/kubeconform go install github.com/yannh/kubeconform/cmd/kubeconform@$KUBECONFORM_VERSION
  step "Timing; keep the machine quiet"
  esbuild bench/main.ts --bundle --platform=node --format=esm --log-level=warning --outfile=target/bench/main.mjs
  node target/bench/main.mjs "$CACHE"/schemas/*/*/v1.34.0-local-strict/_definitions.json \
    "$CACHE/kubeconform/kubeconform" "$CACHE"/renderers/bin/{helm,kustomize} "$@"
}

## bench-page: Time typing, in one file and in a large folder, and CRD generation in Chromium, and watch its memory
command_bench-page() {
  need_chromium
  build_site
  playwright test --config tests --project benchmark --workers 1
}

## bench-loading: Time a first visit on a slow line, beside monaco-yaml
command_bench-loading() {
  need_chromium
  build_site
  need_peers
  step "Timing; keep the machine quiet"
  esbuild bench/loading/main.ts --bundle --packages=external --platform=node --format=esm --log-level=warning \
    --outfile=target/bench/loading.mjs
  node target/bench/loading.mjs "$CACHE"/schemas/*/*/v1.34.0-local-strict/_definitions.json
}
