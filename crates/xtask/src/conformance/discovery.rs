//! The kinds that the server says it serves.

use std::collections::BTreeSet;

use anyhow::Result;
use manifix_schema::Schema;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::Value;

use super::cluster::Cluster;

#[derive(Deserialize)]
pub(super) struct Resource {
    #[serde(skip)]
    pub(super) api_version: String,
    pub(super) kind: String,
    #[serde(rename = "name")]
    plural: String,
    namespaced: bool,
    verbs: Vec<String>,
}

impl Resource {
    pub(super) fn can_be_created(&self) -> bool {
        self.verbs.iter().any(|verb| verb == "create")
    }

    pub(super) fn is_kind_of(&self, object: &Value) -> bool {
        object["kind"] == self.kind && object["apiVersion"] == self.api_version
    }

    /// The path at which `object` is created.
    pub(super) fn collection(&self, object: &Value) -> String {
        let api = api_path(&self.api_version);
        if !self.namespaced {
            return format!("{api}/{}", self.plural);
        }
        let namespace = match object["metadata"]["namespace"].as_str() {
            None | Some("") => "default",
            Some(namespace) => namespace,
        };
        let namespace = utf8_percent_encode(namespace, NON_ALPHANUMERIC);
        format!("{api}/namespaces/{namespace}/{}", self.plural)
    }
}

fn api_path(api_version: &str) -> String {
    let has_group = api_version.contains('/');
    if has_group {
        format!("/apis/{api_version}")
    } else {
        format!("/api/{api_version}")
    }
}

#[derive(Deserialize)]
struct GroupList {
    groups: Vec<Group>,
}

#[derive(Deserialize)]
struct Group {
    versions: Vec<GroupVersion>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GroupVersion {
    group_version: String,
}

#[derive(Deserialize)]
struct ResourceList {
    resources: Vec<Resource>,
}

fn api_versions(cluster: &Cluster) -> Result<Vec<String>> {
    let mut api_versions = vec!["v1".to_owned()];
    for group in cluster.get::<GroupList>("/apis")?.groups {
        api_versions.extend(group.versions.into_iter().map(|version| version.group_version));
    }
    Ok(api_versions)
}

/// Sorted by kind, and then by API version.
pub(super) fn resources(cluster: &Cluster) -> Result<Vec<Resource>> {
    let mut resources = Vec::new();
    for api_version in api_versions(cluster)? {
        let list: ResourceList = cluster.get(&api_path(&api_version))?;
        for mut resource in list.resources {
            let is_subresource = resource.plural.contains('/');
            if !is_subresource {
                resource.api_version = api_version.clone();
                resources.push(resource);
            }
        }
    }
    resources.sort_by(|a, b| (&a.kind, &a.api_version).cmp(&(&b.kind, &b.api_version)));
    Ok(resources)
}

/// Prints and counts the kinds on which the pack and the server differ.
pub(super) fn compare(schema: &Schema, resources: &[Resource]) -> usize {
    let packed: BTreeSet<_> = schema
        .served_kinds()
        .map(|kind| (&kind.api_version, &kind.name, kind.namespaced))
        .collect();
    let served: BTreeSet<_> = resources
        .iter()
        .map(|resource| (&resource.api_version, &resource.kind, resource.namespaced))
        .collect();
    let differences: Vec<_> = packed.symmetric_difference(&served).collect();
    for &kind in &differences {
        let owner = if packed.contains(kind) { "pack" } else { "server" };
        let (api_version, name, namespaced) = kind;
        println!("only the {owner} has {api_version} {name} (namespaced: {namespaced})");
    }
    println!("{} kinds are served.", served.len());
    differences.len()
}
