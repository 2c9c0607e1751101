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

    pub(super) fn holds(&self, object: &Value) -> bool {
        object["kind"] == self.kind && object["apiVersion"] == self.api_version
    }

    /// The path at which `object` is created.
    pub(super) fn collection(&self, object: &Value) -> String {
        let namespace = object["metadata"]["namespace"]
            .as_str()
            .filter(|name| !name.is_empty())
            .unwrap_or("default");
        let namespace = utf8_percent_encode(namespace, NON_ALPHANUMERIC);
        let scope = if self.namespaced {
            format!("/namespaces/{namespace}")
        } else {
            String::new()
        };
        format!("{}{scope}/{}", api_path(&self.api_version), self.plural)
    }
}

fn api_path(api_version: &str) -> String {
    format!(
        "/{}/{api_version}",
        if api_version.contains('/') { "apis" } else { "api" }
    )
}

pub(super) fn resources(cluster: &Cluster) -> Result<Vec<Resource>> {
    #[derive(Deserialize)]
    struct Listing {
        resources: Vec<Resource>,
    }
    let groups: Value = cluster.get("/apis")?;
    let versions = groups["groups"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|group| group["versions"].as_array());
    let mut resources = Vec::new();
    for api_version in versions
        .flatten()
        .filter_map(|version| version["groupVersion"].as_str())
        .chain(["v1"])
    {
        let listing: Listing = cluster.get(&api_path(api_version))?;
        let whole = listing
            .resources
            .into_iter()
            .filter(|resource| !resource.plural.contains('/'));
        resources.extend(whole.map(|resource| Resource {
            api_version: api_version.to_owned(),
            ..resource
        }));
    }
    resources.sort_by(|a, b| (&a.kind, &a.api_version).cmp(&(&b.kind, &b.api_version)));
    Ok(resources)
}

/// Prints and counts the kinds on which the pack and the server differ.
pub(super) fn compare(schema: &Schema, resources: &[Resource]) -> usize {
    let packed: BTreeSet<_> = schema
        .served_kinds()
        .map(|it| (&it.api_version, &it.name, it.namespaced))
        .collect();
    let served: BTreeSet<_> = resources
        .iter()
        .map(|it| (&it.api_version, &it.kind, it.namespaced))
        .collect();
    for kind @ (api_version, name, namespaced) in packed.symmetric_difference(&served) {
        let owner = if packed.contains(kind) { "pack" } else { "server" };
        println!("only the {owner} has {api_version} {name} (namespaced: {namespaced})");
    }
    println!("{} kinds are served.", served.len());
    packed.symmetric_difference(&served).count()
}
