//! Completions where a value may go.

use manifix_schema::{Kind, Type, TypeId};

use super::template::Template;
use super::{CompletionContext, plain_summary};
use crate::answer::{Completion, CompletionKind, Summary};
use crate::assistant::kinds;
use crate::assistant::partial_tree::NodeRef;

impl<'a> CompletionContext<'a> {
    /// The values of an enum or a boolean. Other types have too many to list.
    pub(super) fn allowed_values(self, ty: TypeId) -> Vec<Completion> {
        let mut items = Vec::new();
        match &self.assistant.schema[ty] {
            Type::Enum(values) => {
                for value in values.iter().filter(|value| !value.is_empty()) {
                    items.push(self.string_value(plain_summary(value, "")));
                }
            }
            Type::Boolean if !self.is_in_quotes => {
                for value in ["true", "false"] {
                    let template = Template::Literal(value.to_owned());
                    items.push(self.completion(CompletionKind::Value, plain_summary(value, ""), template));
                }
            }
            _ => {}
        }
        items
    }

    /// The kinds of the object's API version, or all if it has none that is served.
    pub(super) fn kind_names(self, resource: NodeRef) -> Vec<Completion> {
        let api_version = resource.text_under("apiVersion");
        let mut kinds = self.matching_kinds_or_all(|kind| kind.api_version == api_version);
        kinds.dedup_by_key(|&mut kind| &kind.name);
        let summaries = kinds.into_iter().map(|kind| self.assistant.kind_summary(kind));
        summaries.map(|summary| self.string_value(summary)).collect()
    }

    /// The API versions that serve the object's kind, or all if none does.
    pub(super) fn api_versions(self, resource: NodeRef) -> Vec<Completion> {
        let name = resource.text_under("kind");
        let mut items: Vec<Completion> = Vec::new();
        for kind in self.matching_kinds_or_all(|kind| kind.name == name) {
            let is_listed = items.iter().any(|item| item.label == kind.api_version);
            if !is_listed {
                items.push(self.string_value(plain_summary(&kind.api_version, "")));
            }
        }
        items
    }

    /// A completion that inserts its own label.
    fn string_value(self, summary: Summary) -> Completion {
        let template = self.string_literal(&summary.name);
        self.completion(CompletionKind::Value, summary, template)
    }

    fn matching_kinds_or_all(self, matches: impl Fn(&Kind) -> bool) -> Vec<&'a Kind> {
        let mut kinds = kinds::served_in_every_version(self.assistant.schema);
        if kinds.iter().any(|kind| matches(kind)) {
            kinds.retain(|kind| matches(kind));
        }
        kinds
    }
}
