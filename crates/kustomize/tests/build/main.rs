//! Tests of whole builds.

mod caching;
mod findings;
mod limits;
mod origins;
mod overlays;

use std::path::Path;
use std::sync::Arc;

use manifix_diagnostic::FileSpan;
use manifix_filetree::FileTree;
use manifix_kustomize::{Build, Cache, NoCharts, build};

const BASE: &str = "-- base/kustomization.yaml --
resources: [web.yaml]
-- base/web.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
      - name: app
        image: shop/web:1
";

/// `archive` beside the base. Its first lines are the kustomization in `app`.
fn overlay(archive: &str) -> FileTree {
    FileTree::of_archive(&format!("{BASE}-- app/kustomization.yaml --\n{archive}"))
}

fn built(files: &FileTree, folder: &str) -> Arc<Build> {
    build(files, Path::new(folder), &NoCharts, &Cache::default()).unwrap()
}

/// Such as `base/web.yaml:4 web`: the file, the line, and the first line of the text there.
fn shown(files: &FileTree, place: FileSpan) -> String {
    let mut all = files.files_under(Path::new(""));
    let (path, file) = all.find(|(_, file)| file.id == place.file).unwrap();
    let text = file.content.text().unwrap();
    let line = text[..place.start].matches('\n').count() + 1;
    let first_line = text[place.start..place.end].lines().next().unwrap_or_default();
    format!("{}:{line} {first_line}", path.display())
}
