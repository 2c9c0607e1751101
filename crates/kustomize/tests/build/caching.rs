//! The cache shares what has not changed, and notices what has.

use std::path::Path;
use std::sync::Arc;

use manifix_diagnostic::FileId;
use manifix_filetree::{FileContent, FileTree};
use manifix_kustomize::{Build, Cache, NoCharts, Outcome, build, trial_build};

use crate::overlay;

fn cached(files: &FileTree, folder: &str, cache: &Cache) -> Arc<Build> {
    build(files, Path::new(folder), &NoCharts, cache).unwrap()
}

#[test]
fn an_overlay_shares_the_objects_that_it_leaves_alone() {
    let (files, cache) = (overlay("resources: [../base]\n"), Cache::default());
    let (app, base) = (cached(&files, "app", &cache), cached(&files, "base", &cache));
    assert!(Arc::ptr_eq(&app.objects[0].yaml.text, &base.objects[0].yaml.text));
    assert!(Arc::ptr_eq(&app, &cached(&files, "app", &cache)));
}

#[test]
fn a_file_that_goes_or_comes_back_in_a_base_is_noticed() {
    let (mut files, cache) = (overlay("resources: [../base]\n"), Cache::default());
    let path = Path::new("base/web.yaml");
    assert_eq!(cached(&files, "app", &cache).outcome(), Outcome::Builds);
    files.remove(path);
    assert_eq!(cached(&files, "app", &cache).outcome(), Outcome::Fails);
    files.insert(
        path,
        FileId(9),
        FileContent::Text("{kind: A, metadata: {name: a}}".into()),
    );
    assert_eq!(cached(&files, "app", &cache).text(), "kind: A\nmetadata:\n  name: a\n");
}

#[test]
fn a_trial_keeps_its_bases_and_not_itself() {
    let (files, cache) = (overlay("resources: [../base]\n"), Cache::default());
    let tried = trial_build(&files, Path::new("app"), &NoCharts, &cache).unwrap();
    assert_eq!(Arc::strong_count(&tried), 1);
    let base = cached(&files, "base", &cache);
    assert!(Arc::ptr_eq(&tried.objects[0].yaml.text, &base.objects[0].yaml.text));
}
