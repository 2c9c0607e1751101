# shellcheck shell=bash
# Makes the npm package, and tries out all that we publish as its users would.

# From the release that is in dist/.
build_package() {
  local folder=target/npm/package version
  version=$(awk -F '"' '/^version = / { print $2; exit }' Cargo.toml)
  step "Packing target/npm/manifix-$version.tgz"
  rm -rf target/npm
  tsc --project npm --outDir $folder/types
  node npm/pack.js $folder "$version"
  npm pack --silent --pack-destination target/npm ./$folder
}

## pack: Make the npm package, as target/npm/manifix-VERSION.tgz
command_pack() {
  build_site
  build_package
}

## packaging [ARGS]: Try the npm package, cargo install, the manual and a MkDocs site
command_packaging() {
  need_chromium
  need_program mkdocs mkdocs-material "Try: pipx install --include-deps mkdocs-material."
  command_pack
  step "Trying what we publish"
  playwright test --config tests --project=packaging "$@"
}
