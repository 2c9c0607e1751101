//! A line break that was lost between two entries, or that a tool put into one long value.

use manifix_diagnostic::{Diagnostic, Edit, Fix, Span};
use manifix_schema::Schema;
use manifix_yaml::outline::{self, Form, Line, Shape};
use manifix_yaml::{Document, emit};

use crate::rules::line_break;
use crate::splice::Splicer;

/// `base64` wraps at 76 characters and OpenSSL at 64. A shorter line has ended by itself.
const SHORTEST_WRAPPED_LINE: usize = 60;

pub(super) fn faults(schema: &Schema, splicer: Splicer) -> Vec<Diagnostic> {
    // Its lines and columns mean nothing.
    if splicer.text.trim_start().starts_with('{') {
        return Vec::new();
    }
    let lines: Vec<_> = outline::structural_lines(splicer.text).collect();
    let mut faults: Vec<_> = (0..lines.len())
        .filter_map(|index| wrapped_base64(&lines[index..]))
        .collect();
    // In a text that parses, a line that looks like two entries is part of a longer value.
    if Document::parse(splicer.text, Span::new(0, splicer.text.len())).is_err() {
        faults.extend(lines.iter().filter_map(|line| two_entries(schema, splicer, line)));
    }
    faults
}

/// If the first of `lines` has a base64 value that goes on over the next ones.
fn wrapped_base64(lines: &[Line]) -> Option<Diagnostic> {
    let is_base64 = |text: &str| {
        text.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
    };
    let is_full =
        |text: &str| text.len() >= SHORTEST_WRAPPED_LINE && text.len().is_multiple_of(4) && !text.ends_with('=');
    let (first, others) = lines
        .split_first()
        .filter(|(first, _)| first.content.len() > SHORTEST_WRAPPED_LINE)?;
    let shape = Shape::read(first.content);
    let mut piece = shape.value.of(first.content);
    if shape.key.is_none() || shape.value.end < first.content.len() || !is_base64(piece) {
        return None;
    }
    let (mut edits, mut above) = (Vec::new(), first);
    for line in others {
        if !is_full(piece) || line.start != above.end || !is_base64(line.content) {
            break;
        }
        edits.push(Edit::delete(Span::new(
            above.content_span().end,
            line.content_span().start,
        )));
        (piece, above) = (line.content, line);
    }
    let second = others.first().filter(|_| !edits.is_empty())?;
    Some(line_break::wrapped_base64().at(second.content_span(), edits))
}

/// If the line's value ends in a further entry, as `name: web image: nginx` does.
fn two_entries(schema: &Schema, splicer: Splicer, line: &Line) -> Option<Diagnostic> {
    let shape = Shape::read(line.content);
    let key = shape.key.filter(|_| shape.form == Form::Broken)?.of(line.content);
    let value = shape.value.of(line.content);
    let value_span = shape.value.shifted(line.content_span().start);
    let key_column = line.indent.len() + shape.body;
    let line_break = |column: usize| format!("{}{}", splicer.style.newline, " ".repeat(column));
    if starts_with_own_field(schema, key, value) {
        let gap = Span::new(splicer.text[..value_span.start].trim_end().len(), value_span.start);
        let edit = Edit::replace(gap, line_break(key_column + splicer.style.step));
        return Some(line_break::lost().at(line.content_span(), vec![edit]));
    }
    let start = start_of_second_key(schema, key, value)?;
    let first_value = value[..start].trim_end();
    let gap = Span::new(first_value.len(), start).shifted(value_span.start);
    // Where only the line break was lost, the second line's indentation is still there.
    let edit = Edit::replace(gap, line_break(if gap.len() > 1 { gap.len() } else { key_column }));

    let mut fault = line_break::lost().at(line.content_span(), vec![edit]);
    let quote = Edit::replace(value_span, emit::quoted(value));
    fault.fixes[0].sure = false;
    fault
        .fixes
        .push(Fix::new("Put it in quotes".into(), false, vec![quote]));
    Some(fault)
}

/// As in `metadata: name: web`.
fn starts_with_own_field(schema: &Schema, key: &str, value: &str) -> bool {
    let inner_key = Shape::read(value).key.map_or("", |inner| inner.of(value));
    let mut namesakes = schema.type_ids().filter_map(|id| schema.object(id)?.field(key));
    namesakes.any(|field| {
        schema
            .object(field.ty)
            .is_some_and(|object| object.field(inner_key).is_some())
    })
}

/// A sentence may have a colon too, so the first value has to be one word or quoted, and the key a likely one.
fn start_of_second_key(schema: &Schema, first_key: &str, value: &str) -> Option<usize> {
    let quoted = value
        .starts_with(['"', '\''])
        .then(|| outline::quoted_end(value, 0))
        .flatten();
    let from = quoted.unwrap_or_default();
    let colon = from + format!("{} ", &value[from..]).find(": ")?;
    let word_start = value[from..colon].rfind(' ').map_or(from, |space| from + space + 1);
    let word = &value[word_start..colon];
    let is_field = |name: &str| schema.has_field(name);
    if word_start > 0 {
        let is_one_value = quoted.is_some() || !value[..word_start].trim_end().contains(' ');
        return (is_one_value && (is_field(word) || word.contains('/') || quoted.is_some())).then_some(word_start);
    }
    // With no space between them, the key is known by the domain of the one before, or by being a field.
    if let Some((domain, _)) = first_key.split_once('/') {
        return word.rfind(&format!("{domain}/")).filter(|&start| start > 0);
    }
    let is_likely_field = |name: &str| name.len() >= 4 && is_field(name);
    let mut starts = word
        .char_indices()
        .map(|(start, _)| start)
        .filter(|start| word.len() - start <= 64);
    starts
        .find(|&start| is_likely_field(&word[start..]))
        .filter(|&start| start > 0)
}
