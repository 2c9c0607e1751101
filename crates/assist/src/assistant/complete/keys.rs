//! Completions where a key may go.

use manifix_schema::{Field, Object, Type, TypeId};

use super::outline::Outline;
use super::{Site, plain_summary, skeleton};
use crate::answer::{Completion, CompletionKind, Summary};
use crate::assistant::kinds;
use crate::assistant::sketch::Spot;

impl Site<'_> {
    /// Other names for a key that has its colon already.
    pub(super) fn names(self, map: Spot, typed: Spot) -> Option<Vec<Completion>> {
        let object = self.assistant.schema.object(map.ty()?)?;
        let name = |field: &Field| {
            let summary = self.assistant.field_summary(object, field);
            self.offer(
                CompletionKind::Key,
                summary,
                &Outline::Literal(self.literal(&field.name)),
            )
        };
        Some(
            absent_fields(object, |key| has_key(map, Some(typed), key))
                .into_iter()
                .map(name)
                .collect(),
        )
    }

    /// The entries that `map` lacks: one by one, and all that it needs at once.
    pub(super) fn entries(self, map: Spot, typed: Option<Spot>) -> Option<Vec<Completion>> {
        if !self.is_block {
            return self.names(map, typed?);
        }
        let (schema, ty) = (self.assistant.schema, map.ty()?);
        let has = |key: &str| has_key(map, typed, key);
        let whole = map
            .kind()
            .map_or_else(|| skeleton::of_type(schema, ty), |kind| skeleton::of_kind(schema, kind));
        let mut items = self.fields(ty, &whole.without(has), has, |entries| entries);
        if map.is_resource() && !has("kind") {
            let api_version = map.text_of("apiVersion");
            let kinds = kinds::served(schema)
                .into_iter()
                .filter(|kind| !has("apiVersion") || kind.api_version == api_version);
            items.extend(kinds.map(|kind| {
                let summary = self.assistant.kind_hit(kind).field;
                self.offer(
                    CompletionKind::Skeleton,
                    summary,
                    &skeleton::of_kind(schema, kind).without(has),
                )
            }));
        }
        Some(items)
    }

    /// Items, with their dash, for a line of a list that has none.
    pub(super) fn new_items(self, item: TypeId) -> Vec<Completion> {
        let dashed = |item| Outline::List(vec![item]);
        let whole = skeleton::of_type(self.assistant.schema, item);
        [self.fields(item, &whole, |_| false, dashed), self.values(item, dashed)].concat()
    }

    /// The fields of `ty` that are not there yet. `needed` is all that they should come to.
    fn fields(
        self,
        ty: TypeId,
        needed: &Outline,
        has: impl Fn(&str) -> bool,
        wrap: fn(Outline) -> Outline,
    ) -> Vec<Completion> {
        let schema = self.assistant.schema;
        let Some(object) = schema.object(ty) else {
            return Vec::new();
        };
        let mut items = Vec::new();
        for field in absent_fields(object, has) {
            let summary = self.assistant.field_summary(object, field);
            let entry = |value| wrap(Outline::Map(vec![(field.name.clone(), value)]));
            let opening = match schema[field.ty] {
                Type::List(_) => Outline::List(vec![Outline::blank()]),
                Type::Map(_) | Type::Object(_) => Outline::Map(Vec::new()),
                _ => Outline::blank(),
            };
            items.push(self.offer(CompletionKind::Key, summary.clone(), &entry(opening)));
            let filled = needed
                .get(&field.name)
                .cloned()
                .unwrap_or_else(|| skeleton::of_type(schema, field.ty));
            if !filled.keys().is_empty() {
                let summary = Summary {
                    type_name: format!("with {}", filled.keys().join(", ")),
                    ..summary
                };
                items.push(self.offer(CompletionKind::Skeleton, summary, &entry(filled)));
            }
        }
        if needed.keys().len() > 1 {
            let summary = Summary {
                required: true,
                ..plain_summary(&needed.keys().join(", "), "all that it needs")
            };
            let after_required = items.iter().take_while(|item| item.required).count();
            items.insert(
                after_required,
                self.offer(CompletionKind::Skeleton, summary, &wrap(needed.clone())),
            );
        }
        items
    }
}

fn has_key(map: Spot, typed: Option<Spot>, key: &str) -> bool {
    map.children()
        .any(|child| child.key() == Some(key) && Some(child.head()) != typed.map(Spot::head))
}

/// Required ones first, and last those that the server fills in.
fn absent_fields(object: &Object, has: impl Fn(&str) -> bool) -> Vec<&Field> {
    let mut fields: Vec<_> = object.fields.iter().filter(|field| !has(&field.name)).collect();
    fields.sort_by_key(|field| (!field.required, field.unvalidated, field.name != "name"));
    fields
}
