//! A schema on its way into a CRD: a thin layer over [`JsonSchemaProps`] whose nodes may still refer to named types.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use manifix_crd::{JsonSchemaProps, JsonSchemaPropsOrBool};

use crate::imported::ImportedType;
use crate::output::Origin;

/// A named Go type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TypeId {
    /// An index into the types that the files declare.
    Declared(usize),
    Imported(ImportedType),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    /// The named type to which the rest is added.
    pub(crate) reference: Option<TypeId>,
    /// Where the user's source names that type.
    pub(crate) origin: Option<Origin>,
    pub(crate) properties: BTreeMap<String, Schema>,
    pub(crate) required: BTreeSet<String>,
    pub(crate) items: Option<Box<Schema>>,
    pub(crate) map_values: Option<Box<Schema>>,
    /// Inlined fields and expanded types, until they are merged. After that, the constraints that could not be.
    pub(crate) all_of: Vec<Schema>,
    /// Every other keyword. Those that have a field above stay empty in it until [`Self::into_props`].
    pub(crate) keywords: Box<JsonSchemaProps>,
}

impl Schema {
    pub(crate) fn of_type(name: &str) -> Self {
        let mut schema = Self::default();
        schema.keywords.r#type = Some(name.to_owned());
        schema
    }

    pub(crate) fn formatted(type_name: &str, format: &str) -> Self {
        let mut schema = Self::of_type(type_name);
        schema.keywords.format = format.to_owned();
        schema
    }

    pub(crate) fn list(items: Self) -> Self {
        Self {
            items: Some(Box::new(items)),
            ..Self::of_type("array")
        }
    }

    pub(crate) fn map(values: Self) -> Self {
        Self {
            map_values: Some(Box::new(values)),
            ..Self::of_type("object")
        }
    }

    pub(crate) fn reference_to(id: TypeId) -> Self {
        Self {
            reference: Some(id),
            ..Self::default()
        }
    }

    /// What stands in for a type that cannot be read: the cluster then keeps whatever it is given.
    pub(crate) fn anything() -> Self {
        let mut schema = Self::default();
        schema.keywords.x_preserve_unknown_fields = true;
        schema
    }

    pub(crate) fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let elements = self
            .items
            .as_deref_mut()
            .into_iter()
            .chain(self.map_values.as_deref_mut());
        elements.chain(&mut self.all_of).chain(self.properties.values_mut())
    }

    /// Moves the keywords that only document from `other` to this schema, where it lacks them. `other` loses them all.
    pub(crate) fn take_documentation(&mut self, other: &mut Self) {
        let ours = &mut self.keywords;
        let theirs = &mut other.keywords;
        fill_if_absent(&mut ours.description, take(&mut theirs.description));
        fill_if_absent(&mut ours.title, take(&mut theirs.title));
        fill_if_absent(&mut ours.example, take(&mut theirs.example));
        fill_if_absent(&mut ours.external_docs, take(&mut theirs.external_docs));
    }

    /// The finished schema, once its references have been expanded.
    pub(crate) fn into_props(self) -> Box<JsonSchemaProps> {
        let mut props = self.keywords;
        for (name, property) in self.properties {
            props.properties.insert(name, property.into_props());
        }
        props.required = self.required.into_iter().collect();
        props.items = self.items.map(|items| items.into_props());
        props.additional_properties = self
            .map_values
            .map(|values| JsonSchemaPropsOrBool::Schema(values.into_props()));
        props.all_of = self.all_of.into_iter().map(|part| *part.into_props()).collect();
        props
    }
}

/// In [`JsonSchemaProps`], the default value of a field stands for an absent keyword.
pub(crate) fn is_absent<T: Default + PartialEq>(keyword: &T) -> bool {
    *keyword == T::default()
}

pub(crate) fn fill_if_absent<T: Default + PartialEq>(keyword: &mut T, value: T) {
    if is_absent(keyword) {
        *keyword = value;
    }
}
