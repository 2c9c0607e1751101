//! Near misses: keys, kinds, API versions, enum values and references.

use manifix_check::{fits, spelling};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, RuleCode, Severity, Span};
use manifix_schema::{Field, Type, TypeId};
use manifix_yaml::{Entry, Node, Style, Value};

use super::{Mend, Workbench, homes};
use crate::costs::{self, Cost};

pub(super) fn of_key<'a>(bench: &'a Workbench, entry: Entry<'a>, parent: TypeId) -> impl Iterator<Item = Mend> + 'a {
    let schema = bench.schema;
    let is_absent = move |name: &str| entry.key.parent().is_some_and(|map| map.entry(name).is_none());
    let fields = schema.object(parent).into_iter().flat_map(|object| &object.fields);
    fields
        .filter(move |field| is_absent(&field.name))
        .filter_map(move |field| {
            let distance =
                spelling::typo_distance(entry.name(), &field.name).filter(|_| !negates(entry.name(), &field.name))?;
            let is_collection = matches!(entry.value.value(), Value::Map | Value::List);
            let wants_collection = fits(Value::Map, &schema[field.ty]) || fits(Value::List, &schema[field.ty]);
            let misfit = if is_collection == wants_collection || fits(entry.value.value(), &schema[field.ty]) {
                0
            } else {
                costs::MARGIN
            };
            Some(rename(bench, entry, field, costs::RESPELL[distance] + misfit))
        })
}

/// `unprivileged: true` does not mean `privileged: true`.
fn negates(written: &str, field: &str) -> bool {
    let written = written.to_ascii_lowercase();
    let prefix = written.strip_suffix(&field.to_ascii_lowercase()).unwrap_or_default();
    matches!(
        prefix.trim_end_matches(['-', '_']),
        "un" | "dis" | "no" | "non" | "not" | "disable" | "skip"
    )
}

/// `// args: []` was commented out as in another language.
pub(super) fn as_comment(entry: Entry) -> Option<Mend> {
    let start = entry.key.span().start;
    let is_one_line = entry.key.parent()?.style() == Style::Block && !entry.value.source().contains('\n');
    let edit = Edit::replace(Span::new(start, start + "//".len()), "#");
    let mend = Mend::new("Make it a comment", vec![edit], costs::PUNCTUATION).for_review(true);
    (entry.key.source().starts_with("//") && is_one_line).then_some(mend)
}

fn rename(bench: &Workbench, entry: Entry, field: &Field, cost: Cost) -> Mend {
    let title = format!("Rename it to {}", backticked(&field.name));
    Mend::new(title, vec![bench.splicer.respelt(entry.key, &field.name)], cost).revealing(entry.span())
}

/// `port` for `containerPort`, or `environment` for `env`. It counts for little if the key has a home elsewhere.
pub(super) fn by_shared_word(
    bench: &Workbench,
    entry: Entry,
    parent: TypeId,
    cheapest_move: Option<Cost>,
) -> Vec<Mend> {
    let (Some(object), Some(map), key) = (bench.schema.object(parent), entry.key.parent(), entry.name()) else {
        return Vec::new();
    };
    let last_word = |name: &str| name[name.rfind(char::is_uppercase).unwrap_or(0)..].to_ascii_lowercase();
    let is_kin = |name: &str| last_word(name) == last_word(key) || (name.len() >= 3 && key.starts_with(name));
    let fields = object.fields.iter().filter(|field| {
        is_kin(&field.name)
            && !negates(key, &field.name)
            && spelling::typo_distance(key, &field.name).is_none()
            && map.entry(&field.name).is_none()
            && fits(entry.value.value(), &bench.schema[field.ty])
    });
    let mend = |field: &Field| {
        let has_home = cheapest_move.is_some_and(|cost| !field.required || cost < costs::MOVE + costs::FARTHER);
        let cost = match (has_home, field.required) {
            (true, _) => costs::KINDRED_NAME + costs::INVALID,
            (false, true) => costs::KINDRED_NAME - costs::UNLIKELY_NAME,
            (false, false) => costs::KINDRED_NAME,
        };
        rename(bench, entry, field, cost).for_review(has_home || !field.required)
    };
    fields.map(mend).collect()
}

/// A key in the wrong case and in the wrong place. Once it is spelt right, it can be moved.
pub(super) fn of_stray_key(bench: &Workbench, entry: Entry) -> Option<Mend> {
    let is_its_field = |field: &&Field| field.name != entry.name() && field.name.eq_ignore_ascii_case(entry.name());
    let has_field = |ty: &Type| matches!(ty, Type::Object(object) if object.fields.iter().any(|it| is_its_field(&it)));
    let home = homes::around(bench, entry.key, &has_field).into_iter().next()?;
    let field = bench.schema.object(home.ty)?.fields.iter().find(is_its_field)?;
    let is_free = entry.key.parent()?.entry(&field.name).is_none();
    is_free.then(|| rename(bench, entry, field, costs::MOVE).for_review(true))
}

/// A map under `value` may be meant for `valueFrom`.
pub(super) fn of_key_above(bench: &Workbench, value: Node) -> Vec<Mend> {
    let Some((key, map)) = value.key().zip(value.parent()).filter(|_| value.value() == Value::Map) else {
        return Vec::new();
    };
    let entry = Entry { key, value };
    let has_key = |ty: &Type| matches!(ty, Type::Object(object) if object.field(entry.name()).is_some());
    let own = homes::around(bench, value, &has_key)
        .into_iter()
        .find(|it| it.node == map && it.missing.is_empty());
    own.into_iter().flat_map(|home| of_key(bench, entry, home.ty)).collect()
}

/// `kind` and `apiVersion` belong to an object whose type is not known yet, so no finding calls their misspellings unknown.
pub(super) fn of_missing_key(bench: &Workbench, parent: Node, name: &str) -> Vec<Mend> {
    let slips = parent
        .entries()
        .filter_map(|entry| Some((entry, spelling::typo_distance(entry.name(), name)?)));
    let mend = |(entry, distance): (Entry, usize)| {
        let title = format!("Rename {} to {}", backticked(entry.name()), backticked(name));
        let message = format!("{} must be spelt {}.", backticked(entry.name()), backticked(name));
        Mend::new(
            title,
            vec![bench.splicer.respelt(entry.key, name)],
            costs::RESPELL[distance],
        )
        .revealing(parent.span())
        .diagnosed(Diagnostic::new(
            Severity::Error,
            RuleCode::UnknownField,
            entry.key.span(),
            message,
        ))
    };
    slips.filter(|(entry, _)| entry.name() != name).map(mend).collect()
}

pub(super) fn of_value(bench: &Workbench, node: Node, choices: &[String]) -> Vec<Mend> {
    // A value that runs on has taken in the next line, which respelling it would delete.
    let runs_on = node.style() == Style::Plain && node.source().contains('\n');
    let Some(written) = node.as_str().filter(|_| !runs_on) else {
        return Vec::new();
    };
    let is_header = matches!(node.key().and_then(Node::as_str), Some("apiVersion" | "kind"));
    let scope = node.parent().filter(|_| is_header).map_or(node.span(), Node::span);
    let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    let bare = written.trim_matches(['“', '”', '‘', '’', ',', ';', '\u{a0}', '\u{200b}']);
    let mend = |choice: &String| {
        let cost = match spelling::typo_distance(bare, choice) {
            Some(distance) => costs::RESPELL[distance],
            None if choices.len() == 1 => costs::GUESS,
            None => return None,
        };
        // `data1` and `data2` are two names, not one misspelt.
        let is_sibling = !is_header && without_digits(written) == without_digits(choice);
        // `ConfigMap metadata:` is two lines run together, and only the author may drop a word.
        let mut words = written.split_whitespace();
        let drops_word = words.clone().nth(1).is_some() && words.any(|word| word.eq_ignore_ascii_case(choice));
        let mend = Mend::new(
            format!("Change it to {}", backticked(choice)),
            vec![bench.splicer.respelt(node, choice)],
            cost,
        );
        Some(mend.revealing(scope).for_review(is_sibling || drops_word))
    };
    let mut distinct: Vec<_> = choices.iter().filter(|choice| !choice.is_empty()).collect();
    distinct.sort_by_key(|&it| it);
    distinct.dedup();
    distinct.into_iter().filter_map(mend).collect()
}
