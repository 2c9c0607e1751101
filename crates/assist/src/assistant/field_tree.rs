//! Lists the fields of a kind at every depth, each with the path that leads to it.

use manifix_schema::{Field, Kind, Object, Schema};
use rustc_hash::FxHashSet;

use super::kinds;
use super::summary::inner_object;

/// The ids of the object types whose fields have been listed.
pub(super) type ListedTypes<'a> = FxHashSet<&'a String>;

pub(super) struct FieldTree<'a> {
    kind_path: String,
    /// In breadth-first order, so shallow fields come first.
    fields: Vec<NestedField<'a>>,
}

pub(super) struct NestedField<'a> {
    /// The index of the field that it is within.
    parent: Option<usize>,
    pub(super) owner: &'a Object,
    pub(super) field: &'a Field,
}

impl<'a> FieldTree<'a> {
    /// Lists a type's fields in each place where the type is used, except within itself.
    pub(super) fn full(schema: &'a Schema, kind: &Kind) -> Self {
        Self::build(schema, kind, None)
    }

    /// Lists a type's fields only in the first place where the type is used, and not at all if it is in `listed`.
    pub(super) fn without_repeats(schema: &'a Schema, kind: &Kind, listed: &mut ListedTypes<'a>) -> Self {
        Self::build(schema, kind, Some(listed))
    }

    fn build(schema: &'a Schema, kind: &Kind, mut listed: Option<&mut ListedTypes<'a>>) -> Self {
        let mut tree = Self {
            kind_path: kinds::path(schema, kind),
            fields: Vec::new(),
        };
        if let Some(root) = kind.root.and_then(|root| schema.object(root)) {
            tree.add_fields(None, root);
        }
        // `fields` is also the queue of the breadth-first search: it grows as it is read.
        for index in 0.. {
            let Some(nested) = tree.fields.get(index) else { break };
            let Some(object) = inner_object(schema, nested.field.ty) else {
                continue;
            };
            let is_recursive = tree
                .ancestors(nested)
                .any(|ancestor| std::ptr::eq(ancestor.owner, object));
            if is_recursive {
                continue;
            }
            if let Some(listed) = &mut listed {
                let is_first_use = listed.insert(&object.id);
                if !is_first_use {
                    continue;
                }
            }
            tree.add_fields(Some(index), object);
        }
        tree
    }

    fn add_fields(&mut self, parent: Option<usize>, owner: &'a Object) {
        for field in &owner.fields {
            self.fields.push(NestedField { parent, owner, field });
        }
    }

    pub(super) fn fields(&self) -> &[NestedField<'a>] {
        &self.fields
    }

    /// Such as `Pod.spec.containers.image`.
    pub(super) fn path(&self, nested: &NestedField<'a>) -> String {
        let mut names: Vec<_> = self
            .ancestors(nested)
            .map(|ancestor| ancestor.field.name.as_str())
            .collect();
        names.push(&self.kind_path);
        names.reverse();
        names.join(".")
    }

    /// `nested` itself, then the fields that it is within.
    fn ancestors<'t>(&'t self, nested: &'t NestedField<'a>) -> impl Iterator<Item = &'t NestedField<'a>> {
        std::iter::successors(Some(nested), |child| child.parent.map(|index| &self.fields[index]))
    }
}
