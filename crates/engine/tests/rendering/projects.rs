//! What charts and overlays have in common: how they are found, and what is kept of them.

use std::path::Path;
use std::sync::Arc;

use manifix_engine::{FixOptions, Rendered};

use crate::harness::Folder;

const CHART: &str = "
-- shop/Chart.yaml --
{apiVersion: v2, name: shop, version: 1.0.0}
-- shop/values.yaml --
name: shop
-- shop/templates/namespace.yaml --
apiVersion: v1
kind: Namespace
metadata:
  name: {{ .Values.name }}
-- shop/charts/cache/Chart.yaml --
{apiVersion: v2, name: cache, version: 1.0.0}
-- other-values.yaml --
name: other
";

const OVERLAYS: &str = "
-- base/kustomization.yaml --
resources: [account.yaml]
-- base/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop
automountServiceAccountToken: false
-- dev/kustomization.yaml --
resources: [../base]
namespace: dev
-- prod/kustomization.yaml --
resources: [../base]
namespace: prod
";

fn rendered(folder: &Folder, project: &str) -> Arc<Rendered> {
    let project = folder.workspace.project_in(Path::new(project)).unwrap();
    folder.workspace.render(project)
}

#[test]
fn a_subchart_is_no_project_and_a_base_is_checked_through_its_overlays() {
    let folder = Folder::new(CHART).with(OVERLAYS);
    let all = folder.workspace.projects().map(|project| &project.folder);
    assert_eq!(Vec::from_iter(all), ["base", "dev", "prod", "shop"].map(Path::new));
    let outermost = folder.workspace.outermost_projects().map(|project| &project.folder);
    assert_eq!(Vec::from_iter(outermost), ["dev", "prod", "shop"].map(Path::new));
    assert_eq!(folder.problems(), [""; 0]);
}

#[test]
fn of_a_cycle_one_overlay_is_checked() {
    let folder = Folder::new(OVERLAYS).edit("base/kustomization.yaml", "account.yaml", "../dev, ../prod");
    assert_eq!(folder.workspace.outermost_projects().count(), 1);
}

#[test]
fn a_change_renders_only_the_projects_that_read_the_file() {
    let before = Folder::new(CHART).with(OVERLAYS);
    before.problems();
    let after = before.clone().edit("dev/kustomization.yaml", "dev", "test");
    assert!(rendered(&after, "dev").text.contains("namespace: test"));
    assert!(Arc::ptr_eq(&rendered(&before, "prod"), &rendered(&after, "prod")));
    assert!(Arc::ptr_eq(&rendered(&before, "shop"), &rendered(&after, "shop")));

    let after = after.edit("base/account.yaml", "shop", "till");
    assert!(rendered(&after, "prod").text.contains("name: till"));
}

#[test]
fn a_chart_follows_its_values_files() {
    let folder = Folder::new(CHART);
    assert!(rendered(&folder, "shop").text.contains("name: shop"));
    let folder = folder.with_values("other-values.yaml");
    assert!(rendered(&folder, "shop").text.contains("name: other"));
    let folder = folder.edit("other-values.yaml", "other", "third");
    assert!(rendered(&folder, "shop").text.contains("name: third"));
}

#[test]
fn a_fault_in_a_shared_base_is_said_once_and_mended() {
    let whole = Folder::new(OVERLAYS);
    let broken = whole.clone().edit("base/account.yaml", "automount", "automont");
    assert_eq!(broken.problems(), ["base/account.yaml:5 unknown-field"]);
    let mended = broken.fixed(FixOptions::default());
    assert_eq!(mended.text("base/account.yaml"), whole.text("base/account.yaml"));
}
