//! Holds each folder under `fixtures` against what controller-gen made of it. `./dev controller-gen` renews that.

use std::fs;
use std::path::{Path, PathBuf};

use manifix_crdgen::{Options, SourceFile, generate};
use serde::Deserialize;
use serde_json::Value;

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

fn sources(path: &Path) -> Vec<SourceFile> {
    match path.extension() {
        _ if path.is_dir() => entries(path).iter().flat_map(|entry| sources(entry)).collect(),
        Some(go) if go == "go" => vec![SourceFile::new(
            path.to_str().unwrap(),
            fs::read_to_string(path).unwrap(),
        )],
        _ => Vec::new(),
    }
}

/// From a file with controller-gen's own options.
fn options(fixture: &Path) -> Options {
    let written = fs::read_to_string(fixture.join("options")).unwrap_or_default();
    let mut options = Options::default();
    options.max_desc_len = written
        .trim()
        .split(',')
        .find_map(|option| option.strip_prefix("maxDescLen=")?.parse().ok());
    options.embedded_object_meta = written.contains("generateEmbeddedObjectMeta=true");
    options.allow_floats = written.contains("allowDangerousTypes=true");
    options.ignore_unexported_fields = written.contains("ignoreUnexportedFields=true");
    options
}

fn differences(path: &str, ours: &Value, theirs: &Value) -> Vec<String> {
    match (ours, theirs) {
        _ if ours == theirs => Vec::new(),
        (Value::Object(a), Value::Object(b)) => {
            let keys = a.keys().chain(b.keys().filter(|key| !a.contains_key(*key)));
            keys.flat_map(|key| differences(&format!("{path}.{key}"), &ours[key], &theirs[key]))
                .collect()
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => (0..a.len())
            .flat_map(|at| differences(&format!("{path}[{at}]"), &a[at], &b[at]))
            .collect(),
        _ => vec![format!("{path}: ours is {ours}, controller-gen's {theirs}")],
    }
}

fn assert_all_equal(save: fn(&str) -> String) {
    let fixtures = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    assert!(!fixtures.is_empty());
    let mut failures = Vec::new();
    for fixture in fixtures {
        let files: Vec<_> = sources(&fixture)
            .into_iter()
            .map(|file| SourceFile::new(file.path, save(&file.text)))
            .collect();
        let generated = generate(&files, &options(&fixture), None);
        let expected = fs::read_to_string(fixture.join("expected.yaml")).unwrap();
        let documents = serde_yaml::Deserializer::from_str(&expected);
        let mut theirs: Vec<_> = documents
            .map(|document| Value::deserialize(document).unwrap())
            .collect();
        let mut ours: Vec<_> = generated.crds.into_iter().map(|crd| crd.definition.to_json()).collect();
        for crds in [&mut ours, &mut theirs] {
            crds.sort_by_key(|crd| crd["spec"]["names"]["kind"].to_string());
        }
        let name = fixture.file_name().unwrap().to_string_lossy();
        failures.extend(differences(&name, &ours.into(), &theirs.into()));
        failures.extend(
            generated
                .assumptions
                .iter()
                .map(|assumption| format!("{name}: {assumption}")),
        );
        failures.extend(
            generated
                .diagnostics
                .iter()
                .map(|(file, diagnostic)| format!("{}: {}", files[*file].path, diagnostic.message)),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_fixture_gives_what_controller_gen_gives() {
    assert_all_equal(str::to_owned);
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    assert_all_equal(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
}
