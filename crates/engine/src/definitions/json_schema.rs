//! Takes the JSON Schema files that kubeconform reads in place of CRDs.
//!
//! Such a file seldom says what it is for. Its name does, in lower case: `GROUP/KIND_VERSION.json`, `KIND_VERSION.json`
//! or `KIND-START_OF_GROUP-VERSION.json`. So a CRD is made of it only once a manifest has given the full names.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use manifix_diagnostic::{FileId, Files};
use manifix_filetype::CRD_KIND;
use serde_json::{Map, Value as Json, json};

use super::{CRD_API_VERSION, Crd};
use crate::catalogue::Mentions;
use crate::workspace::Entry;
use crate::{File, Workspace};

#[derive(Default)]
pub(super) struct Schemas {
    /// By their kind, in lower case.
    files: HashMap<String, Vec<(FileId, SchemaName)>>,
    /// `None` where the files turned out to be of no use.
    crds: Mutex<HashMap<GroupKind, Option<Arc<Crd>>>>,
}

type GroupKind = (String, String);

/// What a schema's path says of it.
struct SchemaName {
    kind: String,
    version: String,
    /// The whole group, or its part up to the first dot.
    group: Option<String>,
}

pub(super) fn is_schema_file(file: &File) -> bool {
    SchemaName::of(file).is_some()
}

impl SchemaName {
    fn of(file: &File) -> Option<Self> {
        let stem = file.path.file_name()?.to_str()?.strip_suffix(".json")?.to_lowercase();
        let is_crd = file.text.contains(&format!("\"{CRD_KIND}\""));
        if is_crd || !file.text.contains("\"properties\"") {
            return None;
        }
        let (rest, version) = stem.rsplit_once(['_', '-'])?;
        if !version.strip_prefix('v')?.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let folder = file.path.parent().and_then(|folder| folder.file_name()?.to_str());
        let is_group = |folder: &&str| {
            folder
                .rsplit_once('.')
                .is_some_and(|(_, last)| last.chars().all(char::is_alphabetic))
        };
        let (kind, group) = match rest.split_once(['_', '-']) {
            Some((kind, group)) => (kind, Some(group)),
            None => (rest, folder.filter(is_group)),
        };
        Some(Self {
            kind: kind.to_owned(),
            version: version.to_owned(),
            group: group.map(str::to_owned),
        })
    }

    fn fits_group(&self, group: &str) -> bool {
        self.group
            .as_deref()
            .is_none_or(|named| named == group || group.split('.').next() == Some(named))
    }
}

impl Schemas {
    /// Returns whether the file is a schema.
    pub(super) fn add(&mut self, entry: &Entry) -> bool {
        let Some(name) = SchemaName::of(&entry.file) else {
            return false;
        };
        self.files.entry(name.kind.clone()).or_default().push((entry.id, name));
        true
    }

    /// A CRD for each mentioned kind that has a schema in a mentioned version, and no definition otherwise.
    pub(super) fn crds_for(&self, workspace: &Workspace, mentions: &Mentions) -> Vec<Arc<Crd>> {
        let mut found = Vec::new();
        for kind in &mentions.kinds {
            let Some(files) = self.files.get(&kind.to_lowercase()) else {
                continue;
            };
            for (group, version) in &mentions.api_versions {
                let has_schema = files
                    .iter()
                    .any(|(_, name)| name.fits_group(group) && name.version == *version);
                let is_built_in = workspace
                    .built_in
                    .checker
                    .schema()
                    .kinds
                    .iter()
                    .any(|known| known.group() == group);
                if has_schema && !is_built_in && !workspace.clusters().has_given(group, kind) {
                    let mut crds = self.crds.lock().unwrap_or_else(PoisonError::into_inner);
                    let crd = crds.entry((group.clone(), kind.clone()));
                    found.extend(crd.or_insert_with(|| make_crd(workspace, files, group, kind)).clone());
                }
            }
        }
        found
    }
}

/// One CRD, with a version for each of the `files` that is for this group.
fn make_crd(workspace: &Workspace, files: &[(FileId, SchemaName)], group: &str, kind: &str) -> Option<Arc<Crd>> {
    let mut versions = Vec::new();
    for (file, name) in files.iter().filter(|(_, name)| name.fits_group(group)) {
        let text = workspace.text(*file).trim_start_matches('\u{feff}');
        let Ok(mut schema) = serde_json::from_str::<Json>(text) else {
            continue;
        };
        if is_for_another_group(&schema, group) {
            continue;
        }
        make_structural(&mut schema);
        versions.push(json!({
            "name": name.version,
            "served": true,
            // The file does not say. With this subresource a resource's `status` is ignored, which raises no alarm.
            "subresources": {"status": {}},
            "schema": {"openAPIV3Schema": schema},
        }));
    }
    if versions.is_empty() {
        return None;
    }
    let spec = json!({"group": group, "names": {"kind": kind}, "scope": "Namespaced", "versions": versions});
    let crd = json!({"apiVersion": CRD_API_VERSION, "kind": CRD_KIND, "spec": spec});
    Some(Arc::new(Crd::from_json(&crd)))
}

/// The schemas of built-in kinds name their group, so `service-v1.json` is not taken for Knative's Service.
fn is_for_another_group(schema: &Json, group: &str) -> bool {
    let named = schema["x-kubernetes-group-version-kind"].as_array();
    named.is_some_and(|kinds| kinds.iter().all(|kind| kind["group"] != group))
}

/// Undoes what turned a CRD's schema into plain JSON Schema.
fn make_structural(schema: &mut Json) {
    let Some(keywords) = schema.as_object_mut() else { return };
    // A CRD refuses unknown fields without being told to.
    if keywords.get("additionalProperties") == Some(&Json::Bool(false)) {
        keywords.remove("additionalProperties");
    }
    // What a reference leads to is not at hand.
    if keywords.remove("$ref").is_some() {
        keywords.insert("x-kubernetes-preserve-unknown-fields".into(), true.into());
    }
    simplify_type(keywords);

    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Json::Object(fields)) => fields.values_mut().for_each(make_structural),
            ("allOf" | "anyOf" | "oneOf", Json::Array(branches)) => branches.iter_mut().for_each(make_structural),
            ("items" | "additionalProperties" | "not", nested) => make_structural(nested),
            _ => {}
        }
    }
}

/// A CRD has no list of types. It has `nullable` and `x-kubernetes-int-or-string`.
fn simplify_type(keywords: &mut Map<String, Json>) {
    let mut types: Vec<String> = match (keywords.get("type"), keywords.get("oneOf")) {
        (Some(Json::Array(types)), _) => types.iter().filter_map(Json::as_str).map(str::to_owned).collect(),
        (None, Some(branches)) if *branches == json!([{"type": "string"}, {"type": "integer"}]) => {
            keywords.remove("oneOf");
            vec!["string".into(), "integer".into()]
        }
        _ => return,
    };
    keywords.remove("type");
    if types.iter().any(|name| name == "null") {
        keywords.insert("nullable".into(), true.into());
        types.retain(|name| name != "null");
    }
    types.sort();
    match &Vec::from_iter(types.iter().map(String::as_str))[..] {
        [only] => keywords.insert("type".into(), (*only).into()),
        ["integer", "string"] => keywords.insert("x-kubernetes-int-or-string".into(), true.into()),
        _ => keywords.insert("x-kubernetes-preserve-unknown-fields".into(), true.into()),
    };
}
