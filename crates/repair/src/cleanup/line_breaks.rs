//! A line break that was lost between two entries, or that a tool put into one long value.

use manifix_diagnostic::{Diagnostic, Edit, Fix, Span};
use manifix_schema::Schema;
use manifix_yaml::outline::{self, Form, Line, Shape};
use manifix_yaml::{Document, emit};

use super::syntax::is_json;
use crate::rules::line_break;
use crate::splice::Splicer;
use crate::wording::titles;

/// `base64` wraps at 76 characters and OpenSSL at 64. A shorter line has ended by itself.
const MIN_WRAPPED_LINE: usize = 60;
/// A shorter field name, such as `ip`, may end a value by chance.
const MIN_GLUED_KEY: usize = 4;
/// No longer field name is looked for at the end of a value, which bounds the look-ups on a long line.
const MAX_GLUED_KEY: usize = 64;

pub(super) fn diagnose(schema: &Schema, splicer: Splicer) -> Vec<Diagnostic> {
    let text = splicer.text;
    if is_json(text) {
        return Vec::new();
    }
    let lines: Vec<_> = outline::structural_lines(text).collect();
    let mut diagnostics = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        diagnostics.extend(wrapped_base64(line, &lines[index + 1..]));
    }
    // In a text that parses, a line that looks like two entries is part of a longer value.
    if Document::parse(text, Span::new(0, text.len())).is_err() {
        for line in &lines {
            diagnostics.extend(two_entries(schema, splicer, line));
        }
    }
    diagnostics
}

/// Reports a base64 value that starts on the line `first` and goes on over the `following` ones.
fn wrapped_base64(first: &Line, following: &[Line]) -> Option<Diagnostic> {
    if first.content.len() <= MIN_WRAPPED_LINE {
        return None;
    }
    let shape = Shape::read(first.content);
    let mut piece = shape.value.of(first.content);
    if shape.key.is_none() || shape.value.end < first.content.len() || !is_base64(piece) {
        return None;
    }
    let mut edits = Vec::new();
    let mut above = first;
    for line in following {
        let may_go_on = piece.len() >= MIN_WRAPPED_LINE && piece.len().is_multiple_of(4) && !piece.ends_with('=');
        if !may_go_on || line.start != above.end || !is_base64(line.content) {
            break;
        }
        let line_break = Span::new(above.content_span().end, line.content_span().start);
        edits.push(Edit::delete(line_break));
        piece = line.content;
        above = line;
    }
    if edits.is_empty() {
        return None;
    }
    Some(line_break::wrapped_base64().into_diagnostic(following[0].content_span(), edits))
}

fn is_base64(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
}

/// Reports a line whose value ends in a further entry, as in `name: web image: nginx`.
fn two_entries(schema: &Schema, splicer: Splicer, line: &Line) -> Option<Diagnostic> {
    let shape = Shape::read(line.content);
    if shape.form != Form::Broken {
        return None;
    }
    let key = shape.key?.of(line.content);
    let key_column = line.indent.len() + shape.body;
    let value = shape.value.of(line.content);
    let value_span = shape.value.shifted(line.content_span().start);

    if starts_with_child_field(schema, key, value) {
        let after_colon = splicer.text[..value_span.start].trim_end().len();
        let gap = Span::new(after_colon, value_span.start);
        let edit = Edit::replace(gap, splicer.line_break(key_column + splicer.spacing.step));
        return Some(line_break::lost().into_diagnostic(line.content_span(), vec![edit]));
    }

    let second_key = start_of_second_key(schema, key, value)?;
    let first_value = value[..second_key].trim_end();
    let gap = Span::new(first_value.len(), second_key).shifted(value_span.start);
    // Where only the line break was lost, the second line's indentation is still there.
    let column = if gap.len() > 1 { gap.len() } else { key_column };
    let edit = Edit::replace(gap, splicer.line_break(column));
    let mut diagnostic = line_break::lost().into_diagnostic(line.content_span(), vec![edit]);

    // It may as well be one value with a colon in it.
    diagnostic.fixes[0].sure = false;
    let quote = Edit::replace(value_span, emit::quoted(value));
    diagnostic
        .fixes
        .push(Fix::new(titles::QUOTE.into(), false, vec![quote]));
    Some(diagnostic)
}

/// Whether `value` starts with a field that some object has under `key`, as in `metadata: name: web`.
fn starts_with_child_field(schema: &Schema, key: &str, value: &str) -> bool {
    let child_key = Shape::read(value).key.map_or("", |span| span.of(value));
    let child_field = |owner| {
        let field = schema.object(owner)?.field(key)?;
        schema.object(field.ty)?.field(child_key)
    };
    schema.type_ids().any(|owner| child_field(owner).is_some())
}

/// The offset in `value` of a second key. A sentence may have a colon too, so the first value has to be one word or
/// quoted, and the key a likely one.
fn start_of_second_key(schema: &Schema, first_key: &str, value: &str) -> Option<usize> {
    let end_of_quotes = if value.starts_with(['"', '\'']) {
        outline::quoted_end(value, 0)
    } else {
        None
    };
    let from = end_of_quotes.unwrap_or(0);
    // The added space lets a colon at the very end match too.
    let colon = from + format!("{} ", &value[from..]).find(": ")?;
    let word_start = value[from..colon].rfind(' ').map_or(from, |space| from + space + 1);
    let word = &value[word_start..colon];

    if word_start == 0 {
        return start_of_glued_key(schema, first_key, word).filter(|&start| start > 0);
    }
    if end_of_quotes.is_some() {
        return Some(word_start);
    }
    let is_value_one_word = !value[..word_start].trim_end().contains(' ');
    let is_likely_key = schema.has_field(word) || word.contains('/');
    (is_value_one_word && is_likely_key).then_some(word_start)
}

/// Where a key starts in a `word` such as `webimage`. It has the domain of the key before it, or is a field.
fn start_of_glued_key(schema: &Schema, first_key: &str, word: &str) -> Option<usize> {
    if let Some((domain, _)) = first_key.split_once('/') {
        return word.rfind(&format!("{domain}/"));
    }
    let is_field = |name: &str| (MIN_GLUED_KEY..=MAX_GLUED_KEY).contains(&name.len()) && schema.has_field(name);
    let mut starts = word.char_indices().map(|(start, _)| start);
    starts.find(|&start| is_field(&word[start..]))
}
