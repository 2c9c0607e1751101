//! Feeds a document's events to the builder: by the shortcut if it can, or else from libyaml.

use std::borrow::Cow;

use manifix_diagnostic::Span;
use serde::de::IgnoredAny;

use crate::builder::Builder;
use crate::error::rest_of_line;
use crate::libyaml::{Event, Parser};
use crate::split::is_bad_separator;
use crate::{Document, Problem, Style, SyntaxError, shortcut};

impl<'a> Document<'a> {
    /// Parses one of the spans that [`crate::split_documents`] found in `text`.
    pub fn parse(text: &'a str, span: Span) -> Result<Self, SyntaxError> {
        let source = span.of(text);
        if source.starts_with("---") && source.lines().next().is_some_and(is_bad_separator) {
            return Err(Problem::BadSeparator.at(rest_of_line(text, span.start)));
        }
        match Self::by_shortcut(text, span) {
            Some(document) => Ok(document),
            None => Self::by_libyaml(text, span),
        }
    }

    fn by_shortcut(text: &'a str, span: Span) -> Option<Self> {
        let mut builder = Builder::new(text, span);
        shortcut::read(span.of(text), &mut |event, place| {
            builder.take(event, place.shifted(span.start)).ok()
        })?;
        Some(builder.document)
    }

    fn by_libyaml(text: &'a str, span: Span) -> Result<Self, SyntaxError> {
        let (mut builder, source, offset) = (Builder::new(text, span), span.of(text), span.start);
        let masked = mask_surrogates(source);
        let mut parser = Parser::new(masked.as_deref().unwrap_or(source));
        loop {
            let (event, place) = parser.next().map_err(|failure| {
                let error = SyntaxError::from_libyaml(failure, source);
                error.problem.at(error.span.shifted(offset))
            })?;
            let mut place = place.shifted(offset);
            let event = match event {
                Event::Scalar {
                    text: read,
                    style,
                    anchor,
                    tag,
                } => {
                    if anchor.is_some() || tag.is_some() {
                        place = without_properties(text, place);
                    }
                    let value = match read {
                        _ if masked.is_some() && style == Style::Quoted => {
                            Cow::Owned(serde_json::from_str(place.of(text)).unwrap_or_else(|_| read.into_owned()))
                        }
                        Cow::Borrowed(_) => Cow::Borrowed(place.of(text)),
                        Cow::Owned(value) => Cow::Owned(value),
                    };
                    Event::Scalar {
                        text: value,
                        style,
                        anchor,
                        tag,
                    }
                }
                Event::Open { mapping, style, anchor } => {
                    place = without_properties(text, place);
                    Event::Open { mapping, style, anchor }
                }
                Event::Alias(name) => Event::Alias(name),
                Event::Close => Event::Close,
                Event::Other => continue,
                Event::DocumentEnd => {
                    builder.document.dropped = first_content(&text[..span.end], place.end);
                    return Ok(builder.document);
                }
            };
            builder.take(event, place)?;
        }
    }
}

/// libyaml refuses the surrogate pairs with which JSON escapes emoji, but kubectl gives JSON to a JSON parser.
/// The masked text has the same length, so spans hold, and its strings are then decoded from the original.
fn mask_surrogates(source: &str) -> Option<String> {
    let affected = source.trim_ascii_start().starts_with('{') && (source.contains("\\ud") || source.contains("\\uD"));
    (affected && serde_json::from_str::<IgnoredAny>(source).is_ok())
        .then(|| source.replace("\\ud", "\\u0").replace("\\uD", "\\u0"))
}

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

fn first_content(text: &str, from: usize) -> Option<Span> {
    let mut offset = from;
    for line in text[from..].split_inclusive('\n') {
        let content = line.trim_ascii_start();
        if !content.is_empty() && !content.starts_with('#') && content.trim_ascii_end() != "..." {
            return Some(rest_of_line(text, offset + line.len() - content.len()));
        }
        offset += line.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "# head\nkind: Pod\n\"a b\": 'c\\d'  # note\nspec:\n  list:\n  - x: 1\n    y:\n  -\n  -   值 z#\n\n  - |-\n    \
        one\n\n     two\n\n  deep:\n    - [a, {b: \"c\", d: []}, e:f, ]\n    - -1.5\n  text: | # why\n    # kept\n # not\nurl: http://a?b\n";

    fn layout(document: &Document) -> String {
        let node = |id| {
            let node = document.node(id);
            format!("{node:?} {:?} {:?} {:?}\n", node.style(), node.parent(), node.key())
        };
        let nodes: String = (0..document.nodes.len()).map(node).collect();
        format!(
            "{nodes}{:?} {:?} {:?}",
            document.children, document.overwritten, document.dropped
        )
    }

    #[test]
    fn what_the_shortcut_reads_libyaml_reads_the_same() {
        let pieces = "\n|\n |\n  |\r\n|\r| |  |\t|-|- |:|: |#| #|'|\"|[|]|{|}|,|?|\\|a|.|...|---|&a |*|>|<<|\u{85}|\u{2028}|\u{feff}|é";
        let pieces: Vec<_> = pieces.split('|').chain(["|", "", "", "", ""]).collect();
        let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
        for round in 0..20_000 {
            let mut text = if round % 4 == 0 {
                SAMPLE.replace('\n', "\r\n")
            } else {
                SAMPLE.to_owned()
            };
            for _ in 0..round % 5 {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.floor_char_boundary(start + random.choice([0, 0, 0, 1, 1, 2, 5, 999]).unwrap());
                text.replace_range(start..end, random.choice(&pieces).unwrap());
            }
            let whole = Span::new(0, text.len());
            if let Some(quick) = Document::by_shortcut(&text, whole) {
                let slow = Document::by_libyaml(&text, whole).unwrap_or_else(|error| panic!("{error:?} in {text:?}"));
                assert_eq!(layout(&quick), layout(&slow), "{text:?}");
                taken += 1;
            }
        }
        assert!(taken > 6_000, "{taken}");
    }
}
