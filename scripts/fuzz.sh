# shellcheck shell=bash
# Fuzzes the code that reads or edits users' text.

## fuzz TARGET [SECONDS]: Run cargo fuzz on go, link, outline, repair or template, for a minute unless told
command_fuzz() {
  local target=${1:?Name a target: go, link, outline, repair or template.}
  local corpus=target/fuzz/$target language=yaml
  need_rust
  need_crate cargo-fuzz cargo-fuzz 0.13.1 --debug
  mkdir -p "$corpus"
  if [[ $target == go || $target == template ]]; then language=$target; else cp fuzz/seeds/* "$corpus"; fi
  if [[ $target == link ]]; then
    cp tests/stored/*.json "$corpus"
  elif [[ $target == template ]]; then
    cat tests/charts/expressions/*.txt | split -l 1 - "$corpus/"
  else
    # The rules' examples are seeds too.
    awk -v fence="\`\`\`$language" -v folder="$corpus" '$0 == fence { file = folder "/" NR; next }
      /^```$/ { close(file); file = "" } file { print >file }' docs/rules.md
  fi
  # Without a sanitizer it builds on stable Rust, and the code under test is safe. Linking it whole would take ages.
  CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_STRIP=false \
    cargo fuzz run --sanitizer none --codegen-units 16 --target-dir target/fuzz/build "$target" "$corpus" -- \
    -max_total_time="${2:-60}" -max_len=2000 -dict="fuzz/$language.dict" -timeout=10 -artifact_prefix=target/fuzz/ "${@:3}"
}
