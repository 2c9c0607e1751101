//! Completions where a value may go.

use manifix_schema::{Kind, Type, TypeId};

use super::outline::Outline;
use super::{Site, plain_summary};
use crate::answer::{Completion, CompletionKind, Summary};
use crate::assistant::kinds;
use crate::assistant::sketch::Spot;

impl<'a> Site<'a> {
    pub(super) fn values(self, ty: TypeId, wrap: fn(Outline) -> Outline) -> Vec<Completion> {
        let value = |label: &str, written| {
            self.offer(
                CompletionKind::Value,
                plain_summary(label, ""),
                &wrap(Outline::Literal(written)),
            )
        };
        match &self.assistant.schema[ty] {
            Type::Enum(values) => values
                .iter()
                .filter(|name| !name.is_empty())
                .map(|name| value(name, self.literal(name)))
                .collect(),
            Type::Boolean if !self.is_quoted => ["true", "false"].map(|flag| value(flag, flag.into())).into(),
            _ => Vec::new(),
        }
    }

    /// The kinds of the object's API version, or all if it has none that is served.
    pub(super) fn kind_names(self, object: Spot) -> Vec<Completion> {
        let mut kinds = self.served_matching(|kind| kind.api_version == object.text_of("apiVersion"));
        kinds.dedup_by_key(|&mut kind| &kind.name);
        kinds
            .into_iter()
            .map(|kind| self.word(self.assistant.kind_hit(kind).field))
            .collect()
    }

    /// The API versions that serve the object's kind, or all if none does.
    pub(super) fn api_versions(self, object: Spot) -> Vec<Completion> {
        let mut items = Vec::<Completion>::new();
        for kind in self.served_matching(|kind| kind.name == object.text_of("kind")) {
            if items.iter().all(|item| item.label != kind.api_version) {
                items.push(self.word(plain_summary(&kind.api_version, "")));
            }
        }
        items
    }

    fn word(self, summary: Summary) -> Completion {
        let written = Outline::Literal(self.literal(&summary.name));
        self.offer(CompletionKind::Value, summary, &written)
    }

    fn served_matching(self, matches: impl Fn(&Kind) -> bool) -> Vec<&'a Kind> {
        let mut kinds = kinds::ranked(self.assistant.schema);
        if kinds.iter().any(|kind| matches(kind)) {
            kinds.retain(|kind| matches(kind));
        }
        kinds
    }
}
