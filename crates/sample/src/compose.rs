//! Builds a resource that passes: the least that the schema demands, then what CEL demands, then optional fields.

use std::collections::VecDeque;

use manifix_custom::{Props, Step, Violation};
use serde_json::{Map, Value as Json, json};

use crate::scalars;

/// How many optional fields are shown in use, and down to which level. The others are only named, in comments.
pub(crate) const MAX_OPTIONAL: usize = 40;
const DEEPEST_OPTIONAL: usize = 5;
/// An object with more fields, such as a Pod's `spec`, would crowd out all else.
const WIDEST_FILLED: usize = 12;
/// How many changes are tried to meet the rules: for the sample as a whole, and for the sake of one optional field.
const TRIES: usize = 2000;
const TRIES_FOR_AN_OPTION: usize = 40;
/// Lists within lists multiply their `minItems`.
const MAX_ITEMS: usize = 256;

type Judge<'a> = &'a dyn Fn(&Json) -> Vec<Violation>;

pub(crate) fn resource(header: Json, schema: Props, judge: Judge, optional_fields: usize) -> Json {
    let mut object = Some(least(schema, "", 0)).filter(Json::is_object).unwrap_or_default();
    if let Some(spec) = schema.property("spec") {
        object = with(&object, &[Step::Key("spec".into())], least(spec, "spec", 0));
    }
    for (key, value) in header.as_object().into_iter().flatten() {
        object = with(&object, &[Step::Key(key.clone())], value.clone());
    }
    let composer = Composer { schema, judge };
    composer.with_options(composer.settled(object, TRIES), optional_fields)
}

/// The `nth` of the smallest values that have what `props` requires. Lists get one item, to show its form.
fn least(props: Props, name: &str, nth: usize) -> Json {
    least_within(props, name, nth, MAX_ITEMS)
}

fn least_within(props: Props, name: &str, nth: usize, most_items: usize) -> Json {
    let count = |keyword: &str| props.0[keyword].as_u64().map(|count| count as usize);
    let size = |least, most| {
        count(least)
            .unwrap_or(1)
            .max(1)
            .min(count(most).unwrap_or(usize::MAX))
            .min(most_items)
    };
    match (props.text("type"), props.items(), props.values()) {
        ("array", Some(item), _) => {
            let size = size("minItems", "maxItems");
            (0..size)
                .map(|at| least_within(item, name, nth + at, most_items / size))
                .collect()
        }
        ("object", _, Some(value)) => {
            let size = size("minProperties", "maxProperties");
            let first = if matches!(name, "limits" | "requests") {
                "cpu"
            } else {
                "example"
            };
            let key = |at| {
                if at == 0 {
                    first.to_owned()
                } else {
                    format!("example-{}", at + 1)
                }
            };
            (0..size)
                .map(|at| (key(at), least_within(value, "", nth, most_items / size)))
                .collect()
        }
        ("object", ..) => {
            let required = props.properties().filter(|(name, _)| props.requires(name));
            let mut fields: Map<_, _> = required
                .map(|(name, field)| (name.to_owned(), least_within(field, name, nth, most_items)))
                .collect();
            if props.is_embedded() {
                fields.extend([("apiVersion".into(), "v1".into()), ("kind".into(), "ConfigMap".into())]);
            }
            fields.into()
        }
        ("", ..) if !props.is_int_or_string() => json!({}),
        _ => {
            let mut candidates = scalars::candidates(props, name);
            candidates.swap_remove(nth % candidates.len())
        }
    }
}

struct Composer<'a> {
    schema: Props<'a>,
    judge: Judge<'a>,
}

impl Composer<'_> {
    /// The paths of the faults, deepest first. An inner fault hides the outer rules, so it has to go first.
    fn faults(&self, object: &Json) -> Vec<Vec<Step>> {
        let mut paths: Vec<_> = (self.judge)(object)
            .into_iter()
            .filter(Violation::is_refusal)
            .map(|fault| fault.path)
            .collect();
        paths.sort_by_key(|path| std::cmp::Reverse(path.len()));
        paths
    }

    /// Makes one change after another near a fault, for as long as each leaves less wrong.
    fn settled(&self, mut object: Json, mut tries: usize) -> Json {
        let mut faults = self.faults(&object);
        loop {
            // A rule with a `fieldPath` reports below the object that it is about.
            let around = faults
                .iter()
                .flat_map(|path| [&path[..], &path[..path.len().saturating_sub(1)]]);
            let changes = around.flat_map(|path| self.changes(&object, path));
            let better = changes.take(tries).inspect(|_| tries -= 1).find_map(|(path, value)| {
                let changed = with(&object, &path, value);
                let left = self.faults(&changed);
                left.iter()
                    .map(Vec::len)
                    .lt(faults.iter().map(Vec::len))
                    .then_some((changed, left))
            });
            let Some(better) = better else { return object };
            (object, faults) = better;
        }
    }

    /// Each way to add a field or change a scalar at `path` or below, nearest first.
    fn changes<'s>(&'s self, object: &'s Json, path: &[Step]) -> impl Iterator<Item = (Vec<Step>, Json)> + use<'s> {
        let mut pending = VecDeque::from([path.to_vec()]);
        let places = std::iter::from_fn(move || {
            let path = pending.pop_front()?;
            let Some((value, props)) = self.at(object, &path) else {
                return Some(Vec::new());
            };
            pending.extend(children(value, props, &path));
            let quoted = self.quoted_in_rules(object, &path);
            Some(match value {
                Json::Object(_) => absent(value, props, &path)
                    .map(|(below, name, field)| (below, least(field, name, 0)))
                    .collect(),
                Json::Array(_) => vec![(path, json!([]))],
                _ => scalars::candidates(props, "")
                    .into_iter()
                    .chain(quoted)
                    .map(|other| (path.clone(), other))
                    .collect(),
            })
        });
        places.flatten()
    }

    /// The strings that the rules at and above `path` name: what they compare with is likely what they want.
    fn quoted_in_rules(&self, object: &Json, path: &[Step]) -> Vec<Json> {
        let schemas = (0..=path.len())
            .rev()
            .filter_map(|length| Some(self.at(object, &path[..length])?.1));
        let rules = schemas.flat_map(|props| props.list("x-kubernetes-validations"));
        rules
            .flat_map(|rule| Props(rule).text("rule").split(['\'', '"']).skip(1).step_by(2))
            .map(Json::from)
            .collect()
    }

    /// Adds optional fields level by level, each only if it brings no new fault.
    fn with_options(&self, mut object: Json, mut room: usize) -> Json {
        let allowed = self.faults(&object).len();
        let mut pending = VecDeque::from([Vec::new()]);
        while let Some(path) = pending.pop_front().filter(|path| path.len() < DEEPEST_OPTIONAL) {
            let Some((value, props)) = self.at(&object, &path) else {
                continue;
            };
            let is_filled = path.len() <= 1 || props.properties().count() <= WIDEST_FILLED;
            let options: Vec<_> = absent(value, props, &path).filter(|_| is_filled).collect();
            for (below, name, field) in options {
                // An object with nothing in it would show nothing.
                let value = least(field, name, 0);
                let stays_empty = value == json!({})
                    && (below.len() >= DEEPEST_OPTIONAL - 2 || field.properties().count() > WIDEST_FILLED);
                if room == 0 || stays_empty || self.at(&object, &below).is_some() {
                    continue;
                }
                let grown = self.settled(
                    with(&object, &below, value),
                    if allowed == 0 { TRIES_FOR_AN_OPTION } else { 0 },
                );
                // Settling may have emptied the very list that the field is in.
                if self.faults(&grown).len() <= allowed && self.at(&grown, &below).is_some() {
                    (object, room) = (grown, room - 1);
                }
            }
            let inner = self
                .at(&object, &path)
                .into_iter()
                .flat_map(|(value, props)| children(value, props, &path));
            pending.extend(inner);
        }
        object
    }

    fn at<'j>(&self, object: &'j Json, path: &[Step]) -> Option<(&'j Json, Props<'_>)> {
        path.iter()
            .try_fold((object, self.schema), |(value, props), step| match step {
                Step::Key(key) => Some((value.get(key)?, props.member(key)?)),
                Step::Index(index) => Some((value.get(index)?, props.items()?)),
            })
    }
}

/// Whether the field is the sample's to fill, and not its header's or its controller's.
pub(crate) fn is_authored(name: &str, is_resource: bool) -> bool {
    !(is_resource && matches!(name, "apiVersion" | "kind" | "metadata" | "status"))
}

fn children(value: &Json, props: Props, path: &[Step]) -> Vec<Vec<Step>> {
    let is_resource = path.is_empty() || props.is_embedded();
    let keys = value
        .as_object()
        .into_iter()
        .flat_map(Map::keys)
        .filter(|key| is_authored(key, is_resource));
    let indices = 0..value.as_array().map_or(0, Vec::len);
    keys.cloned()
        .map(Step::Key)
        .chain(indices.map(Step::Index))
        .map(|step| [path, &[step]].concat())
        .collect()
}

/// The fields that `value` could still be given. A CRD may list properties for a list or a string too, to no effect.
pub(crate) fn absent_fields<'p>(
    value: &Json,
    props: Props<'p>,
    is_resource: bool,
) -> impl Iterator<Item = (&'p str, Props<'p>)> {
    let lacks = move |name: &str| value.as_object().is_some_and(|fields| !fields.contains_key(name));
    props
        .properties()
        .filter(move |(name, _)| lacks(name) && is_authored(name, is_resource))
}

fn absent<'p>(value: &Json, props: Props<'p>, path: &[Step]) -> impl Iterator<Item = (Vec<Step>, &'p str, Props<'p>)> {
    let fields = absent_fields(value, props, path.is_empty() || props.is_embedded());
    fields.map(move |(name, field)| ([path, &[Step::Key(name.to_owned())]].concat(), name, field))
}

fn with(object: &Json, path: &[Step], value: Json) -> Json {
    let mut changed = object.clone();
    let place = path.iter().fold(&mut changed, |outer, step| match step {
        Step::Key(key) => &mut outer[key],
        Step::Index(index) => &mut outer[index],
    });
    *place = value;
    changed
}
