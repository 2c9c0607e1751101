//! Moves an entry, with its comments, to where the schema has a place for it.

use manifix_check::fits;
use manifix_check::spelling::{fields_near, typo_distance};
use manifix_diagnostic::{Edit, Span};
use manifix_schema::{Object, Schema, Type, TypeId};
use manifix_yaml::{Entry, Node, Value, resolve_plain};

use super::candidate::{Candidate, Context};
use super::destinations::{self, Destination, is_within};
use crate::conventions;
use crate::costs::{self, Cost};
use crate::fragment::NEW_ITEM;
use crate::rules::misplaced_field;
use crate::splice::{EmptyParent, InsertAt, is_collection, is_written_in};
use crate::wording::titles;

/// The most destinations for which one move's edits are worked out. Those with the cheapest routes are kept.
const MAX_DESTINATIONS: usize = 12;
/// A neighbour this close to the name of a field is more likely misspelt than misplaced, and does not move along.
const MAX_LIKELY_TYPO: usize = 2;

/// For a key that its object, of type `parent`, does not have.
pub(super) fn unknown_field(cx: &Context, entry: Entry, parent: TypeId) -> Vec<Candidate> {
    let (Some(map), Some(object)) = (entry.key.parent(), cx.schema.object(parent)) else {
        return Vec::new();
    };
    let mut destinations = destinations_for(cx, entry, &|ty| accepts_entry(cx.schema, ty, entry));
    // A free-form map takes any key, so it counts only if it is below the entry's map, or is waiting for entries.
    destinations.retain(|to| cx.schema.object(to.ty).is_some() || is_within(to.node, map) || to.node.is_null());
    destinations.extend(new_list_items(cx.schema, entry, map, object));
    if destinations.is_empty() {
        return Vec::new();
    }
    let is_misplaced_too = |other: &Entry| is_written_in(*other, map) && !resembles_field(object, other.name());
    let source = Source {
        entry,
        neighbours: entries_after(entry, map).take_while(is_misplaced_too).collect(),
        object_type: Some(parent),
    };
    moves(cx, &source, destinations)
}

/// For an entry that a rule misses further down, as `storage` is missed at `requests.storage`. `path` is the missing
/// keys below `parent`.
pub(super) fn to_missing_field(cx: &Context, entry: Entry, parent: Node, path: &str) -> Option<Candidate> {
    if entry.key.parent() != Some(parent) {
        return None;
    }
    let parents = path.strip_suffix(entry.name())?.strip_suffix('.')?;
    let destination = Destination {
        node: parent,
        new_parents: parents.split('.').collect(),
        ty: TypeId::ANY,
        named_item: None,
    };
    let edits = move_edits(cx, &[entry], &destination)?;
    Some(Candidate::new(titles::move_to(parents), edits, costs::MOVE).with_scope(entry.span()))
}

/// For a value that a free-form map cannot hold, under a key that some object has as a field.
pub(super) fn out_of_free_form_map(cx: &Context, value: Node) -> Vec<Candidate> {
    let (Some(key), Some(map)) = (value.key(), value.parent()) else {
        return Vec::new();
    };
    if !cx.checker.has_budget() || !is_free_form_map(cx.schema, map) {
        return Vec::new();
    }
    let entry = Entry { key, value };
    let mut destinations = objects_with_field(cx, entry);
    // A scalar may be a label that only lacks its quotes. So it moves only outwards, or under a key with no value.
    if !is_collection(value) {
        destinations.retain(|to| to.exists() && (to.node.is_null() || is_within(map, to.node)));
    }
    moves(cx, &Source::alone(entry), destinations)
}

/// For a required field that may stand where the checker does not mind it: in a free-form map, or as a duplicate key.
pub(super) fn pull_in_missing_field(cx: &Context, parent: Node, name: &str) -> Vec<Candidate> {
    let mut entries = Vec::new();
    for map in destinations::find_around(cx, parent, &is_free_form) {
        if is_within(map.node, parent) {
            entries.extend(map.entry(name));
        }
    }
    for (lost, kept) in parent.document().overwritten() {
        entries.extend([lost, kept].into_iter().filter(|entry| entry.name() == name));
    }

    let mut candidates = Vec::new();
    for entry in entries {
        let mut destinations = objects_with_field(cx, entry);
        destinations.retain(|to| to.is(parent));
        for candidate in moves(cx, &Source::alone(entry), destinations) {
            candidates.push(candidate.never_sure());
        }
    }
    candidates
}

fn is_free_form(ty: &Type) -> bool {
    matches!(ty, Type::Map(_))
}

fn is_free_form_map(schema: &Schema, map: Node) -> bool {
    let Some(object) = destinations::enclosing_object(schema, map) else {
        return false;
    };
    let free_form_maps = destinations::find_in(schema, object, &is_free_form);
    free_form_maps.iter().any(|found| found.node == map)
}

/// Whether `key` is a field of `object`, or probably a typo of one.
fn resembles_field(object: &Object, key: &str) -> bool {
    let is_close = |name: &str| typo_distance(key, name).is_some_and(|distance| distance <= MAX_LIKELY_TYPO);
    object.field(key).is_some() || fields_near(key, object).iter().any(|field| is_close(&field.name))
}

fn entries_after<'a>(entry: Entry<'a>, map: Node<'a>) -> impl Iterator<Item = Entry<'a>> {
    map.entries().skip_while(move |other| *other != entry).skip(1)
}

/// Whether a map of type `ty` takes the entry, perhaps once its value is quoted or unquoted.
fn accepts_entry(schema: &Schema, ty: &Type, entry: Entry) -> bool {
    let name = entry.name();
    let value = entry.value.value();
    match ty {
        Type::Object(object) => object
            .field(name)
            .is_some_and(|field| accepts_value(schema, field.ty, value)),
        Type::Map(value_type) => {
            // A camel-cased key is a field of something, and not a label.
            let is_camel_case = name.contains(char::is_lowercase)
                && name.contains(char::is_uppercase)
                && !name.contains(['/', '.', '_', '-']);
            let holds_objects = schema.object(*value_type).is_some();
            accepts_value(schema, *value_type, value) && !entry.value.is_null() && (holds_objects || !is_camel_case)
        }
        _ => false,
    }
}

fn accepts_value(schema: &Schema, ty: TypeId, value: Value) -> bool {
    let ty = &schema[schema.narrow(ty, |variant| fits(value, variant))];
    if fits(value, ty) {
        return true;
    }
    match value {
        Value::Str(text) => !text.is_empty() && fits(resolve_plain(text), ty),
        Value::Map | Value::List => false,
        _ => *ty == Type::String,
    }
}

/// The maps of a wanted type, except the one that holds the entry and those inside the entry itself.
fn destinations_for<'a>(cx: &Context<'a>, entry: Entry<'a>, is_wanted: &dyn Fn(&Type) -> bool) -> Vec<Destination<'a>> {
    let mut destinations = destinations::find_around(cx, entry.key, is_wanted);
    destinations.retain(|to| !is_within(to.node, entry.value) && !entry.key.parent().is_some_and(|map| to.is(map)));
    destinations
}

fn objects_with_field<'a>(cx: &Context<'a>, entry: Entry<'a>) -> Vec<Destination<'a>> {
    destinations_for(cx, entry, &|ty| {
        !is_free_form(ty) && accepts_entry(cx.schema, ty, entry)
    })
}

/// The first item of each list that `map`, whose type is `object`, lacks, if that item would take the entry.
fn new_list_items<'a>(schema: &Schema, entry: Entry, map: Node<'a>, object: &'a Object) -> Vec<Destination<'a>> {
    let mut items = Vec::new();
    // Nearly every type of item has a name, so that key is no evidence.
    if entry.name() == "name" {
        return items;
    }
    for field in destinations::scanned_fields(object) {
        if let Type::List(item_type) = schema[field.ty]
            && map.get(&field.name).is_none()
            && schema.object(item_type).is_some()
            && accepts_entry(schema, &schema[item_type], entry)
        {
            items.push(Destination {
                node: map,
                new_parents: vec![&field.name, NEW_ITEM],
                ty: item_type,
                named_item: None,
            });
        }
    }
    items
}

/// What is to be moved.
struct Source<'a> {
    entry: Entry<'a>,
    /// The entries right after it that seem misplaced too. They move along, as far as the destination takes them.
    neighbours: Vec<Entry<'a>>,
    /// The type of the object in which the entry is an unknown field, if it is one.
    object_type: Option<TypeId>,
}

impl<'a> Source<'a> {
    fn alone(entry: Entry<'a>) -> Self {
        Self {
            entry,
            neighbours: Vec::new(),
            object_type: None,
        }
    }

    /// The entry, and the neighbours that go with it to this destination.
    fn entries_for(&self, schema: &Schema, to: &Destination) -> Vec<Entry<'a>> {
        let mut entries = vec![self.entry];
        // An entry that is merged with another goes alone.
        if to.entry(self.entry.name()).is_some() {
            return entries;
        }
        for &neighbour in &self.neighbours {
            if !accepts_entry(schema, &schema[to.ty], neighbour) || to.entry(neighbour.name()).is_some() {
                break;
            }
            entries.push(neighbour);
        }
        entries
    }
}

/// A candidate for each of the best destinations.
fn moves(cx: &Context, source: &Source, destinations: Vec<Destination>) -> Vec<Candidate> {
    let schema = cx.schema;
    let key = source.entry.key;
    let (Some(map), Some(object)) = (key.parent(), destinations::enclosing_object(schema, key)) else {
        return Vec::new();
    };
    // People often write an unknown field just above the block that it was meant for.
    let next_block = match source.object_type {
        Some(_) => entries_after(source.entry, map).nth(source.neighbours.len()),
        None => None,
    };
    let mut routes = Vec::new();
    for to in destinations {
        routes.push((route_cost(schema, source.entry, map, next_block, &to), to));
    }
    routes.sort_by_key(|&(route, _)| route);
    routes.truncate(MAX_DESTINATIONS);
    let best_route = routes.first().map_or(0, |&(route, _)| route);

    let mut candidates = Vec::new();
    for (route, to) in routes {
        let entries = source.entries_for(schema, &to);
        let Some(edits) = move_edits(cx, &entries, &to) else {
            continue;
        };
        let cost = move_cost(schema, &entries, &to, route - best_route);
        let scope = entries.iter().map(|entry| entry.span()).fold(key.span(), Span::cover);
        let title = misplaced_field::fix_title(schema, &entries, to.named_item, &to.path(object.root));
        let diagnostic = misplaced_field::diagnostic(schema, &entries, source.object_type, to.ty);
        candidates.push(
            Candidate::new(title, edits, cost)
                .with_scope(scope)
                .with_diagnostic(diagnostic),
        );
    }
    candidates
}

/// How unlikely it is that the `entry` in `map` was meant for this destination.
fn route_cost(schema: &Schema, entry: Entry, map: Node, next_block: Option<Entry>, to: &Destination) -> Cost {
    let mut cost = to.distance_from(map) as Cost * costs::ROUTE_LEVEL;
    cost += to.new_parents.len() as Cost * costs::ROUTE_NEW_PARENT;

    let is_in_next_block = next_block.is_some_and(|next| is_within(to.node, next.value));
    if !is_in_next_block && !is_within(map, to.node) {
        cost += costs::ROUTE_DETOUR;
    }
    if to.named_item.is_some_and(|item| is_in_sibling_of(map, item.node)) {
        cost += costs::ROUTE_OTHER_ITEM;
    }
    if is_free_form(&schema[to.ty]) {
        cost += costs::INTO_FREE_FORM;
    }
    if let Some(object) = schema.object(to.ty) {
        let outer_key = to.node.parent().and_then(Node::key).and_then(Node::as_str);
        cost += conventions::rare_field_penalty(object, outer_key.unwrap_or_default(), entry.name());
    }
    let map_name = to.node.key().and_then(Node::as_str).unwrap_or_default();
    cost + conventions::label_or_annotation_penalty(map_name, entry.name())
}

/// Whether `node` lies in another item of the list that `item` is in.
fn is_in_sibling_of(node: Node, item: Node) -> bool {
    item.parent().is_some_and(|list| is_within(node, list)) && !is_within(node, item)
}

/// `extra_route` is by how much this destination's route exceeds the best.
fn move_cost(schema: &Schema, entries: &[Entry], to: &Destination, extra_route: Cost) -> Cost {
    // A free-form map or a new parent is a weaker explanation even where there is no better one.
    let mut least_extra = 0;
    if is_free_form(&schema[to.ty]) {
        least_extra += costs::INTO_FREE_FORM;
    }
    if !to.exists() {
        least_extra += costs::MIN_NEW_PARENT;
    }
    let neighbours = entries.len() as Cost - 1;
    let mut cost = costs::MOVE + extra_route.max(least_extra) + neighbours * costs::MOVE_NEIGHBOUR;
    if to.entry(entries[0].name()).is_some() {
        cost += costs::MERGE;
    }
    cost
}

fn move_edits(cx: &Context, entries: &[Entry], to: &Destination) -> Option<Vec<Edit>> {
    let splicer = cx.splicer;
    let first = entries[0];
    let insertion = if let Some(existing) = to.entry(first.name()) {
        let can_merge = existing.value.value() == first.value.value() || existing.value.is_null();
        if !can_merge {
            return None;
        }
        splicer.insert(existing.value, &splicer.copy_children(first)?, InsertAt::End)?
    } else {
        // They go to the end of the destination that is nearer to where they were.
        let is_above = first.key.span().start < to.node.span().start;
        let position = if is_above { InsertAt::Start } else { InsertAt::End };
        splicer.insert_under(to.node, &to.new_parents, splicer.copy(entries, None)?, position)?
    };
    let stays_in_map = is_within(to.node, first.key.parent()?);
    let empty_parent = if stays_in_map {
        EmptyParent::Keep
    } else {
        EmptyParent::Remove
    };
    let removal = splicer.remove(entries, empty_parent)?;

    let overlaps_removal = |edit: &Edit| removal.span.start < edit.span.end && edit.span.start < removal.span.end;
    if insertion.iter().any(overlaps_removal) {
        return None;
    }
    Some(splicer.combine_move(removal, insertion))
}
