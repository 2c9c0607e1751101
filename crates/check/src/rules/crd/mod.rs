//! CustomResourceDefinitions. What needs a JSON Schema validator or CEL is not checked here.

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

use crate::Context;
use crate::cases::Fixture;
use crate::lookup::string_at;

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

/// Whether the CRD is written in `v1`. The beta API, which 1.21 still serves, demands less of it.
fn is_v1(cx: &Context) -> bool {
    string_at(cx.root, "apiVersion").ends_with("/v1")
}
