//! Values that are right but for the way in which they are written.

use base64::prelude::{BASE64_STANDARD, Engine};
use manifix_check::fits;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Span};
use manifix_schema::{Format, Type, TypeId};
use manifix_yaml::{Node, Style, Value, emit, resolve_plain};

use super::{Mend, Workbench};
use crate::costs;

pub(super) fn mends(bench: &Workbench, node: Node, expected: TypeId) -> Vec<Mend> {
    let ty = &bench.schema[expected];
    let rewrite = |title: &str, text: String, cost| Mend::new(title, vec![Edit::replace(node.span(), text)], cost);
    let source = node.source();
    match (ty, node.value()) {
        _ if node.style() == Style::Alias => Vec::new(),
        (Type::Formatted(Format::Base64), _) => plain_secret(bench, node),
        _ if source.contains('\n') => Vec::new(),
        (Type::String | Type::Enum(_), Value::Bool(_) | Value::Int(_) | Value::Float(_)) => {
            vec![rewrite("Put it in quotes", emit::quoted(source), costs::QUOTE)]
        }
        (Type::String, Value::Map | Value::List) if node.key().is_none() || node.style() == Style::Flow => {
            let span = up_to_closing_quote(node);
            let source = span.of(bench.splicer.text);
            let quoted = if source.contains('"') {
                format!("'{}'", source.replace('\'', "''"))
            } else {
                emit::quoted(source)
            };
            vec![Mend::new(
                "Put it in quotes",
                vec![Edit::replace(span, quoted)],
                costs::QUOTE_STRUCTURE,
            )]
        }
        (_, Value::Str(text))
            if node.style() == Style::Plain
                && let Some((value, remark)) = text.split_once('#').or(text.split_once(" //"))
                && fits(resolve_plain(value.trim_end()), ty) =>
        {
            vec![rewrite(
                "Make the rest a comment",
                format!("{} #{remark}", value.trim_end()),
                costs::PUNCTUATION,
            )]
        }
        (_, Value::Str(text)) => unwrapped(bench, node, text, ty),
        _ => Vec::new(),
    }
}

/// In `echo "a: b # c"`, what YAML takes for a comment is the rest of the quoted text.
fn up_to_closing_quote(node: Node) -> Span {
    let rest_of_line = node.document().text()[node.span().end..]
        .lines()
        .next()
        .unwrap_or_default()
        .trim_end();
    let is_closed_in_comment = node.source().matches('"').count() % 2 == 1 && rest_of_line.contains('"');
    Span::new(
        node.span().start,
        node.span().end + if is_closed_in_comment { rest_of_line.len() } else { 0 },
    )
}

/// A string that is a `ty` once its quotes, stray punctuation or unit are taken off.
fn unwrapped(bench: &Workbench, node: Node, text: &str, ty: &Type) -> Vec<Mend> {
    let rewrite = |title: String, text: String| Mend::new(title, vec![Edit::replace(node.span(), text)], costs::QUOTE);
    let key = node.key().and_then(Node::as_str).unwrap_or_default();
    let bare = text.trim_matches(|c: char| c.is_whitespace() || "“”‘’\"',;\u{200b}".contains(c));
    let bare = bare
        .strip_suffix('s')
        .filter(|_| key.ends_with("Seconds"))
        .unwrap_or(bare);
    let change = format!("Change it to {}", backticked(bare));
    match resolve_plain(bare) {
        value @ (Value::Bool(_) | Value::Int(_) | Value::Float(_)) if fits(value, ty) => {
            let title = if bare == text {
                "Remove the quotes".into()
            } else {
                change
            };
            // Without quotes, a leading zero makes a number octal, which a file mode means to be and no other.
            let is_octal = bare.len() > 1 && bare.starts_with('0');
            let is_mode = key.to_ascii_lowercase().ends_with("mode");
            vec![rewrite(title, bare.to_owned()).for_review(is_octal != is_mode)]
        }
        value if matches!(ty, Type::Formatted(_)) && fits(value, ty) => vec![rewrite(change, emit::quoted(bare))],
        _ if *ty == Type::Quantity => quantities(bench, node, bare),
        _ => Vec::new(),
    }
}

/// `2 GiB` is `2Gi`. `2GB` is `2G` to the letter, though its author may have meant `2Gi`.
fn quantities(bench: &Workbench, node: Node, written: &str) -> Vec<Mend> {
    let (number, unit) = written.split_at(
        written
            .find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(written.len()),
    );
    let unit = unit.trim().to_ascii_uppercase();
    let units = match unit.trim_end_matches('B').as_bytes() {
        _ if number.is_empty() => vec![],
        [b'M', ..]
            if node
                .key()
                .and_then(Node::as_str)
                .is_some_and(|key| key.ends_with("cpu")) =>
        {
            vec!["m".into()]
        }
        [prefix @ (b'K' | b'M' | b'G' | b'T' | b'P'), b'I'] => vec![format!("{}i", *prefix as char)],
        [b'K'] => vec!["k".into(), "Ki".into()],
        [prefix @ (b'M' | b'G' | b'T' | b'P')] if written.ends_with(['b', 'B']) || *prefix != b'M' => {
            vec![format!("{}i", *prefix as char), format!("{}", *prefix as char)]
        }
        _ => vec![written[number.len()..].trim().to_owned()],
    };
    let candidates = units
        .into_iter()
        .map(|unit| format!("{number}{unit}"))
        .filter(|text| fits(Value::Str(text), &Type::Quantity));
    let mend = |text: String| {
        let edit = if node.style() == Style::Plain {
            Edit::replace(node.span(), &text)
        } else {
            bench.splicer.respelt(node, &text)
        };
        Mend::new(
            format!("Change it to {}", backticked(&text)),
            vec![edit],
            costs::RESPELL[1],
        )
    };
    candidates.map(mend).collect()
}

/// Text that is not base64 may be plain, or damaged base64: only its author knows.
fn plain_secret(bench: &Workbench, node: Node) -> Vec<Mend> {
    let text = node.as_str().unwrap_or(node.source());
    let encode = Mend::new(
        "Encode it as base64",
        vec![bench.splicer.respelt(node, &BASE64_STANDARD.encode(text))],
        costs::GUESS,
    );
    let map = node
        .parent()
        .filter(|map| map.parent().is_some_and(|secret| secret.entry("stringData").is_none()));
    let rename = map
        .and_then(Node::key)
        .filter(|key| key.as_str() == Some("data"))
        .map(|key| {
            let title = "Rename `data` to `stringData`, which takes plain text";
            Mend::new(title, vec![bench.splicer.respelt(key, "stringData")], costs::GUESS)
                .revealing(key.span().cover(node.span()))
        });
    let is_scalar = !matches!(node.value(), Value::Map | Value::List);
    let encode = Some(encode).filter(|_| !node.source().contains('\n'));
    rename
        .into_iter()
        .chain(encode)
        .filter(|_| is_scalar)
        .map(|mend| mend.for_review(true))
        .collect()
}
