//! CustomResourceDefinitions. What needs a JSON Schema validator or CEL is not judged here.

mod approval;
mod column;
mod conversion;
pub(super) mod examples;
mod field_path;
mod junctor;
mod list_type;
mod names;
mod root_schema;
mod schema_keyword;
mod selectable_field;
mod structural;
mod validation_rule;
mod versions;

use crate::cases::Fixture;

family![
    approval,
    column,
    conversion,
    junctor,
    list_type,
    names,
    root_schema,
    schema_keyword,
    selectable_field,
    structural,
    validation_rule,
    versions
];

const CRD: Fixture = Fixture(
    "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pets.example.com}, \
    spec: {group: example.com, scope: Cluster, names: {kind: Pet, plural: pets}, versions: [{name: v1, served: true, \
    storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}]}}",
    "/spec",
);
const VERSION: Fixture = CRD.at("/spec/versions/0");
const ROOT: Fixture = CRD.at("/spec/versions/0/schema/openAPIV3Schema");
pub(super) const FIELD: Fixture = CRD.at("/spec/versions/0/schema/openAPIV3Schema/properties/spec");

/// The beta API, which 1.21 still serves, takes schemas that are not structural.
fn is_strict(cx: &crate::Context) -> bool {
    crate::lookup::string_at(cx.root, "apiVersion").ends_with("/v1")
}
