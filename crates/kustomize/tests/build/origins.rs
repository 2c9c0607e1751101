//! Each key and scalar of the output leads to where it was written.

use std::path::Path;

use manifix_diagnostic::Span;
use manifix_filetree::FileTree;
use manifix_kustomize::{Cache, ChartFailure, ChartRenderer, ChartRequest, MappedText, build};

use crate::{built, overlay, shown};

fn origin(files: &FileTree, printed: &str) -> String {
    let build = built(files, "app");
    let mut texts = build.objects.iter().map(|object| &object.yaml);
    let (yaml, start) = texts.find_map(|yaml| Some((yaml, yaml.text.find(printed)?))).unwrap();
    shown(files, yaml.place(Span::new(start, start + printed.len())))
}

#[test]
fn a_value_leads_to_the_base_the_patch_or_the_field() {
    let kustomization = r#"resources: [../base]
namespace: store
images: [{name: shop/web, newTag: "2"}]
configMapGenerator: [{name: c, literals: [mode=fast], envs: [e.env]}]
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 33
- target: {name: web}
  patch: "- op: add\n  path: /spec/strategy\n  value: {type: Recreate}"
-- app/e.env --
LEVEL=debug
"#;
    for line_end in ["\n", "\r\n"] {
        let files = overlay(&kustomization.replace('\n', line_end));
        assert_eq!(origin(&files, "containers"), "base/web.yaml:8 containers");
        assert_eq!(origin(&files, "store"), "app/kustomization.yaml:2 store");
        assert_eq!(origin(&files, "shop/web:2"), "app/kustomization.yaml:3 \"2\"");
        assert_eq!(origin(&files, "fast"), "app/kustomization.yaml:4 mode=fast");
        assert_eq!(origin(&files, "debug"), "app/e.env:1 debug");
        assert_eq!(origin(&files, "replicas"), "app/kustomization.yaml:11 replicas");
        assert_eq!(origin(&files, "33"), "app/kustomization.yaml:11 33");
        assert_eq!(origin(&files, "strategy"), "app/kustomization.yaml:13 /spec/strategy");
        assert_eq!(origin(&files, "Recreate"), "app/kustomization.yaml:13 Recreate");
    }
}

/// Prints its last values as they are.
struct Echo;

impl ChartRenderer for Echo {
    fn render(&self, _files: &FileTree, request: &ChartRequest) -> Result<MappedText, ChartFailure> {
        assert_eq!(
            (request.folder, request.namespace),
            (Path::new("app/charts/db"), Some("store"))
        );
        request.values.last().cloned().ok_or(ChartFailure::Refused)
    }
}

#[test]
fn a_chart_is_given_its_values_with_their_origins() {
    let files = overlay(
        "namespace: store
helmCharts:
- name: db
  valuesInline: {apiVersion: v1, kind: Service, metadata: {name: data}}
-- app/charts/db/Chart.yaml --
",
    );
    let build = build(&files, Path::new("app"), &Echo, &Cache::default()).unwrap();
    let name = build.objects[0].tree.at(&["metadata", "name"]).unwrap();
    assert_eq!(shown(&files, name.origin), "app/kustomization.yaml:4 data");
}
