//! Completions where a key may go.

use manifix_schema::{Field, Object, Type, TypeId};

use super::template::Template;
use super::{CompletionContext, plain_summary, skeleton};
use crate::answer::{Completion, CompletionKind, Summary};
use crate::assistant::kinds;
use crate::assistant::partial_tree::NodeRef;

impl CompletionContext<'_> {
    /// Only the names of the fields that `map` lacks, for a key that has its colon or is inside brackets or quotes.
    pub(super) fn field_names(self, object: &Object, map: NodeRef, typed_key: NodeRef) -> Vec<Completion> {
        let present_keys = present_keys(map, Some(typed_key));
        let mut items = Vec::new();
        for field in absent_fields(object, &present_keys) {
            let summary = self.assistant.field_summary(object, field);
            items.push(self.completion(CompletionKind::Key, summary, self.string_literal(&field.name)));
        }
        items
    }

    /// The entries that `map` lacks. For a whole object that names no kind yet, also a skeleton of each kind.
    pub(super) fn new_entries(self, map: NodeRef, typed_key: Option<NodeRef>) -> Option<Vec<Completion>> {
        let schema = self.assistant.schema;
        let ty = map.ty()?;
        let present_keys = present_keys(map, typed_key);
        let skeleton = match map.kind() {
            Some(kind) => skeleton::of_kind(schema, kind),
            None => skeleton::of_type(schema, ty),
        };
        let mut items = self.field_entries(ty, skeleton.without(&present_keys), &present_keys);

        if map.is_resource() && !present_keys.contains(&"kind") {
            let has_api_version = present_keys.contains(&"apiVersion");
            let api_version = map.text_under("apiVersion");
            for kind in kinds::served(schema) {
                if has_api_version && kind.api_version != api_version {
                    continue;
                }
                let template = skeleton::of_kind(schema, kind).without(&present_keys);
                items.push(self.completion(CompletionKind::Skeleton, self.assistant.kind_summary(kind), template));
            }
        }
        Some(items)
    }

    /// Items with their dash, for a line of a list that has none.
    pub(super) fn new_items(self, item_type: TypeId) -> Vec<Completion> {
        let context = Self {
            needs_dash: true,
            ..self
        };
        let skeleton = skeleton::of_type(self.assistant.schema, item_type);
        let mut items = context.field_entries(item_type, skeleton, &[]);
        items.extend(context.allowed_values(item_type));
        items
    }

    /// Completions for the fields of `ty` that are not present: each with an empty value, each with the fields that
    /// it requires in turn, and all of `missing` at once. `missing` is the part of the object's skeleton that it lacks.
    fn field_entries(self, ty: TypeId, missing: Template, present_keys: &[&str]) -> Vec<Completion> {
        let schema = self.assistant.schema;
        let Some(object) = schema.object(ty) else {
            return Vec::new();
        };

        let mut items = Vec::new();
        for field in absent_fields(object, present_keys) {
            let summary = self.assistant.field_summary(object, field);
            let empty_entry = Template::entry(&field.name, empty_value(&schema[field.ty]));
            items.push(self.completion(CompletionKind::Key, summary.clone(), empty_entry));

            let value = match missing.get(&field.name) {
                Some(value) => value.clone(),
                None => skeleton::of_type(schema, field.ty),
            };
            let inner_keys = value.keys();
            if !inner_keys.is_empty() {
                let summary = Summary {
                    type_name: format!("with {}", inner_keys.join(", ")),
                    ..summary
                };
                items.push(self.completion(CompletionKind::Skeleton, summary, Template::entry(&field.name, value)));
            }
        }

        let missing_keys = missing.keys();
        if missing_keys.len() > 1 {
            let summary = Summary {
                required: true,
                ..plain_summary(&missing_keys.join(", "), "all that it needs")
            };
            let after_required = items.iter().take_while(|item| item.required).count();
            items.insert(
                after_required,
                self.completion(CompletionKind::Skeleton, summary, missing),
            );
        }
        items
    }
}

/// Just enough of a value to leave the cursor where the user goes on typing.
fn empty_value(ty: &Type) -> Template {
    match ty {
        Type::List(_) => Template::List(vec![Template::empty_placeholder()]),
        Type::Map(_) | Type::Object(_) => Template::Map(Vec::new()),
        _ => Template::empty_placeholder(),
    }
}

/// The keys of `map`, other than the one that is being typed.
fn present_keys<'a>(map: NodeRef<'a>, typed_key: Option<NodeRef>) -> Vec<&'a str> {
    let typed_span = typed_key.map(NodeRef::key_or_dash);
    let others = map.children().filter(|child| Some(child.key_or_dash()) != typed_span);
    others.filter_map(NodeRef::key).collect()
}

/// Required fields come first, and those that the server fills in last. Among equals, `name` leads.
fn absent_fields<'a>(object: &'a Object, present_keys: &[&str]) -> Vec<&'a Field> {
    let is_absent = |field: &&Field| !present_keys.contains(&field.name.as_str());
    let mut fields: Vec<_> = object.fields.iter().filter(is_absent).collect();
    fields.sort_by_key(|field| (!field.required, field.unvalidated, field.name != "name"));
    fields
}
