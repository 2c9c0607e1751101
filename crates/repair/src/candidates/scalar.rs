//! Rewrites a value that is right but for its quotes, punctuation, unit or encoding.

use base64::prelude::{BASE64_STANDARD, Engine};
use manifix_check::fits;
use manifix_diagnostic::{Edit, Span};
use manifix_schema::{Format, Type, TypeId};
use manifix_yaml::{Node, Style, Value, emit, resolve_plain};

use super::candidate::{Candidate, Context};
use crate::costs;
use crate::splice::is_collection;
use crate::wording::titles;

/// What typing and pasting leave around a value, besides white space.
const STRAY_PUNCTUATION: &str = "“”‘’\"',;\u{200b}";

pub(super) fn candidates(cx: &Context, node: Node, expected: TypeId) -> Vec<Candidate> {
    let ty = &cx.schema[expected];
    if node.style() == Style::Alias {
        return Vec::new();
    }
    if matches!(ty, Type::Formatted(Format::Base64)) {
        return not_base64(cx, node);
    }
    if node.source().contains('\n') {
        return Vec::new();
    }
    match (ty, node.value()) {
        (Type::String | Type::Enum(_), Value::Bool(_) | Value::Int(_) | Value::Float(_)) => {
            let edit = Edit::replace(node.span(), emit::quoted(node.source()));
            vec![Candidate::new(titles::QUOTE, vec![edit], costs::QUOTE)]
        }
        (Type::String, Value::Map | Value::List) if node.key().is_none() || node.style() == Style::Flow => {
            vec![quote_collection(cx, node)]
        }
        (_, Value::Str(text)) => match separate_comment(node, text, ty) {
            Some(candidate) => vec![candidate],
            None => strip_decoration(cx, node, text, ty),
        },
        _ => Vec::new(),
    }
}

/// For text that YAML reads as a map or a list, such as the item `echo a: b`.
fn quote_collection(cx: &Context, node: Node) -> Candidate {
    let mut span = node.span();
    // In `echo "a: b # c"`, what YAML takes for a comment is the rest of the quoted text.
    let rest_of_line = cx.splicer.text[span.end..].lines().next().unwrap_or_default();
    let has_open_quote = node.source().matches('"').count() % 2 == 1;
    if has_open_quote && rest_of_line.contains('"') {
        span = Span::new(span.start, span.end + rest_of_line.trim_end().len());
    }
    let source = span.of(cx.splicer.text);
    let quoted = if source.contains('"') {
        format!("'{}'", source.replace('\'', "''"))
    } else {
        emit::quoted(source)
    };
    Candidate::new(titles::QUOTE, vec![Edit::replace(span, quoted)], costs::QUOTE_STRUCTURE)
}

/// For `80#web` and `80 // web`, where YAML sees no comment.
fn separate_comment(node: Node, text: &str, ty: &Type) -> Option<Candidate> {
    let (value, comment) = text.split_once('#').or(text.split_once(" //"))?;
    let value = value.trim_end();
    if node.style() != Style::Plain || !fits(resolve_plain(value), ty) {
        return None;
    }
    let edit = Edit::replace(node.span(), format!("{value} #{comment}"));
    Some(Candidate::new(titles::COMMENT_OUT_REST, vec![edit], costs::PUNCTUATION))
}

/// For a string that is a `ty` once its quotes, stray punctuation or unit are taken off.
fn strip_decoration(cx: &Context, node: Node, text: &str, ty: &Type) -> Vec<Candidate> {
    let key = node.key().and_then(Node::as_str).unwrap_or_default();
    let mut bare = text.trim_matches(|c: char| c.is_whitespace() || STRAY_PUNCTUATION.contains(c));
    if key.ends_with("Seconds") {
        bare = bare.strip_suffix('s').unwrap_or(bare);
    }
    let value = resolve_plain(bare);
    if matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_)) && fits(value, ty) {
        let title = if bare == text {
            titles::UNQUOTE.into()
        } else {
            titles::change_to(bare)
        };
        // Without quotes, a leading zero makes a number octal. A file mode is meant to be, and nothing else is.
        let is_octal = bare.len() > 1 && bare.starts_with('0');
        let is_file_mode = key.to_ascii_lowercase().ends_with("mode");
        let edit = Edit::replace(node.span(), bare);
        return vec![Candidate::new(title, vec![edit], costs::QUOTE).unsure_if(is_octal != is_file_mode)];
    }
    if matches!(ty, Type::Formatted(_)) && fits(value, ty) {
        let edit = Edit::replace(node.span(), emit::quoted(bare));
        return vec![Candidate::new(titles::change_to(bare), vec![edit], costs::QUOTE)];
    }
    if *ty == Type::Quantity {
        return correct_unit(cx, node, key, bare);
    }
    Vec::new()
}

fn correct_unit(cx: &Context, node: Node, key: &str, written: &str) -> Vec<Candidate> {
    let unit_start = written.find(|c: char| !c.is_ascii_digit() && c != '.');
    let (number, written_unit) = written.split_at(unit_start.unwrap_or(written.len()));
    if number.is_empty() {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    for unit in likely_units(written_unit.trim(), key) {
        let quantity = format!("{number}{unit}");
        if !fits(Value::Str(&quantity), &Type::Quantity) {
            continue;
        }
        let edit = if node.style() == Style::Plain {
            Edit::replace(node.span(), &quantity)
        } else {
            cx.splicer.replace_string(node, &quantity)
        };
        candidates.push(Candidate::new(
            titles::change_to(&quantity),
            vec![edit],
            costs::NOTATION,
        ));
    }
    candidates
}

/// `GiB` is `Gi`. `GB` is `G` to the letter, though its author may have meant `Gi`.
fn likely_units(written: &str, key: &str) -> Vec<String> {
    let uppercase = written.to_ascii_uppercase();
    let prefix = uppercase.trim_end_matches('B');
    let says_bytes = prefix.len() < uppercase.len();
    match prefix {
        _ if prefix.starts_with('M') && key.ends_with("cpu") => vec!["m".into()],
        "KI" | "MI" | "GI" | "TI" | "PI" => vec![format!("{}i", &prefix[..1])],
        "K" => vec!["k".into(), "Ki".into()],
        // Alone, `m` and `M` are both units already.
        "M" if !says_bytes => vec![written.into()],
        "M" | "G" | "T" | "P" => vec![format!("{prefix}i"), prefix.into()],
        _ => vec![written.into()],
    }
}

/// The value may be plain text or damaged base64, and only its author knows which.
fn not_base64(cx: &Context, node: Node) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    if is_collection(node) {
        return candidates;
    }
    if let Some(map) = node.parent()
        && let Some(key) = map.key()
        && key.as_str() == Some("data")
        && map.parent().is_some_and(|secret| secret.entry("stringData").is_none())
    {
        let edit = cx.splicer.replace_string(key, "stringData");
        let rename = Candidate::new(titles::USE_STRING_DATA, vec![edit], costs::GUESS);
        candidates.push(rename.with_scope(key.span().cover(node.span())).never_sure());
    }
    if !node.source().contains('\n') {
        let plain = node.as_str().unwrap_or(node.source());
        let edit = cx.splicer.replace_string(node, &BASE64_STANDARD.encode(plain));
        candidates.push(Candidate::new(titles::ENCODE_BASE64, vec![edit], costs::GUESS).never_sure());
    }
    candidates
}
