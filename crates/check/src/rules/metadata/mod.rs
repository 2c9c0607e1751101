//! Names, labels and selectors: what objects of every kind have.

mod annotations;
mod finalizers;
mod label_selector;
pub(super) mod labels;
mod name;
mod namespace;
mod node_selector;
mod owner_references;
mod pod_security_labels;
mod template_metadata;

use crate::Context;
use crate::cases::Fixture;

family![
    annotations,
    finalizers,
    label_selector,
    labels,
    name,
    namespace,
    node_selector,
    owner_references,
    pod_security_labels,
    template_metadata
];

const METADATA: Fixture = Fixture("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}", "/metadata");

/// A review is a question to the server, which never stores it.
fn is_stored(cx: &Context) -> bool {
    !cx.kind_name().ends_with("Review")
}

/// Whether the server looks at the metadata being walked. It does not in a StatefulSet's claim templates.
fn is_validated(cx: &Context) -> bool {
    cx.enclosing("PersistentVolumeClaim")
        .is_none_or(|claim| claim == cx.root)
}
