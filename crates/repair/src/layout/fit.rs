//! What the schema says of a line in a block: the evidence that ranks one nesting above another.

use manifix_check::fits;
use manifix_schema::{Object, Schema, Type, TypeId};
use manifix_yaml::{Value, resolve_plain};

use super::choice::Price;
use super::damage::Reading;
use super::frame::{Body, Frame};
use super::sheet::Sheet;
use crate::costs::{self, Cost};
use crate::usage;

/// How many of the types that a stray key has elsewhere are tried for its children.
const STRAY_TYPES: usize = 3;

pub(super) fn as_map(schema: &Schema, ty: TypeId) -> &Type {
    &schema[schema.narrow(ty, |other| fits(Value::Map, other))]
}

/// The type of a list's items, if `ty` takes a list.
pub(super) fn item_type(schema: &Schema, ty: TypeId) -> Option<TypeId> {
    match schema[schema.narrow(ty, |other| fits(Value::List, other))] {
        Type::List(item) => Some(item),
        Type::Any => Some(TypeId::ANY),
        _ => None,
    }
}

/// Whether a block of type `ty` takes the line's key, or its bare value, with nothing left to explain.
pub(super) fn takes(schema: &Schema, ty: TypeId, reading: &Reading) -> bool {
    match (reading.key(), as_map(schema, ty)) {
        (None, _) => misfit(schema, ty, reading) <= costs::QUOTE,
        (Some(key), Type::Object(object)) => object.field(key).is_some(),
        (Some(_), Type::Map(value)) => misfit(schema, *value, reading) <= costs::QUOTE,
        (Some(_), other) => matches!(other, Type::Any | Type::Resource),
    }
}

/// What it would take to make the line's value a `ty`.
pub(super) fn misfit(schema: &Schema, ty: TypeId, reading: &Reading) -> Cost {
    let Some(value) = reading.value() else { return 0 };
    let ty = &schema[schema.narrow(ty, |other| fits(value, other))];
    match (ty, value) {
        (Type::Enum(choices), Value::Str(text)) if !choices.iter().any(|choice| choice == text) => costs::RESPELL[2],
        _ if fits(value, ty) => 0,
        (_, Value::Str(text)) if !text.is_empty() && fits(resolve_plain(text), ty) => costs::QUOTE,
        (Type::String, Value::Bool(_) | Value::Int(_) | Value::Float(_)) => costs::QUOTE,
        _ => costs::INVALID,
    }
}

/// One way to understand a key.
pub(super) struct Sense<'a> {
    /// The key that the block then has.
    pub(super) key: &'a str,
    pub(super) ty: TypeId,
    pub(super) price: Price,
}

/// A key may be a field, a misspelt field, a field of some other object, or a stranger.
pub(super) fn senses<'a>(sheet: &'a Sheet<'a>, frame: &Frame, key: &'a str, reading: &Reading) -> Vec<Sense<'a>> {
    let schema = sheet.schema;
    let sense = |key, ty, price: Price| {
        let duplicate = if frame.has(key) { costs::DUPLICATE_KEY } else { 0 };
        Sense {
            key,
            ty,
            price: price + Price::owed(misfit(schema, ty, reading) + duplicate),
        }
    };
    let strays = || {
        let types = sheet
            .types_of_field(key)
            .iter()
            .filter(|&&ty| misfit(schema, ty, reading) <= costs::QUOTE);
        types
            .take(STRAY_TYPES)
            .map(|&ty| sense(key, ty, Price::owed(costs::MOVE)))
    };
    let mut senses = match as_map(schema, frame.ty) {
        _ if key == "<<" => vec![sense(key, TypeId::ANY, Price::default())],
        Type::Object(object) => match object.field(key) {
            Some(field) => vec![sense(key, field.ty, Price::paid(rarity(frame, object, key)))],
            None if object.open || (object.release_with(key).is_some() && sheet.types_of_field(key).is_empty()) => {
                vec![sense(key, TypeId::ANY, Price::default())]
            }
            None => {
                let slips = sheet.slips(object, key);
                let unseen = slips.iter().filter(|(field, _)| !frame.has(&field.name));
                let misspelt =
                    unseen.map(|(field, slip)| sense(&field.name, field.ty, Price::owed(costs::RESPELL[*slip])));
                misspelt
                    .chain(strays())
                    .chain([sense(key, TypeId::ANY, Price::owed(costs::UNDECODABLE))])
                    .collect()
            }
        },
        Type::Map(value) => {
            let own = sense(key, *value, Price::paid(field_in_free_form(schema, frame, reading)));
            let may_be_stray = reading.value().is_none() && schema.object(*value).is_none();
            [own]
                .into_iter()
                .chain(may_be_stray.then(strays).into_iter().flatten())
                .collect()
        }
        _ => vec![sense(key, TypeId::ANY, Price::default())],
    };
    // Without children, the senses differ only in price.
    if reading.value().is_some() && senses.len() > 1 {
        senses.sort_by_key(|sense| sense.price.total());
        senses.truncate(1);
    }
    senses
}

/// The oddity of a line that free-form `frame` would take, though an object around it lacks just that field.
pub(super) fn field_in_free_form(schema: &Schema, frame: &Frame, reading: &Reading) -> Cost {
    let Some(key) = reading.key() else { return 0 };
    let lacks_it = |around: &Frame| {
        let Type::Object(object) = as_map(schema, around.ty) else {
            return false;
        };
        let is_unusual = rarity(around, object, key) > 0;
        let suits = |ty| {
            if reading.value().is_some() {
                misfit(schema, ty, reading) == 0
            } else {
                !fits(Value::Str(""), &schema[ty])
            }
        };
        !around.has(key) && !is_unusual && object.field(key).is_some_and(|field| suits(field.ty))
    };
    let is_flat_map = !matches!(as_map(schema, frame.ty), Type::Map(value) if schema.object(*value).is_some());
    if is_flat_map && frame.outwards().skip(1).any(lacks_it) {
        costs::FIELD_IN_FREE_FORM
    } else {
        0
    }
}

fn rarity(frame: &Frame, object: &Object, field: &str) -> Cost {
    // A schema lists what it requires after the properties concerned.
    let is_early = object.name() == "JSONSchemaProps" && field == "required" && !frame.has("properties");
    let holder = frame.parent.as_ref().map_or("", |parent| parent.owner.name);
    usage::rarity(object, holder, field) + if is_early { costs::RARE_FIELD } else { 0 }
}

/// The oddity of shifting a key into a free-form map when it reads like a field.
pub(super) fn unlike_a_label(sheet: &Sheet, frame: &Frame, key: &str) -> Cost {
    let holds_scalars =
        matches!(as_map(sheet.schema, frame.ty), Type::Map(value) if sheet.schema.object(*value).is_none());
    match holds_scalars && !sheet.types_of_field(key).is_empty() {
        true if has_capital(key) => costs::UNLIKELY_NAME,
        true => costs::UNLIKELY_NAME / 2,
        false => 0,
    }
}

/// A field's name with a capital in it is no everyday word.
pub(super) fn has_capital(name: &str) -> bool {
    name.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Whether nearly every valid object has this field, though only the server's rules, not the schema, ask for it.
fn expects(frame: &Frame, object: &Object, field: &str) -> bool {
    match field {
        "apiVersion" | "kind" | "metadata" => frame.parent.is_none(),
        "name" => object.name() == "ObjectMeta" && rarity(frame, object, field) == 0,
        "type" => object.name() == "JSONSchemaProps" && !frame.has("x-kubernetes-int-or-string"),
        _ => false,
    }
}

/// What a block would be found to lack if it ended here.
pub(super) fn lacks(schema: &Schema, frame: &Frame) -> Cost {
    // Only a few objects expect more than they require, and this runs for each open block of each state.
    let may_expect =
        |object: &Object| frame.parent.is_none() || object.id.ends_with("Meta") || object.id.ends_with("Props");
    let missing = match (as_map(schema, frame.ty), frame.body) {
        (Type::Object(object), Body::Empty | Body::Map(_)) => {
            let may_expect = may_expect(object);
            let wanted = object
                .fields
                .iter()
                .filter(|it| it.required || (may_expect && expects(frame, object, &it.name)));
            wanted
                .filter(|field| !frame.has(&field.name) && !frame.has("<<"))
                .count()
        }
        _ => 0,
    };
    // Half price: a field that has strayed may yet be moved here.
    missing as Cost * costs::INVALID / 2
        + if matches!(frame.body, Body::Empty | Body::Bar) {
            costs::EMPTY_PARENT
        } else {
            0
        }
}

/// The oddity of a key that breaks the alphabetical order of a map. Generators sort their keys.
pub(super) fn out_of_order(frame: &Frame, key: &str) -> Cost {
    let broken = frame.last_key().filter(|last| last.is_in_order && key < last.name);
    broken.map_or(0, |last| (last.count as Cost).min(costs::OUT_OF_ORDER))
}
