//! Moves an entry, with its comments, to where the schema wants it.

use manifix_check::{Cause, fits, spelling};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Span};
use manifix_schema::{Type, TypeId};
use manifix_yaml::{Entry, Node, Value, resolve_plain};

use super::homes::{self, Home, lineage};
use super::{Mend, Workbench};
use crate::costs::{self, Cost};
use crate::fragment::NEW_ITEM;
use crate::rules::misplaced_field;
use crate::splice::{Side, is_written_in};
use crate::usage;

/// How many of the nearest homes are lowered to edits.
const MAX_HOMES: usize = 12;

pub(super) fn stray_field(bench: &Workbench, entry: Entry, parent: TypeId) -> Vec<Mend> {
    let Some((map, object)) = entry.key.parent().zip(bench.schema.object(parent)) else {
        return Vec::new();
    };
    let is_below = |home: &Home| lineage(home.node).any(|node| node == map);
    let mut homes = homes_of(bench, entry, true);
    homes.retain(|home| bench.schema.object(home.ty).is_some() || is_below(home) || home.node.is_null());
    // Nearly every kind of item has a name, so that key is no sign of one.
    for field in object
        .fields
        .iter()
        .filter(|field| entry.name() != "name" && map.get(&field.name).is_none())
    {
        if let Type::List(ty) = bench.schema[field.ty]
            && bench.schema.object(ty).is_some()
            && takes(bench, &bench.schema[ty], entry)
        {
            homes.push(Home {
                node: map,
                missing: vec![&field.name, NEW_ITEM],
                ty,
                item: None,
            });
        }
    }
    if homes.is_empty() {
        return Vec::new();
    }
    // Neighbours that strayed together move together.
    let is_stray = |other: &Entry| {
        is_written_in(*other, map)
            && object.field(other.name()).is_none()
            && object
                .fields
                .iter()
                .all(|field| spelling::typo_distance(other.name(), &field.name).is_none_or(|distance| distance > 2))
    };
    let followers: Vec<_> = map
        .entries()
        .skip_while(|other| *other != entry)
        .skip(1)
        .take_while(is_stray)
        .collect();
    moves(bench, entry, &followers, Some(parent), homes)
}

/// For an entry that a rule misses further down, as `storage` is missed under `resources.requests`.
pub(super) fn to_gap(bench: &Workbench, entry: Entry, gap: &Cause) -> Option<Mend> {
    let Cause::MissingField { parent, path, .. } = gap else {
        return None;
    };
    let parents = path
        .strip_suffix(entry.name())?
        .strip_suffix('.')
        .filter(|_| Some(*parent) == entry.key.parent())?;
    let home = Home {
        node: *parent,
        missing: parents.split('.').collect(),
        ty: TypeId::ANY,
        item: None,
    };
    let title = format!("Move it to {}", backticked(parents));
    Some(Mend::new(title, edits(bench, &[entry], &home)?, costs::MOVE).revealing(entry.span()))
}

/// For a value that a free-form map cannot hold, under a key that an object around it would take.
pub(super) fn out_of_free_form(bench: &Workbench, value: Node) -> Vec<Mend> {
    let Some((key, map)) = value.key().zip(value.parent()) else {
        return Vec::new();
    };
    let entry = Entry { key, value };
    let Some((root, ty)) = homes::enclosing_object(bench.schema, map) else {
        return Vec::new();
    };
    if !bench.judge.has_budget()
        || !homes::find(bench.schema, root, ty, &is_free_form)
            .iter()
            .any(|home| home.node == map)
    {
        return Vec::new();
    }
    let is_scalar = !matches!(value.value(), Value::Map | Value::List);
    let mut homes = homes_of(bench, entry, false);
    let is_likely = |home: &Home| home.node.is_null() || lineage(map).any(|node| node == home.node);
    homes.retain(|home| !is_scalar || (home.missing.is_empty() && is_likely(home)));
    moves(bench, entry, &[], None, homes)
}

/// For a required field that may be hiding where it does no harm: in a free-form map, or as a duplicate key.
pub(super) fn pull_into(bench: &Workbench, parent: Node, name: &str) -> Vec<Mend> {
    let is_inside = |home: &Home| home.missing.is_empty() && lineage(home.node).any(|node| node == parent);
    let holders = homes::around(bench, parent, &is_free_form)
        .into_iter()
        .filter(is_inside);
    let pull = |entry: Entry| {
        let mut homes = homes_of(bench, entry, false);
        homes.retain(|home| home.node == parent && home.missing.is_empty());
        moves(bench, entry, &[], None, homes)
    };
    let duplicates = parent
        .document()
        .overwritten()
        .flat_map(|(lost, kept)| [lost, kept])
        .filter(|entry| entry.name() == name);
    holders
        .filter_map(|home| home.node.entry(name))
        .chain(duplicates)
        .flat_map(pull)
        .map(|mend| mend.for_review(true))
        .collect()
}

fn is_free_form(ty: &Type) -> bool {
    matches!(ty, Type::Map(_))
}

/// Whether a map of type `ty` takes the entry, perhaps once its value is quoted or unquoted.
fn takes(bench: &Workbench, ty: &Type, entry: Entry) -> bool {
    let schema = bench.schema;
    let value = entry.value.value();
    let suits = |id: TypeId| {
        let ty = &schema[schema.narrow(id, |other| fits(value, other))];
        match value {
            Value::Str(text) => fits(value, ty) || (!text.is_empty() && fits(resolve_plain(text), ty)),
            Value::Map | Value::List => fits(value, ty),
            _ => fits(value, ty) || *ty == Type::String,
        }
    };
    // A camel-cased key is a field of something, not a label.
    let is_users_own = |name: &str| {
        name.contains(['/', '.', '_', '-']) || !name.contains(char::is_lowercase) || !name.contains(char::is_uppercase)
    };
    match ty {
        Type::Object(object) => object.field(entry.name()).is_some_and(|field| suits(field.ty)),
        Type::Map(inner) => {
            suits(*inner) && !entry.value.is_null() && (schema.object(*inner).is_some() || is_users_own(entry.name()))
        }
        _ => false,
    }
}

fn homes_of<'a>(bench: &Workbench<'a>, entry: Entry<'a>, free_form_too: bool) -> Vec<Home<'a>> {
    let wanted = |ty: &Type| (free_form_too || !is_free_form(ty)) && takes(bench, ty, entry);
    let mut homes = homes::around(bench, entry.key, &wanted);
    homes.retain(|home| {
        !lineage(home.node).any(|node| node == entry.value)
            && (Some(home.node) != entry.key.parent() || !home.missing.is_empty())
    });
    homes
}

fn moves(bench: &Workbench, entry: Entry, followers: &[Entry], from: Option<TypeId>, homes: Vec<Home>) -> Vec<Mend> {
    let Some((map, (root, _))) = entry.key.parent().zip(homes::enclosing_object(bench.schema, entry.key)) else {
        return Vec::new();
    };
    let next = map
        .entries()
        .skip_while(|other| *other != entry)
        .nth(1 + followers.len());
    let reach = |home: &Home| {
        let free_form = if is_free_form(&bench.schema[home.ty]) {
            costs::INTO_FREE_FORM
        } else {
            0
        };
        // People write a field just before the block that it was meant for, or somewhere inside that block.
        let is_next_door = from.is_some() && next.is_some_and(|next| lineage(home.node).any(|node| node == next.value));
        let is_around = lineage(map).any(|node| node == home.node);
        let holder = home
            .node
            .parent()
            .and_then(Node::key)
            .and_then(Node::as_str)
            .unwrap_or_default();
        let rarity = bench
            .schema
            .object(home.ty)
            .map_or(0, |object| usage::rarity(object, holder, entry.name()))
            + usage::unlike_its_neighbours(home.node.key().and_then(Node::as_str).unwrap_or_default(), entry.name());
        let detour = rarity
            + if is_next_door || is_around {
                0
            } else {
                costs::OFF_COURSE
            };
        (
            home.distance(map) as Cost * costs::FARTHER + home.missing.len() as Cost * costs::CREATE_PARENT + detour,
            free_form,
        )
    };
    let mut homes: Vec<_> = homes.into_iter().map(|home| (reach(&home), home)).collect();
    homes.sort_by_key(|((way, free_form), _)| way + free_form);
    homes.truncate(MAX_HOMES);
    let nearest = homes
        .iter()
        .map(|((way, free_form), _)| way + free_form)
        .min()
        .unwrap_or(0);

    let mend = |((way, free_form), home): ((Cost, Cost), Home)| {
        let is_taken = |other: &Entry| home.missing.is_empty() && home.node.entry(other.name()).is_some();
        let goes_along =
            |other: &&Entry| takes(bench, &bench.schema[home.ty], **other) && !is_taken(other) && !is_taken(&entry);
        let entries: Vec<_> = [entry]
            .into_iter()
            .chain(followers.iter().take_while(goes_along).copied())
            .collect();
        let merge = if is_taken(&entry) { costs::MERGE } else { 0 };
        let floor = free_form + (home.missing.len() as Cost).min(1) * costs::FARTHER;
        let cost = costs::MOVE
            + (way + free_form - nearest).max(floor)
            + merge
            + (entries.len() as Cost - 1) * costs::ONE_MORE;
        let scope = entries.iter().map(|entry| entry.span()).reduce(Span::cover)?;
        let (diagnosis, title) = misplaced_field::describe(
            bench.schema,
            &entries,
            from,
            home.ty,
            &home.direction(bench.schema, root),
        );
        Some(
            Mend::new(title, edits(bench, &entries, &home)?, cost)
                .revealing(scope)
                .diagnosed(diagnosis),
        )
    };
    homes.into_iter().filter_map(mend).collect()
}

fn edits(bench: &Workbench, entries: &[Entry], home: &Home) -> Option<Vec<Edit>> {
    let (splicer, first) = (bench.splicer, entries[0]);
    let map = first.key.parent()?;
    let stays_inside = lineage(home.node).any(|node| node == map);
    let side = if first.key.span().start < home.node.span().start {
        Side::First
    } else {
        Side::Last
    };
    let insertion = match home.node.entry(first.name()).filter(|_| home.missing.is_empty()) {
        Some(there) if there.value.value() == first.value.value() || there.value.is_null() => {
            splicer.insert(there.value, &splicer.lift_children(first)?, Side::Last)?
        }
        Some(_) => return None,
        None => splicer.insert_at(home.node, &home.missing, splicer.lift(entries, None)?, side)?,
    };
    let removal = splicer.remove(entries, stays_inside)?;
    let overlaps = |edit: &Edit| removal.span.start < edit.span.end && edit.span.start < removal.span.end;
    (!insertion.iter().any(overlaps)).then(|| splicer.relocation(removal.clone(), insertion))
}
