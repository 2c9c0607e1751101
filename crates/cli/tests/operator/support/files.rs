//! Finds, copies and compares the files that the tests work on.

use std::fs;
use std::path::{Path, PathBuf};

use manifix_yaml::{Document, split_documents};
use serde_json::Value;
use similar::TextDiff;

/// A path under `crates/operator/tests/fixtures`.
pub(crate) fn fixture(path: &str) -> PathBuf {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../operator/tests/fixtures");
    fixtures.join(path)
}

/// An empty folder under `target/tmp/operator`. It stays after the test, so that a failure can be looked into.
pub(crate) fn fresh_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("operator").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The files and folders in `folder`, in order. There has to be at least one.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = listing.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty(), "{} is empty", folder.display());
    paths.sort();
    paths
}

pub(crate) fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for source in entries(from) {
        let target = to.join(source.file_name().unwrap());
        if source.is_dir() {
            copy_folder(&source, &target);
        } else {
            fs::copy(&source, &target).unwrap();
        }
    }
}

/// Compares two YAML streams as data, and fails with a diff that names `subject`.
///
/// Descriptions are left out, because those of imported types differ in wording.
#[track_caller]
pub(crate) fn assert_same_data(ours: &str, controller_gen: &str, subject: &Path) {
    let ours = as_json(ours);
    let theirs = as_json(controller_gen);
    assert!(
        !theirs.is_empty(),
        "controller-gen wrote nothing for {}",
        subject.display()
    );
    assert!(
        ours == theirs,
        "{} differs:\n{}",
        subject.display(),
        TextDiff::from_lines(&theirs, &ours)
            .unified_diff()
            .header("controller-gen", "manifix")
    );
}

fn as_json(yaml: &str) -> String {
    let mut json = String::new();
    for span in split_documents(yaml) {
        let document = Document::parse(yaml, span).unwrap_or_else(|error| panic!("{error:?} in\n{yaml}"));
        if let Some(root) = document.root() {
            let mut value = root.to_json();
            remove_descriptions(&mut value);
            json += &format!("{value:#}\n");
        }
    }
    json
}

fn remove_descriptions(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            // A property may be called `description` too, and then has a schema as its value.
            entries.retain(|key, value| key != "description" || !value.is_string());
            entries.values_mut().for_each(remove_descriptions);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_descriptions),
        _ => {}
    }
}
