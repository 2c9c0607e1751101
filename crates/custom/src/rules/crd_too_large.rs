use manifix_check::Finding;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, RuleCode, Severity, Span};
use manifix_yaml::{Entry, Node, Style, emit};
use serde_json::{Value as Json, json};

use crate::first_sentence;

/// The most bytes that an object's annotations may have, one of which is `kubectl apply`'s copy of the object.
pub const APPLY_LIMIT: usize = 262_144;

const COPY_KEY: &str = "kubectl.kubernetes.io/last-applied-configuration";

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

/// The size of the annotations of `object`, once `kubectl apply` has added its copy.
pub fn applied_size(object: &Json) -> usize {
    let mut annotations = object["metadata"]["annotations"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    annotations.remove(COPY_KEY);
    let others: usize = annotations
        .iter()
        .map(|(key, value)| key.len() + value.as_str().map_or(0, str::len))
        .sum();
    let mut metadata = object["metadata"].as_object().cloned().unwrap_or_default();
    metadata.insert("annotations".into(), annotations.into());
    // The copy ends in a line break.
    let copy = json_size(object) - json_size(&object["metadata"]) + json_size(&metadata.into()) + 1;
    others + COPY_KEY.len() + copy
}

/// Go writes a few more characters than serde does as `\u`.
fn json_size(data: &Json) -> usize {
    let json = data.to_string();
    json.len()
        + json
            .matches(['<', '>', '&', '\u{2028}', '\u{2029}'])
            .map(|found| 6 - found.len())
            .sum::<usize>()
}

/// For a CRD of this [`applied_size`], if that is past the limit. `remedy` says how its author can make it smaller.
pub fn size_warning(size: usize, span: Span, remedy: &str) -> Option<Diagnostic> {
    (size > APPLY_LIMIT).then(|| {
        let message = format!(
            "This CRD takes {size} bytes as `kubectl apply` would store it, and the limit is {APPLY_LIMIT}. {remedy}, or \
             use `kubectl apply --server-side`."
        );
        RULE.diagnostic(span, message)
    })
}

pub(super) fn check<'a>(crd: Node, data: &Json) -> Option<Finding<'a>> {
    let (size, span) = (applied_size(data), crd.at("metadata.name").unwrap_or(crd).headline());
    let descriptions = descriptions(crd);
    let remedy = if descriptions.is_empty() {
        "Give it fewer fields"
    } else {
        "Shorten or drop its descriptions"
    };
    let mut finding = Finding::on_span(RULE.id(), span, size_warning(size, span, remedy)?.message);
    let remedies: [(_, fn(Entry) -> _); 2] = [
        ("Shorten each description to its first sentence", shorten),
        ("Drop the descriptions", drop_whole),
    ];
    for (title, remedy) in remedies {
        let (mut edits, saved): (Vec<Edit>, Vec<usize>) =
            descriptions.iter().filter_map(|&entry| remedy(entry)).unzip();
        // An aliased description counts for each use, but is written once.
        edits.sort_by_key(|edit| edit.span);
        edits.dedup();
        if size - saved.iter().sum::<usize>() <= APPLY_LIMIT {
            finding = finding.fix(Fix::new(title.into(), false, edits));
        }
    }
    Some(finding)
}

fn descriptions(crd: Node) -> Vec<Entry> {
    let versions = crd.at("spec.versions").into_iter().flat_map(Node::items);
    let mut pending: Vec<_> = versions
        .filter_map(|version| version.at("schema.openAPIV3Schema"))
        .collect();
    let mut found = Vec::new();
    while let Some(schema) = pending.pop() {
        found.extend(
            schema
                .entry("description")
                .filter(|entry| entry.value.as_str().is_some()),
        );
        pending.extend(super::nested(schema, &Json::Null).into_iter().map(|(node, _)| node));
    }
    found
}

/// The edit, and the bytes that it saves.
fn shorten(entry: Entry) -> Option<(Edit, usize)> {
    let text = entry.value.as_str().filter(|_| entry.value.style() != Style::Alias)?;
    let sentence = first_sentence(text).split_whitespace().collect::<Vec<_>>().join(" ");
    let saved = json_size(&text.into()).saturating_sub(json_size(&sentence.as_str().into()));
    let written = Span::new(entry.value.span().start, without_line_end(entry).end);
    (saved > 0).then(|| (Edit::replace(written, emit::quoted(&sentence)), saved))
}

/// A text under `|` runs on to the start of the next line.
fn without_line_end(entry: Entry) -> Span {
    let span = entry.span();
    Span::new(
        span.start,
        span.start + span.of(entry.key.document().text()).trim_ascii_end().len(),
    )
}

/// Takes the gap up to a neighbour along, which serves braces and blocks alike. A comment there keeps it in place.
fn drop_whole(entry: Entry) -> Option<(Edit, usize)> {
    let (span, siblings) = (
        without_line_end(entry),
        entry.key.parent()?.entries().map(without_line_end),
    );
    let (removed, gap) = match siblings.clone().find(|next| next.start >= span.end) {
        Some(next) => (Span::new(span.start, next.start), Span::new(span.end, next.start)),
        None => {
            let before = siblings.rev().find(|before| before.end <= span.start)?;
            (Span::new(before.end, span.end), Span::new(before.end, span.start))
        }
    };
    let text = entry.key.document().text();
    let is_anchored = Span::new(entry.key.span().end, entry.value.span().start)
        .of(text)
        .contains('&');
    let is_bare = gap.of(text).chars().all(|c| c.is_whitespace() || c == ',') && !is_anchored;
    is_bare.then(|| {
        (
            Edit::replace(removed, ""),
            json_size(&json!({"description": entry.value.as_str()})) - 1,
        )
    })
}
