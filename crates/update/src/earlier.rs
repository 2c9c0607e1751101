//! What the earlier text of an object stands for, and whether the object is updated at all.

use manifix_yaml::Node;
use serde_json::Value as Json;

/// Where `kubectl apply` keeps the manifest that it was last given.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The earlier version of an object.
pub(crate) struct Earlier {
    /// As it is written.
    pub(crate) object: Json,
    /// The manifest that was last applied. Null for a live object that was made in another way.
    pub(crate) last_applied: Json,
    pub(crate) is_live: bool,
}

impl Earlier {
    pub(crate) fn read(node: Node) -> Self {
        let object = node.to_json();
        let is_live = is_live(node);
        let last_applied = if is_live {
            let annotation = object["metadata"]["annotations"][LAST_APPLIED].as_str();
            serde_json::from_str(annotation.unwrap_or_default()).unwrap_or_default()
        } else {
            object.clone()
        };
        Self {
            object,
            last_applied,
            is_live,
        }
    }
}

/// Whether `object` was read from a cluster, and so has all that the server added to it.
pub fn is_live(object: Node) -> bool {
    let Some(metadata) = object.get("metadata") else {
        return false;
    };
    let is_set = |node: Option<Node>| node.is_some_and(|node| !node.is_empty());
    let mut server_fields = ["uid", "resourceVersion", "creationTimestamp"].into_iter();
    let last_applied = metadata.get("annotations").and_then(|all| all.get(LAST_APPLIED));
    is_set(last_applied) || server_fields.any(|name| is_set(metadata.get(name)))
}

/// Whether the manifest tells Helm, Argo CD, Flux or kapp to delete the object and create it again.
pub(crate) fn is_recreated(manifest: &Json) -> bool {
    let metadata = &manifest["metadata"];
    let setting = |key: &str| {
        let value = metadata["annotations"][key]
            .as_str()
            .or(metadata["labels"][key].as_str());
        value.unwrap_or_default()
    };
    let is_hook = !setting("helm.sh/hook").is_empty() || !setting("argocd.argoproj.io/hook").is_empty();
    is_hook
        || setting("argocd.argoproj.io/sync-options").contains("Force=true")
        || setting("kustomize.toolkit.fluxcd.io/force").eq_ignore_ascii_case("enabled")
        || setting("kapp.k14s.io/update-strategy").ends_with("-replace")
}
