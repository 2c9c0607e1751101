//! Rules for what objects of every kind have: names, labels, selectors and other metadata.

mod annotations;
pub(super) mod finalizers;
mod generation;
mod label_selector;
pub(super) mod labels;
pub(super) mod name;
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
    generation,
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

/// Whether the server stores the object. It only answers a review, such as a TokenReview.
pub(super) fn is_stored(cx: &Context) -> bool {
    !cx.kind_name().ends_with("Review")
}

/// Whether the server validates the metadata being walked. It does not in a StatefulSet's claim templates.
fn is_validated(cx: &Context) -> bool {
    let claim = cx.enclosing("PersistentVolumeClaim");
    let is_claim_template = claim.is_some_and(|claim| claim != cx.root);
    !is_claim_template
}
