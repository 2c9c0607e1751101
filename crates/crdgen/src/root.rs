//! The Go type that a version of a kind is made from.

use crate::imported::{ImportedType, TYPE_META};
use crate::index::Index;
use crate::output::Form;
use crate::schema::{Schema, TypeId};

/// The numbers are indexes into [`Index::types`].
#[derive(Clone, Copy)]
pub(crate) enum Root {
    /// A struct that embeds `TypeMeta` and `ObjectMeta`.
    Whole(usize),
    /// A struct with a spec that lacks one of those or both.
    Headless(usize),
    /// Only the spec is declared, and perhaps the status. The conventional struct around them is assumed.
    Spec { spec: usize, status: Option<usize> },
}

/// A root, and the name of the kind that it is for.
pub(crate) struct NamedRoot {
    pub(crate) kind: String,
    pub(crate) root: Root,
}

impl Root {
    /// The type whose markers describe the kind.
    pub(crate) fn type_index(self) -> usize {
        match self {
            Self::Whole(type_index) | Self::Headless(type_index) | Self::Spec { spec: type_index, .. } => type_index,
        }
    }

    /// The type of the status, if the struct around it is assumed.
    pub(crate) fn assumed_status(self) -> Option<usize> {
        match self {
            Self::Spec { status, .. } => status,
            Self::Whole(_) | Self::Headless(_) => None,
        }
    }

    pub(crate) fn form(self, index: &Index) -> Form {
        match self {
            Self::Whole(_) => Form::Whole,
            Self::Headless(_) => Form::Headless,
            Self::Spec { status, .. } => Form::Spec {
                status: status.map(|status| index.type_name(status).into()),
            },
        }
    }

    /// The schema of a whole resource, which only refers to the declared types.
    pub(crate) fn schema(self) -> Schema {
        let reference_to = |type_index| Schema::reference_to(TypeId::Declared(type_index));
        match self {
            Self::Whole(type_index) => reference_to(type_index),
            Self::Headless(type_index) => {
                let mut resource = header_schema();
                resource.all_of.push(reference_to(type_index));
                resource
            }
            Self::Spec { spec, status } => {
                let mut resource = header_schema();
                resource.properties.insert("spec".into(), reference_to(spec));
                if let Some(status) = status {
                    resource.properties.insert("status".into(), reference_to(status));
                }
                resource
            }
        }
    }
}

/// An object with `apiVersion`, `kind` and `metadata`.
fn header_schema() -> Schema {
    let mut resource = Schema::of_type("object");
    if let Some(type_meta) = ImportedType::with_id(TYPE_META) {
        resource.all_of.push(Schema::reference_to(TypeId::Imported(type_meta)));
    }
    resource.properties.insert("metadata".into(), Schema::of_type("object"));
    resource
}
