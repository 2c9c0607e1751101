use manifix_check::applied::{self, APPLY_LIMIT, json_size};
use manifix_check::{Finding, Subject, Violation};
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, RuleCode, Severity, Span};
use manifix_yaml::{Entry, Node, Style, emit};
use serde_json::{Value as Json, json};

use super::nodes::SchemaNode;
use crate::description::first_sentence;

/// Aliases keep the example short: each level holds the one before it four times.
macro_rules! wide_crd {
    ($description:literal) => {
        concat!(
            crd!("\n            properties:\n              a: &a\n                type: string\n"),
            $description,
            "              b: &b {type: object, properties: {p: *a, q: *a, r: *a, s: *a}}
              c: &c {type: object, properties: {p: *b, q: *b, r: *b, s: *b}}
              d: &d {type: object, properties: {p: *c, q: *c, r: *c, s: *c}}
              e: &e {type: object, properties: {p: *d, q: *d, r: *d, s: *d}}
              f: {type: object, properties: {p: *e, q: *e}}
"
        )
    };
}

pub(super) static RULE: Rule = Rule {
    code: RuleCode::CrdTooLarge,
    severity: Severity::Warning,
    explanation: "`kubectl apply` keeps a copy of the whole CRD in an annotation, and annotations may have 262,144 \
        bytes. One embedded Pod template is enough to pass that. Shorten or drop the descriptions \
        (`crd:maxDescLen=0` for controller-gen), or use `kubectl apply --server-side`. `kubectl create` is not affected.",
    bad: wide_crd!(
        "                description: >-
                  The topic to read. Its name is looked up in the broker's list of topics when
                  the queue starts, and again whenever the broker says that the list has changed.
                  A topic that is not in the list yet is created with the broker's own defaults,
                  unless the broker forbids that, in which case the queue waits for it.
"
    ),
    good: wide_crd!("                description: The topic to read.\n"),
};

#[derive(Hash)]
struct Fault {
    size: usize,
    remedy: SizeRemedy,
}

/// How the author of a CRD can make it smaller, which depends on what it was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SizeRemedy {
    /// For a CRD as it is written.
    ShortenDescriptions,
    /// For a written CRD that has no descriptions.
    FewerFields,
    /// For a CRD from Go types.
    TurnOffDescriptions,
    /// For a CRD from Go types that was made without descriptions.
    SmallerTypes,
    /// For a CRD that was inferred from samples.
    SmallerSamples,
}

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        let size = self.size;
        let remedy = match self.remedy {
            SizeRemedy::ShortenDescriptions => "Shorten or drop its descriptions",
            SizeRemedy::FewerFields => "Give it fewer fields",
            SizeRemedy::TurnOffDescriptions => "Set the description length to 0",
            SizeRemedy::SmallerTypes => "Embed fewer or smaller types",
            SizeRemedy::SmallerSamples => "Give the samples fewer fields",
        };
        format!(
            "This CRD takes {size} bytes as `kubectl apply` would store it, and the limit is {APPLY_LIMIT}. {remedy}, \
             or use `kubectl apply --server-side`."
        )
    }
}

/// The warning for a generated CRD of this [`applied::size`], if that is past the limit.
pub fn size_warning(size: usize, span: Span, remedy: SizeRemedy) -> Option<Diagnostic> {
    if size <= APPLY_LIMIT {
        return None;
    }
    Some(Finding::on_span(RULE.id(), span, Fault { size, remedy }).to_diagnostic())
}

/// `json` is all of `crd`, because `kubectl apply` also stores the fields that the typed model leaves out.
pub(super) fn check<'a>(crd: Node, json: &Json, schemas: &[SchemaNode]) -> Option<Finding<'a>> {
    let size = applied::size(json);
    if size <= APPLY_LIMIT {
        return None;
    }
    let entries = schemas.iter().filter_map(|schema| schema.node.entry("description"));
    let descriptions: Vec<_> = entries.filter(|entry| entry.value.as_str().is_some()).collect();
    let remedy = if descriptions.is_empty() {
        SizeRemedy::FewerFields
    } else {
        SizeRemedy::ShortenDescriptions
    };
    let span = crd.at("metadata.name").unwrap_or(crd).primary_span();
    let mut finding = Finding::on_span(RULE.id(), span, Fault { size, remedy });

    if let Some(edits) = edits_to_fit(size, &descriptions, shorten_description) {
        finding = finding.fix(Fix::new(
            "Shorten each description to its first sentence".into(),
            false,
            edits,
        ));
    }
    if let Some(edits) = edits_to_fit(size, &descriptions, drop_description) {
        finding = finding.fix(Fix::new("Drop the descriptions".into(), false, edits));
    }
    Some(finding)
}

/// An edit of one description, and the bytes of JSON that it saves.
struct Saving {
    edit: Edit,
    bytes: usize,
}

/// The edits that `shrink` makes to the descriptions, if they bring a CRD of `size` within the limit.
fn edits_to_fit(size: usize, descriptions: &[Entry], shrink: fn(Entry) -> Option<Saving>) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    let mut saved_bytes = 0;
    for &description in descriptions {
        if let Some(saving) = shrink(description) {
            edits.push(saving.edit);
            saved_bytes += saving.bytes;
        }
    }
    if size - saved_bytes > APPLY_LIMIT {
        return None;
    }
    // An aliased description counts for each use, but is written once.
    edits.sort_by_key(|edit| edit.span);
    edits.dedup();
    Some(edits)
}

fn shorten_description(entry: Entry) -> Option<Saving> {
    if entry.value.style() == Style::Alias {
        return None;
    }
    let text = entry.value.as_str()?;
    let words: Vec<_> = first_sentence(text).split_whitespace().collect();
    let sentence = words.join(" ");
    let bytes = json_size(&text.into()).saturating_sub(json_size(&sentence.as_str().into()));
    if bytes == 0 {
        return None;
    }
    let written = Span::new(entry.value.span().start, trimmed_span(entry).end);
    let edit = Edit::replace(written, emit::quoted(&sentence));
    Some(Saving { edit, bytes })
}

/// Removes the entry and the gap up to a neighbour, which works in flow and block style alike. An entry stays if that
/// would remove a comment or an anchor.
fn drop_description(entry: Entry) -> Option<Saving> {
    let span = trimmed_span(entry);
    let siblings = entry.key.parent()?.entries().map(trimmed_span);
    let gap = match siblings.clone().find(|sibling| sibling.start >= span.end) {
        Some(next) => Span::new(span.end, next.start),
        None => {
            let previous = siblings.rev().find(|sibling| sibling.end <= span.start)?;
            Span::new(previous.end, span.start)
        }
    };
    let text = entry.key.document().text();
    let before_value = Span::new(entry.key.span().end, entry.value.span().start);
    let has_anchor = before_value.of(text).contains('&');
    let is_gap_blank = gap.of(text).chars().all(|c| c.is_whitespace() || c == ',');
    if has_anchor || !is_gap_blank {
        return None;
    }
    // The entry takes a comma along, but not the two braces.
    let bytes = json_size(&json!({"description": entry.value.as_str()})) - 1;
    let edit = Edit::replace(span.cover(gap), "");
    Some(Saving { edit, bytes })
}

/// The span of an entry without the line break that ends a text under `|`.
fn trimmed_span(entry: Entry) -> Span {
    let span = entry.span();
    let written = span.of(entry.key.document().text());
    Span::new(span.start, span.start + written.trim_ascii_end().len())
}
