//! Lookups in a Pod spec that several rules share.

use manifix_yaml::{Entry, Node};

use crate::Context;
use crate::formats::is_extended_resource;
use crate::lookup::{entries_at, items_at, string_at};

/// The Pod spec around the node being checked.
pub(super) fn enclosing_pod<'a>(cx: &Context<'a>) -> Node<'a> {
    cx.enclosing("PodSpec").unwrap_or(cx.root)
}

/// Whether the object is a Pod, and not a workload with a Pod template.
///
/// The server is more lenient with a template, and sets fewer defaults in it.
pub(crate) fn is_pod(cx: &Context) -> bool {
    cx.kind_name() == "Pod"
}

/// The init containers, and then the regular ones.
pub(crate) fn containers(pod: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    items_at(pod, "initContainers").chain(items_at(pod, "containers"))
}

/// The `name` of each item, or the empty string if it has none.
pub(crate) fn names<'a>(items: impl Iterator<Item = Node<'a>> + Clone) -> impl Iterator<Item = &'a str> + Clone {
    items.map(|item| string_at(item, "name"))
}

/// Whether the node being checked is in an init container.
pub(super) fn is_in_init_container(cx: &Context) -> bool {
    let container = cx.enclosing("Container");
    items_at(enclosing_pod(cx), "initContainers").any(|init_container| Some(init_container) == container)
}

/// Whether an init container keeps running beside the regular containers.
pub(super) fn is_sidecar(container: Node) -> bool {
    string_at(container, "restartPolicy") == "Always"
}

pub(super) fn limits_and_requests(resources: Node<'_>) -> impl Iterator<Item = Entry<'_>> + Clone {
    entries_at(resources, "limits").chain(entries_at(resources, "requests"))
}

/// Whether it is a resource such as `hugepages-2Mi`.
pub(super) fn is_huge_pages(resource: &str) -> bool {
    resource.starts_with("hugepages-")
}

/// Whether a request for the resource must equal its limit.
pub(crate) fn cannot_be_overcommitted(resource: &str) -> bool {
    is_extended_resource(resource) || is_huge_pages(resource)
}
