//! The manifests that the cases of the rules on CEL change.

use manifix_check::cases::Fixture;

/// The schema of a CRD's `spec`.
pub(super) const SPEC: Fixture = Fixture(
    "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pets.example.com}, \
    spec: {group: example.com, scope: Cluster, names: {kind: Pet, plural: pets}, versions: [{name: v1, served: true, \
    storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: { \
    name: {type: string, maxLength: 63}, legs: {type: integer}, max-age: {type: integer}, \
    notes: {x-kubernetes-preserve-unknown-fields: true}, tricks: {type: array, items: {type: string}}}}}}}}]}}",
    "/spec/versions/0/schema/openAPIV3Schema/properties/spec",
);
pub(super) const ROOT: Fixture = SPEC.at("/spec/versions/0/schema/openAPIV3Schema");
pub(super) const LEGS: Fixture = SPEC.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/legs");
pub(super) const NOTES: Fixture = SPEC.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/notes");
pub(super) const TRICKS: Fixture = SPEC.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/tricks");
pub(super) const TRICK: Fixture =
    SPEC.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/tricks/items");

pub(super) const POLICY: Fixture = Fixture(
    "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: a}, \
    spec: {variables: [{name: limit, expression: '5'}], validations: [{expression: 'true'}], matchConstraints: \
    {resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}}}",
    "/spec",
);

pub(super) const MUTATING_POLICY: Fixture = Fixture(
    "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy, metadata: {name: a}, \
    spec: {reinvocationPolicy: Never, matchConstraints: \
    {resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}}}",
    "/spec",
);

pub(super) const WEBHOOK: Fixture = Fixture(
    "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}, \
    webhooks: [{name: a.b.example, admissionReviewVersions: [v1], sideEffects: None, \
    clientConfig: {service: {name: s, namespace: shop}}}]}",
    "/webhooks/0",
);

pub(super) const SELECTOR: Fixture = Fixture(
    "{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: a}, spec: {spec: {devices: \
    {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: [{cel: {expression: 'true'}}]}}]}}}}",
    "/spec/spec/devices/requests/0/exactly/selectors/0/cel",
);
