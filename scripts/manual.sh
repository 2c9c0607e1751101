# shellcheck shell=bash
# Builds the manual: the README and docs/, as an mdBook whose examples are playgrounds, and its picture.

readonly MDBOOK_VERSION=0.5.2

need_mdbook() {
  if has micromamba; then
    need_program mdbook "mdbook=$MDBOOK_VERSION" ""
  else
    need_rust
    need_crate mdbook mdbook $MDBOOK_VERSION --locked
  fi
}

# The pages in the order of the README's table, which has its last link to each, then any that it leaves out.
manual_pages() {
  { grep -oE '(docs/[a-z-]+|ARCHITECTURE|CHANGELOG)\.md' README.md | tac | awk '!seen[$0]++' | tac; ls docs/*.md; } | awk '!seen[$0]++'
}

# Into the folder of a site, which links to it and has the embed that it uses.
build_manual() {
  need_mdbook
  local book=target/manual page
  rm -rf $book
  mkdir -p $book/src/docs
  cp -R docs/book/. $book
  # In the layout of the repository, so that links hold in both.
  cp ./*.md LICENSE $book/src
  cp docs/*.* $book/src/docs
  for page in README.md $(manual_pages); do
    printf -- '- [%s](%s)\n' "$(sed -n '/^# /{s///p;q;}' "$page")" "$page"
  done >$book/src/SUMMARY.md
  mdbook build $book --dest-dir "$1/manual"
}

## manual: Build the site into dist/, and the manual into dist/manual/
command_manual() {
  build_site
}

## screenshot: Remake docs/screenshot.png
command_screenshot() {
  need_chromium
  build_site
  playwright test --config tests --project screenshot
}
