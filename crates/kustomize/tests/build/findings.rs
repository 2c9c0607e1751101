//! Gaps, what follows from them, and what a patch did.

use manifix_kustomize::{Certainty, FileRole, GapKind, Outcome};

use crate::{built, overlay, shown};

#[test]
fn what_a_remote_base_may_hold_is_not_certainly_missing() {
    let files = overlay("resources: [../base, 'https://example.invalid/db']\nreplicas: [{name: db, count: 2}]\n");
    let build = built(&files, "app");
    assert!(matches!(build.gaps[0].kind, GapKind::Remote { .. }));
    assert_eq!(build.faults[0].certainty, Certainty::AfterGap);
    assert_eq!((build.outcome(), build.objects.len()), (Outcome::Unknown, 1));
}

#[test]
fn a_plugin_is_a_gap() {
    let files = overlay("generators: ['{apiVersion: x/v1, kind: Vault, metadata: {name: v}}']\n");
    assert_eq!(
        built(&files, "app").gaps[0].kind,
        GapKind::Plugin { kind: "Vault".into() }
    );
}

#[test]
fn a_misspelt_container_is_an_added_item() {
    let files = overlay(
        "resources: [../base]
patches: [{path: p.yaml}]
-- app/p.yaml --
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: ap}]}}}}
",
    );
    let build = built(&files, "app");
    let [added] = &build.patches[0].added_items[..] else {
        panic!("{:?}", build.patches)
    };
    assert_eq!(shown(&files, added.item.origin), "app/p.yaml:1 {name: ap}");
    assert_eq!(shown(&files, added.existing[0].origin), "base/web.yaml:9 app");
    assert_eq!(build.files.last().unwrap().role, FileRole::StrategicPatch);
}
