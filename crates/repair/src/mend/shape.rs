//! Values that lack the list or the object around them, or have one too many.

use manifix_check::fits;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Span};
use manifix_schema::{Field, Object, Type, TypeId};
use manifix_yaml::{Entry, Node, Style, Value, emit};
use serde_json::json;

use super::{Mend, Workbench, pairs};
use crate::costs;
use crate::fragment::Fragment;

pub(super) fn mends(bench: &Workbench, node: Node, expected: TypeId) -> Vec<Mend> {
    let is_inline = node.style() != Style::Alias && node.style() != Style::Block && !node.source().contains('\n');
    let mends = match (&bench.schema[expected], node.value()) {
        (Type::Object(object), Value::List) if let Some(mend) = only_item_as_name(bench, node, object) => vec![mend],
        (ty, Value::List) => only_item(bench, node, ty)
            .into_iter()
            .chain(under_only_list(bench, node, ty))
            .collect(),
        _ if !is_inline => Vec::new(),
        (ty, Value::Str(text)) if starts_block(ty, text) && node.key().is_some() && !is_in_flow(node) => {
            let style = bench.splicer.style;
            let step = if text.starts_with('-') {
                style.list_step
            } else {
                style.step
            };
            vec![Mend::new(
                "Start it on a line of its own",
                vec![as_block(bench, node, step, &[text.into()])],
                costs::QUOTE,
            )]
        }
        (Type::List(_), _) => split_up(bench, node)
            .into_iter()
            .chain([into_list(bench, node)])
            .collect(),
        (Type::Object(object), _) => into_object(bench, node, object),
        (Type::Map(_), Value::Str(text)) => into_map(bench, node, text).into_iter().collect(),
        _ => Vec::new(),
    };
    mends.into_iter().map(|mend| mend.revealing(node.span())).collect()
}

/// Whether `text` reads as the first line of a block of this type, which has lost the line break before it.
fn starts_block(ty: &Type, text: &str) -> bool {
    match ty {
        Type::List(_) => text.starts_with("- "),
        Type::Object(object) => text
            .split_once(": ")
            .is_some_and(|(key, _)| object.field(key).is_some()),
        Type::Map(_) => text.split_once(": ").is_some_and(|(key, _)| !key.contains(' ')),
        _ => false,
    }
}

fn is_in_flow(node: Node) -> bool {
    node.parent().is_some_and(|parent| parent.style() == Style::Flow)
}

/// Replaces a one-line value by `lines`, below its key or after its dash.
fn as_block(bench: &Workbench, node: Node, step: usize, lines: &[String]) -> Edit {
    let (splicer, span) = (bench.splicer, node.span());
    let column = node.key().map_or(splicer.column(span.start), |key| {
        splicer.column(key.span().start) + step
    });
    let line_break = format!("{}{}", splicer.style.newline, " ".repeat(column));
    let after_colon = splicer.text[..span.start].trim_end_matches([' ', '\t']);
    if after_colon.ends_with(':') {
        Edit::replace(
            Span::new(after_colon.len(), span.end),
            format!("{line_break}{}", lines.join(&line_break)),
        )
    } else {
        Edit::replace(span, lines.join(&line_break))
    }
}

fn into_list(bench: &Workbench, node: Node) -> Mend {
    let edit = if is_in_flow(node) {
        Edit::replace(node.span(), format!("[{}]", node.source()))
    } else {
        as_block(
            bench,
            node,
            bench.splicer.style.list_step,
            &[format!("- {}", node.source())],
        )
    };
    // `sleep 30` as one item would be the name of a program, and `get, list` the name of a verb.
    let may_be_several = node.as_str().is_some_and(|text| text.trim().contains([' ', ',']));
    Mend::new("Make it the one item of a list", vec![edit], costs::RESHAPE).for_review(may_be_several)
}

/// `get, list` is two verbs, and `npm start` a program and its argument.
fn split_up(bench: &Workbench, node: Node) -> Option<Mend> {
    let text = node
        .as_str()
        .filter(|text| !text.contains(['"', '\'', '&', '|', ';', '>', '=']) && !is_in_flow(node))?;
    let words: Vec<_> = match node.key()?.as_str()? {
        "command" => text.split_whitespace().collect(),
        "args" => return None,
        _ => text.split(',').map(str::trim).collect(),
    };
    let lines: Vec<_> = words.iter().map(|word| format!("- {}", emit::string(word))).collect();
    let edit = as_block(bench, node, bench.splicer.style.list_step, &lines);
    let mend = Mend::new(
        "Split it into the items of a list",
        vec![edit],
        costs::RESHAPE - costs::ONE_MORE,
    );
    (words.len() > 1).then(|| mend.for_review(true))
}

/// Words right under `exec` belong to its one list, `command`.
fn under_only_list(bench: &Workbench, list: Node, expected: &Type) -> Option<Mend> {
    let Type::Object(Object { fields, .. }) = expected else {
        return None;
    };
    let [field] = fields.as_slice() else { return None };
    let entry = Entry {
        key: list
            .key()
            .filter(|_| list.items().all(|item| item.as_str().is_some()))?,
        value: list,
    };
    let wrapped = bench
        .splicer
        .lift(&[entry], Some(&field.name))?
        .inside(&[entry.name()], bench.splicer.style);
    let mend = Mend::new(
        format!("Put it under {}", backticked(&field.name)),
        vec![bench.splicer.replace(entry, &wrapped)?],
        costs::ADD_PARENT,
    );
    matches!(bench.schema[field.ty], Type::List(_)).then_some(mend)
}

fn with_entries(bench: &Workbench, node: Node, entries: &[(&str, String)]) -> Edit {
    if is_in_flow(node) {
        let entries: Vec<_> = entries
            .iter()
            .map(|(key, value)| format!("{}: {value}", emit::quoted(key)))
            .collect();
        return Edit::replace(node.span(), format!("{{{}}}", entries.join(", ")));
    }
    let lines: Vec<_> = entries
        .iter()
        .map(|(key, value)| format!("{}: {value}", emit::string(key)))
        .collect();
    as_block(bench, node, bench.splicer.style.step, &lines)
}

/// A bare value is the object's name, or the one field that the object cannot do without.
fn into_object(bench: &Workbench, node: Node, object: &Object) -> Vec<Mend> {
    if let Some((name, value)) = node
        .as_str()
        .and_then(|text| text.split_once('='))
        .filter(|_| pairs::is_pair(object))
    {
        let edit = with_entries(
            bench,
            node,
            &[("name", emit::string(name)), ("value", emit::string(value))],
        );
        return vec![Mend::new(
            "Split it into `name` and `value`",
            vec![edit],
            costs::RESHAPE,
        )];
    }
    let takes_it = |field: &&Field| match (&bench.schema[field.ty], node.value()) {
        (Type::Enum(choices), Value::Str(text)) => choices.iter().any(|choice| choice == text),
        (ty, value) => fits(value, ty) && *ty != Type::Any,
    };
    let candidates: Vec<_> = object.fields.iter().filter(takes_it).collect();
    let mend = |field: &&Field| {
        let is_telling = field.required || matches!(bench.schema[field.ty], Type::Enum(_)) || candidates.len() == 1;
        let cost = if is_telling {
            costs::RESHAPE
        } else if field.name == "name" {
            costs::RESHAPE + costs::MARGIN
        } else {
            return None;
        };
        let edit = with_entries(bench, node, &[(&field.name, node.source().to_owned())]);
        Some(Mend::new(
            format!("Make it the value of {}", backticked(&field.name)),
            vec![edit],
            cost,
        ))
    };
    candidates.iter().filter_map(mend).collect()
}

/// `app=web,tier=front`, as labels are written on the command line.
fn into_map(bench: &Workbench, node: Node, text: &str) -> Option<Mend> {
    let pairs = text
        .split([',', ' '])
        .filter(|pair| !pair.is_empty())
        .map(|pair| pair.split_once('='));
    let entries: Vec<_> = pairs
        .map(|pair| pair.map(|(key, value)| (key, emit::string(value))))
        .collect::<Option<_>>()?;
    let edit = with_entries(bench, node, &entries);
    (!entries.is_empty()).then(|| Mend::new("Write it as `key: value`", vec![edit], costs::EQUALS_FOR_COLON))
}

/// A reference such as `secretRef` holds nothing but a name, which may have been listed instead.
fn only_item_as_name(bench: &Workbench, list: Node, object: &Object) -> Option<Mend> {
    let [field] = object.fields.as_slice() else { return None };
    let item = list
        .items()
        .next()
        .filter(|item| list.items().len() == 1 && item.as_str().is_some())?;
    let entry = Entry {
        key: list
            .key()
            .filter(|_| field.name == "name" && list.style() != Style::Alias)?,
        value: list,
    };
    let fragment = Fragment::entry(entry.name(), &json!({ "name": item.to_json() }), bench.splicer.style);
    let edit = bench.splicer.rewrite(entry, fragment)?;
    Some(Mend::new(
        "Make it the value of `name`",
        vec![edit],
        costs::DASH + costs::RESHAPE,
    ))
}

fn only_item(bench: &Workbench, list: Node, expected: &Type) -> Option<Mend> {
    // An alias's items are written at its anchor.
    let item = list
        .items()
        .next()
        .filter(|_| list.items().len() == 1 && list.style() != Style::Alias)?;
    if !fits(item.value(), expected) || item.is_null() {
        return None;
    }
    let around = [
        Span::new(list.span().start, item.span().start),
        Span::new(item.span().end, list.span().end),
    ];
    if item.style() == Style::Block
        || around
            .iter()
            .any(|span| span.of(bench.splicer.text).contains(['#', '&']))
    {
        return None;
    }
    let before = bench.splicer.text[..list.span().start].trim_ascii_end();
    let edit = if before.ends_with(':') && list.key().is_some_and(|key| key.span().end + 1 == before.len()) {
        Edit::replace(Span::new(before.len(), list.span().end), format!(" {}", item.source()))
    } else {
        Edit::replace(list.span(), item.source())
    };
    Some(Mend::new("Take it out of the list", vec![edit], costs::DASH))
}
