//! The schema of a kustomization and the descriptions of its fields, read from `kustomization_fields.yaml`.

use std::sync::LazyLock;

use manifix_check::Checker;
use manifix_descriptions::Descriptions;
use manifix_diagnostic::Span;
use manifix_schema::{Availability, Kind, Type, TypeId, Version};
use manifix_yaml::{Document, Node};

use super::{Types, choice, object, optional, required};

const TABLE: &str = include_str!("kustomization_fields.yaml");

pub(in crate::project::overlay) struct KustomizationSchema {
    pub(in crate::project::overlay) checker: Checker,
    pub(in crate::project::overlay) descriptions: Descriptions,
}

pub(in crate::project::overlay) static KUSTOMIZATION: LazyLock<KustomizationSchema> = LazyLock::new(|| {
    let document = Document::parse(TABLE, Span::new(0, TABLE.len())).expect("the table is valid YAML");
    let table = document.root().expect("the table is not empty");

    // The objects get their ids first, in the table's order, since they refer to one another.
    let mut types = Types::new();
    let ids: Vec<TypeId> = table.entries().map(|_| types.add(Type::Any)).collect();
    let mut descriptions = Descriptions::default();
    for (part, &id) in table.entries().zip(&ids) {
        let full_name = format!("kustomize/v1beta1.{}", part.name());
        let mut fields = Vec::new();
        for entry in part.value.entries() {
            let mut texts = entry.value.items().filter_map(Node::as_str);
            let (notation, description) = (texts.next().unwrap_or_default(), texts.next().unwrap_or_default());
            if entry.name() == "about" {
                descriptions.insert(&full_name, None, entry.value.as_str().unwrap_or_default());
                continue;
            }
            descriptions.insert(&full_name, Some(entry.name()), description);
            fields.push(match notation.strip_suffix('!') {
                Some(notation) => required(entry.name(), type_of(notation, table, &ids, &mut types)),
                None => optional(entry.name(), type_of(notation, table, &ids, &mut types)),
            });
        }
        types.0[id.index()] = Type::Object(object(&full_name, fields));
    }

    let kinds = vec![
        kind("Kustomization", "v1beta1", ids[0]),
        kind("Component", "v1alpha1", ids[0]),
    ];
    KustomizationSchema {
        checker: Checker::without_rules(types.into_schema(Version::NEWEST, kinds, ids[0])),
        descriptions,
    }
});

/// `ids` are those of the objects in `table`.
fn type_of(notation: &str, table: Node, ids: &[TypeId], types: &mut Types) -> TypeId {
    if let Some(position) = table.entries().position(|part| part.name() == notation) {
        return ids[position];
    }
    let ty = match notation {
        "string" => Type::String,
        "boolean" => Type::Boolean,
        "integer" => Type::Int64,
        "pairs" => Type::Map(type_of("string", table, ids, types)),
        "map" => Type::Map(TypeId::ANY),
        _ => match notation.strip_suffix('*') {
            Some(item) => Type::List(type_of(item, table, ids, types)),
            None => choice(notation.split('|')),
        },
    };
    types.add(ty)
}

fn kind(name: &str, version: &str, root: TypeId) -> Kind {
    Kind {
        api_version: format!("kustomize.config.k8s.io/{version}"),
        name: name.to_owned(),
        namespaced: false,
        availability: Availability::Served,
        root: Some(root),
        deprecated: None,
        removed: None,
        replacement: None,
        custom: false,
        catalogue_release: None,
    }
}

#[cfg(test)]
mod tests {
    use manifix_diagnostic::FileId;
    use manifix_kustomize::{FaultKind, Kustomization};

    use super::*;

    /// The builder lists the fields that it knows when it meets one that it does not.
    #[test]
    fn every_object_has_the_fields_that_the_builder_reads() {
        let schema = KUSTOMIZATION.checker.schema();
        let mut pending = vec![(schema.document_type.unwrap(), "HERE".to_owned())];
        while let Some((ty, template)) = pending.pop() {
            if let Type::List(item) = schema[ty] {
                pending.push((item, template.replace("HERE", "[HERE]")));
            }
            let Some(object) = schema.object(ty) else { continue };
            let text = template.replace("HERE", "{unheardOf: 1}");
            let faults = Kustomization::read(FileId(0), &text.as_str().into()).faults;
            let known = faults.into_iter().find_map(|fault| match *fault.kind {
                FaultKind::UnknownField { known, .. } => Some(known),
                _ => None,
            });
            let mut known = known.unwrap_or_else(|| panic!("{text} has no unknown field"));
            known.sort_unstable();
            known.dedup();
            assert_eq!(
                Vec::from_iter(object.fields.iter().map(|field| &field.name)),
                known,
                "{text}"
            );
            for field in &object.fields {
                pending.push((field.ty, template.replace("HERE", &format!("{{{}: HERE}}", field.name))));
            }
        }
    }
}
