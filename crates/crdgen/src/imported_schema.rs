//! Decodes the schemas in the table of imported types.

use manifix_crd::JsonSchemaProps;
use manifix_descriptions::Descriptions;
use serde_json::{Map, Value};

use crate::imported::ImportedType;
use crate::schema::{Schema, TypeId};

/// Types that are only ever inlined have no descriptions of their own; their fields are described in these.
const DESCRIBED_IN: &[(&str, &str)] = &[
    ("meta/v1.TypeMeta", "core/v1.Pod"),
    ("core/v1.VolumeSource", "core/v1.Volume"),
    ("core/v1.ProbeHandler", "core/v1.Probe"),
    ("core/v1.PersistentVolumeSource", "core/v1.PersistentVolumeSpec"),
    ("core/v1.EphemeralContainerCommon", "core/v1.EphemeralContainer"),
];

pub(crate) fn schema_of(imported: ImportedType, descriptions: Option<&Descriptions>) -> Schema {
    let encoded = serde_json::from_str(imported.encoded_schema()).unwrap_or_default();
    let mut schema = decode(imported, encoded);
    // A type that marshals itself has a fixed schema, without descriptions.
    let is_plain_struct = imported.marshaler().is_none() && !schema.properties.is_empty();
    if let Some(descriptions) = descriptions
        && (is_plain_struct || !schema.all_of.is_empty())
    {
        describe(&mut schema, imported.id(), descriptions);
    }
    schema
}

fn describe(schema: &mut Schema, id: &str, descriptions: &Descriptions) {
    schema.keywords.description = descriptions.of_type(id).unwrap_or_default().into();
    let inlined = DESCRIBED_IN.iter().find(|(inlined, _)| *inlined == id);
    let owner = inlined.map_or(id, |(_, owner)| owner);
    for (name, property) in &mut schema.properties {
        property.keywords.description = descriptions.of_field(owner, name).unwrap_or_default().into();
    }
}

/// Undoes the table's short forms: a string is a type or a type's id, and a list is `[items, list type]`. `owner` is
/// the type on whose line `encoded` stands.
fn decode(owner: ImportedType, encoded: Value) -> Schema {
    match encoded {
        Value::String(format) if matches!(format.as_str(), "int32" | "int64") => Schema::formatted("integer", &format),
        Value::String(id) if id.contains('.') => Schema {
            reference: resolve_id(owner, &id),
            ..Schema::default()
        },
        Value::String(type_name) => Schema::of_type(&type_name),
        Value::Array(parts) => {
            let mut parts = parts.into_iter();
            let mut list = Schema::list(decode(owner, parts.next().unwrap_or_default()));
            if let Some(Value::String(list_type)) = parts.next() {
                list.keywords.x_list_type = list_type;
            }
            list
        }
        Value::Object(entries) => decode_object(owner, entries),
        _ => Schema::anything(),
    }
}

fn decode_object(owner: ImportedType, entries: Map<String, Value>) -> Schema {
    let mut schema = Schema::default();
    let mut other_keywords = Map::new();
    for (keyword, value) in entries {
        match (keyword.as_str(), value) {
            ("$ref", Value::String(id)) => schema.reference = resolve_id(owner, &id),
            ("items", items) => schema.items = Some(Box::new(decode(owner, items))),
            ("additionalProperties", values) => schema.map_values = Some(Box::new(decode(owner, values))),
            ("allOf", Value::Array(parts)) => {
                schema.all_of = parts.into_iter().map(|part| decode(owner, part)).collect()
            }
            ("required", names) => schema.required = serde_json::from_value(names).unwrap_or_default(),
            ("properties", Value::Object(properties)) => {
                for (name, property) in properties {
                    schema.properties.insert(name, decode(owner, property));
                }
                // The table leaves out the type of a struct.
                other_keywords.entry("type").or_insert("object".into());
            }
            (_, value) => {
                other_keywords.insert(keyword, value);
            }
        }
    }
    *schema.keywords = JsonSchemaProps::from_json(&other_keywords.into());
    schema
}

/// An id such as `.Name` is short for a type in the package of `owner`.
fn resolve_id(owner: ImportedType, id: &str) -> Option<TypeId> {
    let (own_package, _name) = owner.id().split_once('.')?;
    let package = if id.starts_with('.') { own_package } else { "" };
    ImportedType::with_id(&format!("{package}{id}")).map(TypeId::Imported)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::imported::lines_starting_with;

    fn is_complete(schema: &mut Schema) -> bool {
        let is_known = match schema.reference {
            Some(id) => matches!(id, TypeId::Imported(imported) if imported.has_schema()),
            None => *schema.keywords != JsonSchemaProps::default(),
        };
        is_known && schema.children_mut().all(is_complete)
    }

    #[test]
    fn the_table_refers_only_to_its_own_types_with_a_schema() {
        for imported in lines_starting_with(String::new()).filter(|imported| imported.has_schema()) {
            assert!(is_complete(&mut schema_of(imported, None)), "{}", imported.id());
        }
    }
}
