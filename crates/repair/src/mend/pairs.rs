//! `PORT: 80`, as Compose and CI files have it, where Kubernetes wants items with a `name` and a `value`.

use manifix_diagnostic::{Edit, Span};
use manifix_schema::{Object, Type, TypeId};
use manifix_yaml::{Entry, Node, Style, Value};

use super::{Mend, Workbench};
use crate::costs;

pub(super) fn is_pair(object: &Object) -> bool {
    object.field("name").is_some() && object.field("value").is_some()
}

/// For an item with just that entry.
pub(super) fn of_item(bench: &Workbench, entry: Entry, item: TypeId) -> Option<Mend> {
    entry.key.parent().filter(|map| map.entries().len() == 1)?;
    let edits = split(bench, entry, item, "")?;
    Some(Mend::new("Split it into `name` and `value`", edits.into(), costs::RESHAPE).revealing(entry.span()))
}

/// For a map of them in the place of the list.
pub(super) fn of_map(bench: &Workbench, map: Node, list: TypeId) -> Option<Mend> {
    let Type::List(item) = bench.schema[list] else {
        return None;
    };
    let edits = map
        .entries()
        .map(|entry| split(bench, entry, item, "- "))
        .collect::<Option<Vec<_>>>()?
        .concat();
    let title = "Make each entry an item with a `name` and a `value`";
    (!edits.is_empty()).then(|| Mend::new(title, edits, costs::RESHAPE).revealing(map.span()))
}

fn split(bench: &Workbench, Entry { key, value }: Entry, item: TypeId, dash: &str) -> Option<[Edit; 2]> {
    let (object, name) = (bench.schema.object(item)?, key.as_str()?);
    let between = Span::new(key.span().end, value.span().start.max(key.span().end));
    // A key that could be a field is more likely a misspelt or stray one.
    let is_users_own = !name.starts_with(char::is_lowercase) || name.contains(['.', '_', '-']);
    let is_simple = key.parent()?.style() == Style::Block
        && between.of(bench.splicer.text).trim() == ":"
        && !matches!(value.value(), Value::Null | Value::Map | Value::List)
        && !value.source().contains('\n');
    let indent = " ".repeat(bench.splicer.column(key.span().start) + dash.len());
    let second = format!("{}{indent}value: ", bench.splicer.style.newline);
    (is_pair(object) && is_users_own && is_simple).then(|| {
        [
            Edit::insert(key.span().start, format!("{dash}name: ")),
            Edit::replace(between, second),
        ]
    })
}
