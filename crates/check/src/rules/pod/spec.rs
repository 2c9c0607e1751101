//! Ways to look around a Pod spec.

use manifix_yaml::Node;

use crate::Context;
use crate::constraints::{items, text};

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
    items(pod, "initContainers").chain(items(pod, "containers"))
}

pub(crate) fn names<'a>(named: impl Iterator<Item = Node<'a>> + Clone) -> impl Iterator<Item = &'a str> + Clone {
    named.map(|item| text(item, "name"))
}

pub(super) fn is_sidecar(container: Node) -> bool {
    text(container, "restartPolicy") == "Always"
}

/// The claim templates that a StatefulSet adds to its Pods as volumes.
pub(super) fn claim_templates<'a>(cx: &Context<'a>) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
    cx.enclosing("StatefulSetSpec").into_iter().flat_map(|set| items(set, "volumeClaimTemplates"))
}
