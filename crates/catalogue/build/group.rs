//! Reads the package of one API group. It has a folder for each version, and in that a module for each kind.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::interner::Interner;
use crate::model::{Group, Kind, Schemas};
use crate::module::Module;
use crate::{Result, resource};

pub(crate) fn read(source_folder: &Path) -> Result<(Group, Schemas)> {
    let group = listed_group(&fs::read_to_string(source_folder.join("lib.rs"))?)?;
    let versions: BTreeSet<&String> = group.kinds.iter().flat_map(|kind| &kind.versions).collect();

    let mut texts = Interner::new();
    let mut types = Interner::new();
    let mut resources = Vec::new();
    for version in versions {
        for file in modules_in(&source_folder.join(version))? {
            let module = Module::parse(&fs::read_to_string(&file)?, &mut texts)
                .map_err(|error| format!("{}: {error}", file.display()))?;
            resources.extend(resource::convert(&module, &texts, &mut types));
        }
    }
    if resources.is_empty() {
        return Err("the package has no type for any of its kinds".into());
    }
    let schemas = Schemas {
        texts: texts.into_values(),
        types: types.into_values(),
        resources,
    };
    Ok((group, schemas))
}

/// Reads the list of kinds in the package's documentation. It alone names the kinds without a `spec`, for which the
/// package has no type. Each `## GROUP/VERSION` is followed by lines of ``- `KIND` ``.
fn listed_group(documentation: &str) -> Result<Group> {
    let mut heading = None;
    let mut versions_by_kind: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for line in documentation.lines() {
        if let Some(api_version) = line.strip_prefix("## ") {
            heading = api_version.split_once('/');
        } else if let (Some(item), Some((_, version))) = (line.strip_prefix("- "), heading) {
            let versions = versions_by_kind.entry(item.trim_matches('`')).or_default();
            versions.push(version.to_owned());
        }
    }
    let (name, _) = heading.ok_or("the package's documentation lists no kinds")?;
    let kinds = versions_by_kind.into_iter().map(|(name, versions)| Kind {
        name: name.to_owned(),
        versions,
        release: None,
    });
    Ok(Group {
        name: name.to_owned(),
        kinds: kinds.collect(),
    })
}

/// Sorted, so that every build writes the same bytes.
fn modules_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        if !file.ends_with("mod.rs") {
            files.push(file);
        }
    }
    files.sort();
    Ok(files)
}
