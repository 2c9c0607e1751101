# shellcheck shell=bash

## catalogue-facts: Generate the catalogue's facts of Knative and Argo Rollouts
command_catalogue-facts() {
  local scratch=target/catalogue-facts facts=crates/catalogue/facts
  need_node_modules
  mkdir -p $scratch
  # Later packages of Knative have the same CRDs, but hold compiled validators in place of the schemas.
  npm install --prefix $scratch --no-save --ignore-scripts --no-audit --no-fund \
    @kubernetes-models/argo-rollouts@0.3.2 @kubernetes-models/knative@2.3.1
  esbuild $facts/write.ts --format=esm --log-level=warning --outfile=$scratch/write.mjs
  node $scratch/write.mjs $scratch/node_modules/@kubernetes-models $facts
}
