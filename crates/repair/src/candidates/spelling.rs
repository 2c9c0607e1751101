//! Corrects a misspelt key, kind, API version, enum value or reference.

use manifix_check::fits;
use manifix_check::spelling::{fields_near, typo_distance};
use manifix_diagnostic::{Edit, Span};
use manifix_schema::{Field, Type, TypeId};
use manifix_yaml::{Entry, Node, Style, Value};

use super::candidate::{Candidate, Context};
use super::destinations;
use crate::assessment::is_header_key;
use crate::costs::{self, Cost};
use crate::splice::is_collection;
use crate::wording::{self, titles};

/// A shorter field name, such as `os`, starts too many other words to be taken for an abbreviation.
const MIN_ABBREVIATION: usize = 3;

/// Renames the key to each absent field of `parent` that it may be a typo of.
pub(super) fn correct_key(cx: &Context, entry: Entry, parent: TypeId) -> Vec<Candidate> {
    let (Some(object), Some(map)) = (cx.schema.object(parent), entry.key.parent()) else {
        return Vec::new();
    };
    let mut candidates = Vec::new();
    for field in fields_near(entry.name(), object) {
        let Some(distance) = typo_distance(entry.name(), &field.name) else {
            continue;
        };
        if map.entry(&field.name).is_some() || is_negation(entry.name(), &field.name) {
            continue;
        }
        let ty = &cx.schema[field.ty];
        let wants_collection = fits(Value::Map, ty) || fits(Value::List, ty);
        let mut cost = costs::TYPO[distance];
        if is_collection(entry.value) != wants_collection && !fits(entry.value.value(), ty) {
            cost += costs::TYPO_WITH_WRONG_SHAPE;
        }
        candidates.push(rename(cx, entry, field, cost));
    }
    candidates
}

/// For a map under a field that takes none. A map under `value` may be meant for `valueFrom`.
pub(super) fn correct_key_of_map(cx: &Context, value: Node) -> Vec<Candidate> {
    let (Value::Map, Some(key), Some(parent)) = (value.value(), value.key(), value.parent()) else {
        return Vec::new();
    };
    let entry = Entry { key, value };
    // The finding does not have the type of the parent, so it is looked up.
    let has_field = |ty: &Type| matches!(ty, Type::Object(object) if object.field(entry.name()).is_some());
    let objects = destinations::find_around(cx, value, &has_field);
    match objects.iter().find(|object| object.is(parent)) {
        Some(object) => correct_key(cx, entry, object.ty),
        None => Vec::new(),
    }
}

/// For an object that lacks the header key `name`: renames each key that may be a typo of it.
pub(super) fn correct_header_key(cx: &Context, object: Node, name: &str) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for entry in object.entries() {
        if entry.name() != name
            && let Some(distance) = typo_distance(entry.name(), name)
        {
            let edit = cx.splicer.replace_string(entry.key, name);
            let candidate = Candidate::new(titles::rename(entry.name(), name), vec![edit], costs::TYPO[distance])
                .with_scope(object.span())
                .with_diagnostic(wording::misspelt_header_key(entry, name));
            candidates.push(candidate);
        }
    }
    candidates
}

/// For a key that is both in the wrong case and in the wrong place. Once it is spelt right, the next round moves it.
pub(super) fn correct_case_of_misplaced_key(cx: &Context, entry: Entry) -> Option<Candidate> {
    let differs_in_case = |field: &Field| field.name != entry.name() && field.name.eq_ignore_ascii_case(entry.name());
    let has_such_field = |ty: &Type| matches!(ty, Type::Object(object) if object.fields.iter().any(differs_in_case));
    let owners = destinations::find_around(cx, entry.key, &has_such_field);
    let owner = cx.schema.object(owners.first()?.ty)?;
    let field = owner.fields.iter().find(|field| differs_in_case(field))?;
    if entry.key.parent()?.entry(&field.name).is_some() {
        return None;
    }
    Some(rename(cx, entry, field, costs::RECASE_MISPLACED_KEY).never_sure())
}

/// Renames `port` to `containerPort`, or `environment` to `env`. `cheapest_move` is the cost of moving the key instead.
pub(super) fn rename_to_related_field(
    cx: &Context,
    entry: Entry,
    parent: TypeId,
    cheapest_move: Option<Cost>,
) -> Vec<Candidate> {
    let (Some(object), Some(map)) = (cx.schema.object(parent), entry.key.parent()) else {
        return Vec::new();
    };
    let mut candidates = Vec::new();
    for field in fields_near(entry.name(), object) {
        let is_possible = is_related(entry.name(), &field.name)
            && map.entry(&field.name).is_none()
            && fits(entry.value.value(), &cx.schema[field.ty]);
        if !is_possible {
            continue;
        }
        let is_move_likelier = cheapest_move.is_some_and(|cost| !field.required || cost < costs::NEARBY_MOVE_THRESHOLD);
        let candidate = if is_move_likelier {
            rename(cx, entry, field, costs::RELATED_NAME_OF_MOVABLE_KEY).never_sure()
        } else if field.required {
            rename(cx, entry, field, costs::RELATED_REQUIRED_NAME)
        } else {
            rename(cx, entry, field, costs::RELATED_NAME).never_sure()
        };
        candidates.push(candidate);
    }
    candidates
}

/// Whether `field` ends in the same word as `key` or abbreviates it, and yet is too far from it for a typo.
fn is_related(key: &str, field: &str) -> bool {
    let is_abbreviation = field.len() >= MIN_ABBREVIATION && key.starts_with(field);
    let shares_word = is_abbreviation || last_word(field).eq_ignore_ascii_case(last_word(key));
    shares_word && !is_negation(key, field) && typo_distance(key, field).is_none()
}

fn last_word(camel_case: &str) -> &str {
    &camel_case[camel_case.rfind(char::is_uppercase).unwrap_or(0)..]
}

/// `unprivileged: true` does not mean `privileged: true`.
fn is_negation(key: &str, field: &str) -> bool {
    let key = key.to_ascii_lowercase();
    let prefix = key.strip_suffix(&field.to_ascii_lowercase()).unwrap_or_default();
    let prefix = prefix.trim_end_matches(['-', '_']);
    matches!(prefix, "un" | "dis" | "no" | "non" | "not" | "disable" | "skip")
}

fn rename(cx: &Context, entry: Entry, field: &Field, cost: Cost) -> Candidate {
    let edit = cx.splicer.replace_string(entry.key, &field.name);
    Candidate::new(titles::rename_to(&field.name), vec![edit], cost).with_scope(entry.span())
}

/// For `// args: []`, which was commented out as in another language.
pub(super) fn correct_comment_marker(entry: Entry) -> Option<Candidate> {
    let is_one_line = entry.key.parent()?.style() == Style::Block && !entry.value.source().contains('\n');
    if !is_one_line || !entry.key.source().starts_with("//") {
        return None;
    }
    let start = entry.key.span().start;
    let edit = Edit::replace(Span::new(start, start + "//".len()), "#");
    Some(Candidate::new(titles::COMMENT_OUT, vec![edit], costs::PUNCTUATION).never_sure())
}

/// Replaces a string by each of the `choices` that it may be a typo of, or by the only choice.
pub(super) fn correct_value(cx: &Context, node: Node, choices: &[String]) -> Vec<Candidate> {
    let Some(written) = node.as_str() else {
        return Vec::new();
    };
    // Such a value has swallowed the next line, which replacing it would delete.
    if node.style() == Style::Plain && node.source().contains('\n') {
        return Vec::new();
    }
    // Nothing in an object is checked until its header is right.
    let is_header = node.key().and_then(Node::as_str).is_some_and(is_header_key);
    let scope = match node.parent() {
        Some(object) if is_header => object.span(),
        _ => node.span(),
    };
    let bare = written.trim_matches(['“', '”', '‘', '’', ',', ';', '\u{a0}', '\u{200b}']);
    let mut distinct: Vec<_> = choices
        .iter()
        .map(String::as_str)
        .filter(|choice| !choice.is_empty())
        .collect();
    distinct.sort();
    distinct.dedup();

    let mut candidates = Vec::new();
    for choice in distinct {
        let cost = match typo_distance(bare, choice) {
            Some(distance) => costs::TYPO[distance],
            None if choices.len() == 1 => costs::GUESS,
            None => continue,
        };
        // `data1` and `data2` are two names, and not one that is misspelt.
        let is_numbered_sibling = !is_header && without_digits(written) == without_digits(choice);
        let edit = cx.splicer.replace_string(node, choice);
        let candidate = Candidate::new(titles::change_to(choice), vec![edit], cost)
            .with_scope(scope)
            .unsure_if(is_numbered_sibling || drops_word(written, choice));
        candidates.push(candidate);
    }
    candidates
}

fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}

/// Whether `choice` is one of several words. `ConfigMap metadata` is two lines that have run together.
fn drops_word(written: &str, choice: &str) -> bool {
    let has_several_words = written.split_whitespace().count() > 1;
    has_several_words && written.split_whitespace().any(|word| word.eq_ignore_ascii_case(choice))
}
