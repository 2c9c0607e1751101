//! Generates the schema packs from the Go types into which the API server decodes.

mod catalog;
mod go;
mod lower;
mod merge_keys;
mod release;
mod server_facts;

use std::fs;
use std::path::Path;

use anyhow::Result;
use manifix_schema::{Schema, Version};
use serde::Serialize;

use lower::TypeTable;
use release::Release;

pub(crate) fn generate(folder: &Path, merge_keys_file: &Path) -> Result<()> {
    let releases = Version::all().map(Release::load).collect::<Result<Vec<_>>>()?;
    for release in &releases {
        let mut types = TypeTable::new(release, &releases);
        let any_kind = types.any_kind()?;
        let list_kind = types.list_kind()?;
        let kinds = catalog::kinds(release, &releases, &mut types)?;
        let schema = Schema {
            version: release.version,
            kinds,
            packed_types: Default::default(),
            unpacked_types: types.finish(),
            any_kind,
            list_kind,
            document_type: None,
        };
        fs::write(folder.join(format!("{}.json", schema.version)), render(&schema)?)?;
        if schema.version == merge_keys::KUSTOMIZE_VERSION {
            fs::write(merge_keys_file, merge_keys::table(release, &schema))?;
        }
        println!(
            "{}: {} kinds served, {} types",
            schema.version,
            schema.served_kinds().count(),
            schema.type_count()
        );
    }
    Ok(())
}

/// JSON with a kind or a type to a line, so that a change can be reviewed and a type read by itself.
fn render(schema: &Schema) -> Result<String> {
    let Schema {
        version,
        kinds,
        unpacked_types: types,
        any_kind,
        list_kind,
        packed_types: _,
        document_type: _,
    } = schema;
    Ok(format!(
        "{{\"version\":\"{version}\",\"any_kind\":{},\"list_kind\":{},\n\"kinds\":[\n{}\n],\n\"types\":[\n{}\n]}}\n",
        any_kind.index(),
        list_kind.index(),
        json_lines(kinds)?,
        json_lines(types)?,
    ))
}

fn json_lines(items: &[impl Serialize]) -> Result<String> {
    let mut lines = Vec::new();
    for item in items {
        lines.push(serde_json::to_string(item)?);
    }
    Ok(lines.join(",\n"))
}
