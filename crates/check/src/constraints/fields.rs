//! Requirements on which fields an object has.

use manifix_diagnostic::Span;
use manifix_diagnostic::wording::{backticked, list};
use manifix_yaml::{Entry, Node, Value};

use crate::lookup::string_at;
use crate::rules::structure::missing_field;
use crate::{Cause, Context, Finding, Subject, Violation};

#[derive(Hash)]
enum Fault<'a> {
    Together {
        first: &'a str,
        second: &'a str,
    },
    NoneOf {
        fields: Vec<String>,
    },
    OtherVariant {
        tag: &'static str,
        tag_value: &'static str,
        wanted: &'static str,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::Together { first, second } => {
                format!(
                    "{} cannot be used together with {}.",
                    backticked(second),
                    backticked(first)
                )
            }
            Self::NoneOf { fields } => {
                format!(
                    "{subject} needs one of {}.",
                    list(fields.iter().map(String::as_str), "or")
                )
            }
            Self::OtherVariant { tag, tag_value, wanted } => {
                format!("{subject} cannot go with `{tag}: {tag_value}`, which takes `{wanted}`.")
            }
        }
    }
}

/// `""` and `[]` count as absent, but `{}` does not, because a struct is set even if none of its fields is.
fn is_set(value: Node) -> bool {
    !value.is_empty() || value.value() == Value::Map
}

impl<'a> Context<'a> {
    /// `parent` must have a value at `path` that is not `""` or `[]`. Reported as `missing-field`.
    /// Each of `values` would do, the likeliest first.
    pub(crate) fn require(&mut self, parent: Node<'a>, path: &str, values: &[&str]) -> Option<Node<'a>> {
        // The finding goes on the deepest part of the path that is written.
        let mut holder = parent;
        let mut rest = path;
        while let Some((step, below)) = rest.split_once('.')
            && let Some(next) = holder.get(step)
        {
            holder = next;
            rest = below;
        }
        let found = holder.get(rest);
        if found.is_some_and(is_set) {
            return found;
        }
        let is_decoded = matches!(holder.value(), Value::Map | Value::Null);
        if is_decoded && found.is_none_or(|node| self.is_error_free(node)) {
            let values = values.iter().map(|&value| value.into()).collect();
            self.push(missing_field::finding(holder, rest, values));
        }
        None
    }

    /// `parent` may have no more than one of `fields`. Returns the value of the first.
    pub(crate) fn at_most_one(&mut self, parent: Node<'a>, fields: &[&str]) -> Option<Node<'a>> {
        let mut present = parent
            .entries()
            .filter(|entry| fields.contains(&entry.name()) && is_set(entry.value));
        let first = present.next()?;
        if let Some(second) = present.next() {
            let fault = Fault::Together {
                first: first.name(),
                second: second.name(),
            };
            let finding = Finding::on_span(self.rule, second.key.span(), fault);
            self.push(finding.label(first.key.span(), "the other one"));
        }
        Some(first.value)
    }

    /// `parent` must have one of `fields`, and no more. Returns the value of the first.
    pub(crate) fn exactly_one(&mut self, parent: Node<'a>, fields: &[&str]) -> Option<Node<'a>> {
        let first = self.at_most_one(parent, fields);
        if first.is_none() {
            let fields = fields.iter().map(|&field| field.to_owned()).collect();
            self.report(parent, Fault::NoneOf { fields });
        }
        first
    }

    /// `parent` must have the field that its `tag` selects, and no other of the `variants`.
    /// Each variant is a value of the tag, and the field that goes with it.
    pub(crate) fn tagged_union(
        &mut self,
        parent: Node<'a>,
        tag: &'static str,
        variants: &[(&'static str, &'static str)],
    ) {
        let written = string_at(parent, tag);
        let Some(&(tag_value, wanted)) = variants.iter().find(|&&(value, _)| value == written) else {
            return;
        };
        let mut other_fields = variants
            .iter()
            .map(|&(_, field)| field)
            .filter(|&field| field != wanted);
        match other_fields.find_map(|field| parent.get(field)) {
            Some(other) => self.forbid(other, Fault::OtherVariant { tag, tag_value, wanted }),
            None => {
                self.require(parent, wanted, &[]);
            }
        }
    }

    /// Reports the field that has this `value`, if there is one. The finding underlines its key.
    pub(crate) fn forbid(&mut self, value: impl Into<Option<Node<'a>>>, violation: impl Violation + 'a) {
        if let Some(value) = value.into() {
            self.push(self.finding(value, violation).at(key_span(value)));
        }
    }

    /// As [`Self::forbid`], for a field that cannot stay whatever its value. `repair` offers to remove it.
    pub(crate) fn exclude(&mut self, value: impl Into<Option<Node<'a>>>, violation: impl Violation + 'a) {
        if let Some(value) = value.into() {
            let cause = value.key().map_or(Cause::Other, |key| Cause::Excluded {
                entry: Entry { key, value },
            });
            self.push(self.finding(value, violation).at(key_span(value)).with_cause(cause));
        }
    }
}

fn key_span(value: Node) -> Span {
    value.key().unwrap_or(value).primary_span()
}
