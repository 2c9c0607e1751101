//! Gathers the descriptions from the source of k8s-openapi, so that none is committed here.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const NOTICE: &str = "Descriptions from the Kubernetes API, copyright The Kubernetes Authors, as published in the \
                      k8s-openapi crate. Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=Cargo.toml");
    if env::var_os("CARGO_FEATURE_BUNDLED").is_none() {
        return Ok(());
    }
    let mut types = json!({});
    // Releases come in order, so the newest wording wins and older ones fill in what it has dropped.
    for file in files_under(&source_folder()?)? {
        gather(&fs::read_to_string(&file)?, &mut types).map_err(|error| format!("{}: {error}", file.display()))?;
    }
    if !types["core/v1.Container"]["fields"]["image"].is_string() {
        return Err("k8s-openapi's source is no longer laid out as this script expects".into());
    }
    let table = json!({ "notice": NOTICE, "types": types });
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("descriptions.json"),
        table.to_string(),
    )?)
}

fn source_folder() -> Result<PathBuf> {
    let output = Command::new(env::var("CARGO")?)
        .args(["metadata", "--format-version=1", "--locked"])
        .output()?;
    if !output.status.success() {
        return Err(format!("cargo metadata failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let metadata: Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == "k8s-openapi");
    let manifest = package
        .and_then(|package| package["manifest_path"].as_str())
        .ok_or("k8s-openapi is missing")?;
    Ok(Path::new(manifest).with_file_name("src"))
}

fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        files.extend(files_under(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}

/// Reads one generated file's `JsonSchema` implementation, in which the indent tells a type's text from a field's.
fn gather(source: &str, types: &mut Value) -> Result<()> {
    const TYPE_INDENT: usize = 12;
    const FIELD_INDENT: usize = 16;
    const FIELD_TEXT_INDENT: usize = 20;

    let Some((id, schema)) = type_id(source).zip(source.split_once("JsonSchema for ")) else {
        return Ok(());
    };
    let mut field = "";
    for line in schema.1.lines() {
        let code = line.trim_start();
        match (line.len() - code.len(), description(code)?) {
            (TYPE_INDENT, Some(text)) => types[&id]["text"] = text.into(),
            (FIELD_INDENT, _) => field = code.split('"').nth(1).unwrap_or(field),
            (FIELD_TEXT_INDENT, Some(text)) => types[&id]["fields"][field] = text.into(),
            _ => {}
        }
    }
    Ok(())
}

/// `core/v1.Pod`, from `io.k8s.api.core.v1.Pod`.
fn type_id(source: &str) -> Option<String> {
    let mut parts = source
        .lines()
        .next()?
        .strip_prefix("// Generated from definition ")?
        .rsplit('.');
    let (name, version, group) = (parts.next()?, parts.next()?, parts.next()?);
    Some(format!("{group}/{version}.{name}"))
}

fn description(code: &str) -> Result<Option<String>> {
    let Some((_, rest)) = code.split_once("\"description\"") else {
        return Ok(None);
    };
    let Some((open, close)) = rest.find('"').zip(rest.rfind('"')) else {
        return Ok(None);
    };
    // The generator uses only the escapes that Rust and JSON share.
    Ok(Some(serde_json::from_str(&rest[open..=close])?))
}
