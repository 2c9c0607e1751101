//! Reshapes a value that lacks the list or the map around it, or has one too many.

use manifix_check::fits;
use manifix_diagnostic::{Edit, Span};
use manifix_schema::{Field, Object, Schema, Type, TypeId};
use manifix_yaml::{Entry, Node, Style, Value, emit};
use serde_json::json;

use super::candidate::{Candidate, Context};
use super::name_value;
use crate::costs;
use crate::fragment::Fragment;
use crate::wording::titles;

pub(super) fn candidates(cx: &Context, node: Node, expected: TypeId) -> Vec<Candidate> {
    let expected = &cx.schema[expected];
    let is_inline = !matches!(node.style(), Style::Alias | Style::Block) && !node.source().contains('\n');
    let mut candidates = if node.value() == Value::List {
        for_list(cx, node, expected)
    } else if is_inline {
        for_inline_value(cx, node, expected)
    } else {
        Vec::new()
    };
    for candidate in &mut candidates {
        candidate.scope = node.span();
    }
    candidates
}

/// For a list where none is expected.
fn for_list(cx: &Context, list: Node, expected: &Type) -> Vec<Candidate> {
    let mut candidates = Vec::from_iter(unwrap_only_item(cx, list, expected));
    if let Type::Object(object) = expected
        && let [only_field] = object.fields.as_slice()
        && let Some(key) = list.key()
    {
        let entry = Entry { key, value: list };
        if let Some(candidate) = only_item_as_name(cx, entry, only_field) {
            return vec![candidate];
        }
        candidates.extend(put_under_only_field(cx, entry, only_field));
    }
    candidates
}

/// For a value on one line where a list or a map is expected.
fn for_inline_value(cx: &Context, node: Node, expected: &Type) -> Vec<Candidate> {
    if let Some(candidate) = start_on_own_line(cx, node, expected) {
        return vec![candidate];
    }
    match expected {
        Type::List(_) => {
            let mut candidates = Vec::from_iter(split_into_items(cx, node));
            candidates.push(wrap_in_list(cx, node));
            candidates
        }
        Type::Object(object) => match split_assignment(cx, node, object) {
            Some(candidate) => vec![candidate],
            None => wrap_in_object(cx, node, object),
        },
        Type::Map(_) => Vec::from_iter(split_into_entries(cx, node)),
        _ => Vec::new(),
    }
}

fn unwrap_only_item(cx: &Context, list: Node, expected: &Type) -> Option<Candidate> {
    let text = cx.splicer.text;
    let item = only_item(list)?;
    if !fits(item.value(), expected) || item.is_null() || item.style() == Style::Block {
        return None;
    }
    let before_item = Span::new(list.span().start, item.span().start).of(text);
    let after_item = Span::new(item.span().end, list.span().end).of(text);
    // A comment or an anchor would be lost.
    if before_item.contains(['#', '&']) || after_item.contains(['#', '&']) {
        return None;
    }
    let before_list = text[..list.span().start].trim_ascii_end();
    let follows_key =
        before_list.ends_with(':') && list.key().is_some_and(|key| key.span().end + 1 == before_list.len());
    let edit = if follows_key {
        let from_colon = Span::new(before_list.len(), list.span().end);
        Edit::replace(from_colon, format!(" {}", item.source()))
    } else {
        Edit::replace(list.span(), item.source())
    };
    Some(Candidate::new(titles::UNWRAP_LIST, vec![edit], costs::UNWRAP_LIST))
}

/// A reference such as `secretRef` holds nothing but a name, which may have been written as a list.
fn only_item_as_name(cx: &Context, entry: Entry, only_field: &Field) -> Option<Candidate> {
    if only_field.name != "name" {
        return None;
    }
    let name = only_item(entry.value)?.as_str()?;
    let fragment = Fragment::entry(entry.name(), &json!({ "name": name }), cx.splicer.spacing);
    let edit = cx.splicer.replace_keeping_comments(entry, fragment)?;
    Some(Candidate::new(
        titles::make_value_of("name"),
        vec![edit],
        costs::UNWRAP_LIST_AS_NAME,
    ))
}

/// `None` for an alias too, because its items are written at its anchor.
fn only_item(list: Node) -> Option<Node> {
    if list.items().len() != 1 || list.style() == Style::Alias {
        return None;
    }
    list.items().next()
}

/// A list of strings right under `exec` belongs under its only field, `command`.
fn put_under_only_field(cx: &Context, entry: Entry, only_field: &Field) -> Option<Candidate> {
    let holds_strings = entry.value.items().all(|item| item.as_str().is_some());
    if !holds_strings || !matches!(cx.schema[only_field.ty], Type::List(_)) {
        return None;
    }
    let renamed = cx.splicer.copy(&[entry], Some(&only_field.name))?;
    let nested = renamed.inside(&[entry.name()], cx.splicer.spacing);
    let edit = cx.splicer.replace(entry, &nested)?;
    Some(Candidate::new(
        titles::put_under(&only_field.name),
        vec![edit],
        costs::ADD_PARENT,
    ))
}

/// For a string that reads as the first line of the expected block, which has lost the line break before it.
fn start_on_own_line(cx: &Context, node: Node, expected: &Type) -> Option<Candidate> {
    let text = node.as_str()?;
    let first_key = text.split_once(": ").map(|(key, _)| key);
    let starts_block = match expected {
        Type::List(_) => text.starts_with("- "),
        Type::Object(object) => object.field(first_key?).is_some(),
        Type::Map(_) => !first_key?.contains(' '),
        _ => false,
    };
    if !starts_block || node.key().is_none() || is_in_flow(node) {
        return None;
    }
    let spacing = cx.splicer.spacing;
    let step = if text.starts_with('-') {
        spacing.list_step
    } else {
        spacing.step
    };
    let edit = replace_with_lines(cx, node, step, &[text.into()]);
    Some(Candidate::new(
        titles::START_ON_OWN_LINE,
        vec![edit],
        costs::ADD_LINE_BREAK,
    ))
}

fn wrap_in_list(cx: &Context, node: Node) -> Candidate {
    let edit = if is_in_flow(node) {
        Edit::replace(node.span(), format!("[{}]", node.source()))
    } else {
        let item = format!("- {}", node.source());
        replace_with_lines(cx, node, cx.splicer.spacing.list_step, &[item])
    };
    // As one item, `sleep 30` would be the name of a program, and `get, list` the name of a verb.
    let may_be_several = node.as_str().is_some_and(|text| text.trim().contains([' ', ',']));
    Candidate::new(titles::WRAP_IN_LIST, vec![edit], costs::RESHAPE).unsure_if(may_be_several)
}

/// `get, list` is two verbs, and `npm start` is a program and its argument.
fn split_into_items(cx: &Context, node: Node) -> Option<Candidate> {
    let text = node.as_str()?;
    let has_shell_syntax = text.contains(['"', '\'', '&', '|', ';', '>', '=']);
    if has_shell_syntax || is_in_flow(node) {
        return None;
    }
    let words: Vec<_> = match node.key()?.as_str()? {
        "command" => text.split_whitespace().collect(),
        // This may be one argument, such as the script after `sh -c`.
        "args" => return None,
        _ => text.split(',').map(str::trim).collect(),
    };
    if words.len() < 2 {
        return None;
    }
    let items: Vec<_> = words.iter().map(|word| format!("- {}", emit::string(word))).collect();
    let edit = replace_with_lines(cx, node, cx.splicer.spacing.list_step, &items);
    Some(Candidate::new(titles::SPLIT_INTO_ITEMS, vec![edit], costs::SPLIT_INTO_ITEMS).never_sure())
}

/// For `PORT=80` in the place of an item with a `name` and a `value`.
fn split_assignment(cx: &Context, node: Node, object: &Object) -> Option<Candidate> {
    let (name, value) = node.as_str()?.split_once('=')?;
    if !name_value::has_name_and_value(object) {
        return None;
    }
    let entries = [("name", emit::string(name)), ("value", emit::string(value))];
    let edit = replace_with_entries(cx, node, &entries);
    Some(Candidate::new(
        titles::SPLIT_INTO_NAME_AND_VALUE,
        vec![edit],
        costs::RESHAPE,
    ))
}

/// Makes the value that of a field: one that is required, allows just this value, is the only one to fit, or is `name`.
fn wrap_in_object(cx: &Context, node: Node, object: &Object) -> Vec<Candidate> {
    let accepts = |field: &&Field| accepts_value(cx.schema, field, node.value());
    let fields: Vec<_> = object.fields.iter().filter(accepts).collect();
    let mut candidates = Vec::new();
    for field in &fields {
        let is_enum = matches!(cx.schema[field.ty], Type::Enum(_));
        let cost = if field.required || is_enum || fields.len() == 1 {
            costs::RESHAPE
        } else if field.name == "name" {
            costs::WRAP_AS_NAME
        } else {
            continue;
        };
        let edit = replace_with_entries(cx, node, &[(&field.name, node.source().to_owned())]);
        // That an optional field is the only string among others is chance: `auth: token` names no namespace.
        let is_name = field.name == "name" || field.name.ends_with("Name");
        let fits_by_chance = !field.required && !is_enum && !is_name && object.fields.len() > 1;
        let candidate = Candidate::new(titles::make_value_of(&field.name), vec![edit], cost);
        candidates.push(candidate.unsure_if(fits_by_chance));
    }
    candidates
}

fn accepts_value(schema: &Schema, field: &Field, value: Value) -> bool {
    match (&schema[field.ty], value) {
        (Type::Enum(choices), Value::Str(text)) => choices.iter().any(|choice| choice == text),
        (Type::Any, _) => false,
        (ty, _) => fits(value, ty),
    }
}

/// For `app=web,tier=front`, as labels are written on the command line.
fn split_into_entries(cx: &Context, node: Node) -> Option<Candidate> {
    let mut entries = Vec::new();
    for pair in node.as_str()?.split([',', ' ']).filter(|pair| !pair.is_empty()) {
        let (key, value) = pair.split_once('=')?;
        entries.push((key, emit::string(value)));
    }
    if entries.is_empty() {
        return None;
    }
    let edit = replace_with_entries(cx, node, &entries);
    Some(Candidate::new(
        titles::WRITE_AS_ENTRIES,
        vec![edit],
        costs::EQUALS_FOR_COLON,
    ))
}

fn is_in_flow(node: Node) -> bool {
    node.parent().is_some_and(|parent| parent.style() == Style::Flow)
}

/// Replaces a one-line value by a map. Each of `entries` is a key, and its value as YAML.
fn replace_with_entries(cx: &Context, node: Node, entries: &[(&str, String)]) -> Edit {
    let is_flow = is_in_flow(node);
    let mut written = Vec::new();
    for (key, value) in entries {
        let key = if is_flow { emit::quoted(key) } else { emit::string(key) };
        written.push(format!("{key}: {value}"));
    }
    if is_flow {
        Edit::replace(node.span(), format!("{{{}}}", written.join(", ")))
    } else {
        replace_with_lines(cx, node, cx.splicer.spacing.step, &written)
    }
}

/// Replaces a one-line value by `lines`: `step` columns deeper than its key and below it, or right after its dash.
fn replace_with_lines(cx: &Context, node: Node, step: usize, lines: &[String]) -> Edit {
    let splicer = cx.splicer;
    let span = node.span();
    let column = match node.key() {
        Some(key) => splicer.column(key.span().start) + step,
        None => splicer.column(span.start),
    };
    let line_break = splicer.line_break(column);
    let block = lines.join(&line_break);
    let before = splicer.text[..span.start].trim_end_matches([' ', '\t']);
    if before.ends_with(':') {
        Edit::replace(Span::new(before.len(), span.end), line_break + &block)
    } else {
        Edit::replace(span, block)
    }
}
