//! Admission webhooks and policies. An extension compiles the CEL in them.

mod client_config;
mod match_rule;
mod policy;
mod policy_binding;
pub(super) mod webhook;

use crate::cases::Fixture;

family![client_config, match_rule, policy, policy_binding, webhook];

pub(super) const WEBHOOK: Fixture = Fixture(
    "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}, \
    webhooks: [{name: a.b.example, admissionReviewVersions: [v1], sideEffects: None, \
    clientConfig: {service: {name: s, namespace: shop}}}]}",
    "/webhooks/0",
);
