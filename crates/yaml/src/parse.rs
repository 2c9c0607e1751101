//! Parses one document: by the shortcut if it can, or else with libyaml.

use std::borrow::Cow;

use manifix_diagnostic::Span;
use serde::de::IgnoredAny;

use crate::builder::Builder;
use crate::error::rest_of_line;
use crate::event::{Event, Scalar};
use crate::libyaml::Parser;
use crate::split::is_bad_separator;
use crate::{Document, MAX_DEPTH, Problem, Style, SyntaxError, shortcut};

impl<'a> Document<'a> {
    /// Parses one of the spans that [`crate::split_documents`] found in `text`.
    pub fn parse(text: &'a str, span: Span) -> Result<Self, SyntaxError> {
        check_separator(text, span)?;
        match parse_by_shortcut(text, span) {
            Some(document) => Ok(document),
            None => parse_with_libyaml(text, span),
        }
    }
}

/// The events of a document, for a tool that gives scalars, aliases and keys another meaning than kubectl does.
pub fn parse_events(text: &str, document_span: Span) -> Result<Vec<(Event<'_>, Span)>, SyntaxError> {
    check_separator(text, document_span)?;
    let mut by_shortcut = EventList::default();
    let is_usual = shortcut::parse(document_span.of(text), &mut |event, span| {
        by_shortcut.push(event, span.shifted(document_span.start)).ok()
    });
    if is_usual.is_some() {
        return Ok(by_shortcut.events);
    }
    let mut by_libyaml = EventList::default();
    read_with_libyaml(text, document_span, &mut |event, span| by_libyaml.push(event, span))?;
    Ok(by_libyaml.events)
}

#[derive(Default)]
struct EventList<'a> {
    events: Vec<(Event<'a>, Span)>,
    depth: usize,
}

impl<'a> EventList<'a> {
    fn push(&mut self, event: Event<'a>, span: Span) -> Result<(), SyntaxError> {
        match event {
            Event::CollectionStart { .. } if self.depth >= MAX_DEPTH => return Err(Problem::TooDeep.at(span)),
            Event::CollectionStart { .. } => self.depth += 1,
            Event::CollectionEnd => self.depth -= 1,
            _ => {}
        }
        self.events.push((event, span));
        Ok(())
    }
}

fn check_separator(text: &str, document_span: Span) -> Result<(), SyntaxError> {
    let source = document_span.of(text);
    if source.starts_with("---") && source.lines().next().is_some_and(is_bad_separator) {
        return Err(Problem::BadSeparator.at(rest_of_line(text, document_span.start)));
    }
    Ok(())
}

/// `None` for anything unusual, which includes every error.
fn parse_by_shortcut(text: &str, document_span: Span) -> Option<Document<'_>> {
    let mut builder = Builder::new(text, document_span);
    shortcut::parse(document_span.of(text), &mut |event, span| {
        builder.push(event, span.shifted(document_span.start)).ok()
    })?;
    Some(builder.finish())
}

fn parse_with_libyaml(text: &str, document_span: Span) -> Result<Document<'_>, SyntaxError> {
    let mut builder = Builder::new(text, document_span);
    let end = read_with_libyaml(text, document_span, &mut |event, span| builder.push(event, span))?;
    let mut document = builder.finish();
    document.dropped = first_line_with_data(&text[..document_span.end], end);
    Ok(document)
}

/// Hands each event of the root node to `sink`, and returns where the parser stopped.
fn read_with_libyaml<'a>(
    text: &'a str,
    document_span: Span,
    sink: &mut dyn FnMut(Event<'a>, Span) -> Result<(), SyntaxError>,
) -> Result<usize, SyntaxError> {
    let source = document_span.of(text);
    let masked_json = mask_surrogates(source);
    let mut parser = Parser::new(masked_json.as_deref().unwrap_or(source));
    loop {
        let (event, span) = parser.next_event().map_err(|failure| {
            let error = SyntaxError::from_libyaml(failure, source);
            error.problem.at(error.span.shifted(document_span.start))
        })?;
        let mut span = span.shifted(document_span.start);

        // libyaml's event may borrow from the masked text, so it is built again to borrow from `text`.
        let event = match event {
            Event::Scalar(Scalar {
                text: decoded,
                style,
                anchor,
                tag,
            }) => {
                if anchor.is_some() || tag.is_some() {
                    span = without_properties(text, span);
                }
                let written = span.of(text);
                let text = if masked_json.is_some() && style == Style::Quoted {
                    Cow::Owned(serde_json::from_str(written).unwrap_or_else(|_| decoded.into_owned()))
                } else {
                    match decoded {
                        Cow::Borrowed(_) => Cow::Borrowed(written),
                        Cow::Owned(decoded) => Cow::Owned(decoded),
                    }
                };
                Event::Scalar(Scalar {
                    text,
                    style,
                    anchor,
                    tag,
                })
            }
            Event::CollectionStart { kind, style, anchor } => {
                span = without_properties(text, span);
                Event::CollectionStart { kind, style, anchor }
            }
            Event::Alias(name) => Event::Alias(name),
            Event::CollectionEnd => Event::CollectionEnd,
            Event::Ignored => continue,
            Event::DocumentEnd => return Ok(span.end),
        };
        sink(event, span)?;
    }
}

/// A copy of a JSON document in which surrogate escapes are harmless ones. `None` if it needs no copy.
///
/// libyaml refuses the surrogate pairs with which JSON escapes emoji, but kubectl gives JSON to a JSON parser.
/// The copy has the same length, so its spans hold for the original, from which the strings are then decoded.
fn mask_surrogates(source: &str) -> Option<String> {
    let looks_like_json = source.trim_ascii_start().starts_with('{');
    let may_have_surrogates = looks_like_json && (source.contains("\\ud") || source.contains("\\uD"));
    if !may_have_surrogates || serde_json::from_str::<IgnoredAny>(source).is_err() {
        return None;
    }
    Some(source.replace("\\ud", "\\u0").replace("\\uD", "\\u0"))
}

/// The span of a node without the properties (anchor and tag) and comments that it starts with.
fn without_properties(text: &str, span: Span) -> Span {
    let mut rest = span.of(text);
    while rest.starts_with(['&', '!', '#']) {
        let end = if rest.starts_with('#') {
            rest.find('\n')
        } else {
            rest.find(|c: char| c.is_ascii_whitespace())
        };
        rest = rest[end.unwrap_or(rest.len())..].trim_ascii_start();
    }
    Span::new(span.end - rest.len(), span.end)
}

/// The first line from `from` on that is not blank, a comment or the end marker `...`.
fn first_line_with_data(text: &str, from: usize) -> Option<Span> {
    let mut line_start = from;
    for line in text[from..].split_inclusive('\n') {
        let content = line.trim_ascii_start();
        if !content.is_empty() && !content.starts_with('#') && content.trim_ascii_end() != "..." {
            let indent = line.len() - content.len();
            return Some(rest_of_line(text, line_start + indent));
        }
        line_start += line.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "# head\nkind: Pod\n\"a b\": 'c\\d'  # note\nspec:\n  list:\n  - x: 1\n    y:\n  -\n  -   值 z#\n\n  - |-\n    \
        one\n\n     two\n\n  deep:\n    - [a, {b: \"c\", d: []}, e:f, ]\n    - -1.5\n  text: | # why\n    # kept\n # not\nurl: http://a?b\n";

    const WRAPPED: &str = "- a: one\n    two  \n\n    - [three # note\n  b: 'it''s\n\n    so'\n  c:\n  - \"x\\\"\\\n    \\ y\\\\\"\n  \
        - four\n   &five\n- six\n seven\n";

    /// Everything that a document holds, as text to compare.
    fn dump(document: &Document) -> String {
        let node = |id| {
            let node = document.node(id);
            format!("{node:?} {:?} {:?} {:?}\n", node.style(), node.parent(), node.key())
        };
        let nodes: String = (0..document.nodes.len()).map(node).collect();
        format!(
            "{nodes}{:?} {:?} {:?}",
            document.children, document.duplicate_keys, document.dropped
        )
    }

    #[test]
    fn what_the_shortcut_reads_libyaml_reads_the_same() {
        let pieces = "\n|\n |\n  |\r\n|\r| |  |\t|-|- |:|: |#| #|'|\"|[|]|{|}|,|?|\\|a|.|...|---|&a |*|>|<<|\u{85}|\u{2028}|\u{feff}|é";
        let pieces: Vec<_> = pieces.split('|').chain(["|", "", "", "", ""]).collect();
        let mut random = fastrand::Rng::with_seed(1);
        assert!(parse_by_shortcut(WRAPPED, Span::new(0, WRAPPED.len())).is_some());
        let mut compared = 0;
        for round in 0..30_000 {
            let sample = if round % 3 == 0 { WRAPPED } else { SAMPLE };
            let mut text = if round % 4 == 0 {
                sample.replace('\n', "\r\n")
            } else {
                sample.to_owned()
            };
            for _ in 0..round % 5 {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.floor_char_boundary(start + random.choice([0, 0, 0, 1, 1, 2, 5, 999]).unwrap());
                text.replace_range(start..end, random.choice(&pieces).unwrap());
            }
            let whole = Span::new(0, text.len());
            if let Some(quick) = parse_by_shortcut(&text, whole) {
                let slow = parse_with_libyaml(&text, whole).unwrap_or_else(|error| panic!("{error:?} in {text:?}"));
                assert_eq!(dump(&quick), dump(&slow), "{text:?}");
                compared += 1;
            }
        }
        assert!(compared > 6_000, "{compared}");
    }
}
