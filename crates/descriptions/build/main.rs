//! Makes the table of descriptions from the source of k8s-openapi, so that none is committed here.
//!
//! The crate's `schemars` feature would give the same descriptions, but only for one Kubernetes release in a build,
//! and only for types that are named one by one. Its source holds every type of five releases.

mod definition;

use std::collections::HashSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use self::definition::Definition;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const NOTICE: &str = "Descriptions from the Kubernetes API, copyright The Kubernetes Authors, as published in the \
                      k8s-openapi crate. Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=Cargo.toml");
    if env::var_os("CARGO_FEATURE_BUNDLED").is_none() {
        return Ok(());
    }
    let types = describe_types(&k8s_openapi_source()?)?;
    if !types["core/v1.Container"]["fields"]["image"].is_string() {
        return Err("k8s-openapi's source is not laid out as this script expects".into());
    }
    let table = json!({ "notice": NOTICE, "types": types });
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out_dir.join("descriptions.json"), table.to_string())?;
    Ok(())
}

/// The descriptions by type id. The newest release's wording wins, and older releases add what it has dropped.
fn describe_types(source_folder: &Path) -> Result<Value> {
    let mut files = Vec::new();
    // Each release has a folder, such as `v1_37`. The files beside those are not generated.
    for entry in fs::read_dir(source_folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect_files(&path, &mut files)?;
        }
    }
    // The newest release comes first.
    files.sort();
    files.reverse();

    let mut types = json!({});
    let mut parsed = HashSet::new();
    for file in files {
        let source = fs::read_to_string(&file)?;
        let Some(schema_impl) = definition::find_schema_impl(&source) else {
            continue;
        };
        // Most types are the same in every release, and parsing is the slow part.
        let is_new = parsed.insert(schema_impl.to_owned());
        if is_new {
            let definition = Definition::parse(schema_impl).map_err(|error| format!("{}: {error}", file.display()))?;
            add_missing_descriptions(&mut types, definition)?;
        }
    }
    Ok(types)
}

fn add_missing_descriptions(types: &mut Value, definition: Definition) -> Result<()> {
    let Definition { name, schema } = definition;
    let id = type_id(&name).ok_or_else(|| format!("`{name}` has no group and version"))?;
    if let Some(text) = schema.description {
        set_if_missing(&mut types[&id]["text"], text);
    }
    for (field, field_schema) in schema.properties {
        if let Some(text) = field_schema.description {
            set_if_missing(&mut types[&id]["fields"][field], text);
        }
    }
    Ok(())
}

fn set_if_missing(slot: &mut Value, text: String) {
    if slot.is_null() {
        *slot = text.into();
    }
}

/// `core/v1.Pod` for `io.k8s.api.core.v1.Pod`.
fn type_id(definition_name: &str) -> Option<String> {
    let parts: Vec<_> = definition_name.split('.').collect();
    let [group, version, name] = parts.last_chunk()?;
    Some(format!("{group}/{version}.{name}"))
}

/// The `src` folder of the k8s-openapi that Cargo has downloaded.
fn k8s_openapi_source() -> Result<PathBuf> {
    let output = Command::new(env::var("CARGO")?)
        .args(["metadata", "--format-version=1", "--locked"])
        .output()?;
    if !output.status.success() {
        return Err(format!("cargo metadata failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let metadata: Value = serde_json::from_slice(&output.stdout)?;
    let packages = metadata["packages"]
        .as_array()
        .ok_or("cargo metadata lists no packages")?;
    let package = packages.iter().find(|package| package["name"] == "k8s-openapi");
    let manifest = package
        .and_then(|package| package["manifest_path"].as_str())
        .ok_or("k8s-openapi is missing")?;
    Ok(Path::new(manifest).with_file_name("src"))
}

fn collect_files(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect_files(&path, files)?;
        } else {
            files.push(path);
        }
    }
    Ok(())
}
