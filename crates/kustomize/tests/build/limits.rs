//! Short texts that stand for huge builds are refused.

use manifix_filetree::FileTree;
use manifix_kustomize::{FaultKind, Limit, Outcome};

use crate::{built, overlay};

/// Folders `0` to `count`, each of which but the last has `files`, where `NEXT` stands for the next one.
fn chain(count: usize, files: &str, last: &str) -> FileTree {
    let level = |level: usize| {
        files
            .replace("THIS", &level.to_string())
            .replace("NEXT", &(level + 1).to_string())
    };
    FileTree::of_archive(&format!(
        "{}-- {count}/kustomization.yaml --\n{last}",
        String::from_iter((0..count).map(level))
    ))
}

fn assert_limit(files: &FileTree, folder: &str, limit: Limit) {
    let build = built(files, folder);
    assert_eq!(*build.faults[0].kind, FaultKind::Limit(limit));
    assert_eq!(build.outcome(), Outcome::Unknown);
}

#[test]
fn deep_bases() {
    let files = chain(
        100,
        "-- THIS/kustomization.yaml --\nresources: [../NEXT]\n",
        "resources: []",
    );
    assert_limit(&files, "0", Limit::Nesting);
}

#[test]
fn diamonds_of_bases() {
    let diamond = "-- THIS/kustomization.yaml --\nresources: [l, r]
-- THIS/l/kustomization.yaml --\nresources: [../../NEXT]\nnamePrefix: l
-- THIS/r/kustomization.yaml --\nresources: [../../NEXT]\nnamePrefix: r\n";
    assert_eq!(
        built(&chain(30, diamond, "resources: []"), "0").outcome(),
        Outcome::Builds
    );
    let large = format!(
        "configMapGenerator: [{{name: c, literals: [a={}]}}]",
        "x".repeat(1 << 20)
    );
    assert_limit(&chain(30, diamond, &large), "0", Limit::TotalBytes);
}

#[test]
fn diamonds_of_components() {
    let twice = "-- THIS/kustomization.yaml --\nkind: Component\ncomponents: [../NEXT, ../NEXT]\n";
    assert_limit(&chain(30, twice, "kind: Component\nnamePrefix: a"), "0", Limit::Visits);
}

#[test]
fn copies_that_double_an_object() {
    let copies = String::from_iter((0..60).map(|key| format!("- {{op: copy, from: /spec, path: /spec/k{key}}}\n")));
    let files = overlay(&format!(
        "resources: [../base]\npatches: [{{path: p, target: {{}}}}]\n-- app/p --\n{copies}"
    ));
    assert_limit(&files, "app", Limit::ObjectBytes);
}

#[test]
fn aliases_that_double_an_object() {
    let aliases = String::from_iter((0..60).map(|n| format!("k{}: &a{0} [*a{n}, *a{n}]\n", n + 1)));
    let files = overlay(&format!("resources: [a]\n-- app/a --\nk0: &a0 x\n{aliases}"));
    assert_limit(&files, "app", Limit::ObjectBytes);
}
