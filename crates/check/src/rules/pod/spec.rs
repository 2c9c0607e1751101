//! Ways to look around a Pod spec.

use manifix_yaml::{Entry, Node};

use crate::Context;
use crate::formats::is_extended_resource;
use crate::lookup::{entries_at, items_at, string_at};

/// The spec around the node being checked.
pub(super) fn pod<'a>(cx: &Context<'a>) -> Node<'a> {
    cx.enclosing("PodSpec").unwrap_or(cx.root)
}

/// Whether it is a Pod's own spec. The server is more lenient with a template, and fills in less of it.
pub(crate) fn is_pod(cx: &Context) -> bool {
    cx.kind_name() == "Pod"
}

/// Init containers first.
pub(crate) fn containers(pod: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    items_at(pod, "initContainers").chain(items_at(pod, "containers"))
}

pub(crate) fn names<'a>(named: impl Iterator<Item = Node<'a>> + Clone) -> impl Iterator<Item = &'a str> + Clone {
    named.map(|item| string_at(item, "name"))
}

pub(super) fn is_sidecar(container: Node) -> bool {
    string_at(container, "restartPolicy") == "Always"
}

pub(super) fn limits_and_requests(resources: Node<'_>) -> impl Iterator<Item = Entry<'_>> + Clone {
    entries_at(resources, "limits").chain(entries_at(resources, "requests"))
}

/// Whether a request for the resource must equal its limit.
pub(crate) fn cannot_be_overcommitted(resource: &str) -> bool {
    is_extended_resource(resource) || resource.starts_with("hugepages-")
}

/// The claim templates that a StatefulSet adds to its Pods as volumes.
pub(super) fn claim_templates<'a>(cx: &Context<'a>) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
    cx.enclosing("StatefulSetSpec")
        .into_iter()
        .flat_map(|set| items_at(set, "volumeClaimTemplates"))
}
