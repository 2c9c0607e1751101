//! Says how well a line fits in a block, by the schema. This is the evidence that ranks one layout above another.

use manifix_check::fits;
use manifix_schema::{Object, Schema, Type, TypeId};
use manifix_yaml::{Value, resolve_plain};

use super::block::{Block, Content};
use super::input::LayoutInput;
use super::readings::Reading;
use super::state::Score;
use crate::conventions;
use crate::costs::{self, Cost};

/// The search does not go through the fields of an object that has more than this, since it would do so on every line.
/// It then misses a lost parent, which a move still finds, and a missing field, which the checker does.
pub(crate) const MAX_SCANNED_FIELDS: usize = 256;

/// A misplaced key's children are tried against this many of the types that its name has elsewhere. Each is a state of
/// its own, so the deeper ones are left out.
const MAX_TYPES_OF_MISPLACED_KEY: usize = 3;

/// The type that `ty` has when its value is a map. They differ where the schema allows either of two types.
pub(super) fn type_as_map(schema: &Schema, ty: TypeId) -> &Type {
    &schema[schema.narrow(ty, |variant| fits(Value::Map, variant))]
}

/// The type of the items, if `ty` takes a list.
pub(super) fn item_type(schema: &Schema, ty: TypeId) -> Option<TypeId> {
    match schema[schema.narrow(ty, |variant| fits(Value::List, variant))] {
        Type::List(item) => Some(item),
        Type::Any => Some(TypeId::ANY),
        _ => None,
    }
}

/// How the value on a line compares with a type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueFit {
    /// It has the type, or the line does not show its value.
    Exact,
    /// It has the type once quotes are added or removed.
    NeedsQuoteChange,
    /// It is a string, but not one of those that are allowed.
    UnknownChoice,
    WrongType,
}

impl ValueFit {
    pub(super) fn of(schema: &Schema, ty: TypeId, reading: &Reading) -> Self {
        let Some(value) = reading.value() else {
            return Self::Exact;
        };
        let ty = &schema[schema.narrow(ty, |variant| fits(value, variant))];
        match (ty, value) {
            (Type::Enum(choices), Value::Str(text)) if !choices.iter().any(|choice| choice == text) => {
                Self::UnknownChoice
            }
            _ if fits(value, ty) => Self::Exact,
            (_, Value::Str(text)) if !text.is_empty() && fits(resolve_plain(text), ty) => Self::NeedsQuoteChange,
            (Type::String, Value::Bool(_) | Value::Int(_) | Value::Float(_)) => Self::NeedsQuoteChange,
            _ => Self::WrongType,
        }
    }

    fn is_right_but_for_quotes(self) -> bool {
        matches!(self, Self::Exact | Self::NeedsQuoteChange)
    }

    pub(super) fn estimate(self) -> Cost {
        match self {
            Self::Exact => 0,
            Self::NeedsQuoteChange => costs::QUOTE,
            Self::UnknownChoice => costs::ESTIMATED_ENUM_TYPO,
            Self::WrongType => costs::INVALID,
        }
    }
}

/// Whether a block of type `ty` has a place for the line's key or, if it has no key, for its value.
pub(super) fn accepts(schema: &Schema, ty: TypeId, reading: &Reading) -> bool {
    let Some(key) = reading.key() else {
        return ValueFit::of(schema, ty, reading).is_right_but_for_quotes();
    };
    match type_as_map(schema, ty) {
        Type::Object(object) => object.field(key).is_some(),
        Type::Map(value_type) => ValueFit::of(schema, *value_type, reading).is_right_but_for_quotes(),
        other => matches!(other, Type::Any | Type::Resource),
    }
}

/// One way to understand a key in a block.
pub(super) struct KeyMeaning<'a> {
    /// The key that the block then has. For a typo, it is the field that was meant.
    pub(super) field: &'a str,
    /// The type of the key's value.
    pub(super) ty: TypeId,
    pub(super) score: Score,
}

impl<'a> KeyMeaning<'a> {
    fn new(field: &'a str, ty: TypeId, score: Score) -> Self {
        Self { field, ty, score }
    }
}

/// What `key`, the key of `reading`, may be in `block`: a field, a typo of one, a misplaced field, or unknown.
pub(super) fn key_meanings<'a>(
    input: &'a LayoutInput<'a>,
    block: &Block,
    key: &'a str,
    reading: &Reading,
) -> Vec<KeyMeaning<'a>> {
    let schema = input.schema;
    let unchecked = KeyMeaning::new(key, TypeId::ANY, Score::default());
    let mut meanings = match type_as_map(schema, block.ty) {
        _ if key == "<<" => vec![unchecked],
        Type::Object(object) => {
            if let Some(field) = object.field(key) {
                let penalty = rare_field_penalty(block, object, key);
                vec![KeyMeaning::new(key, field.ty, Score::from_cost(penalty))]
            } else if block.ty == schema.list_kind {
                // kubectl passes over it, and over every fault under it.
                let estimate = costs::UNDECODABLE + costs::MAX_UNCHECKED_LINES;
                vec![KeyMeaning::new(key, TypeId::ANY, Score::from_estimate(estimate))]
            } else if object.open || is_only_in_other_release(input, object, key) {
                vec![unchecked]
            } else {
                meanings_of_unknown_field(input, block, object, key, reading)
            }
        }
        Type::Map(value_type) => {
            let penalty = field_in_free_form_penalty(schema, block, reading);
            let mut meanings = vec![KeyMeaning::new(key, *value_type, Score::from_cost(penalty))];
            // A key that opens a block is out of place in a map of scalars.
            if reading.value().is_none() && schema.object(*value_type).is_none() {
                meanings.extend(meanings_as_misplaced(input, key, reading));
            }
            meanings
        }
        _ => vec![unchecked],
    };
    for meaning in &mut meanings {
        meaning.score.estimate += ValueFit::of(schema, meaning.ty, reading).estimate();
        if block.has_key(meaning.field) {
            meaning.score.estimate += costs::DUPLICATE_KEY;
        }
    }
    // A key with a value has no children, so its type makes no difference later, and the cheapest meaning is enough.
    if reading.value().is_some() && meanings.len() > 1 {
        return Vec::from_iter(meanings.into_iter().min_by_key(|meaning| meaning.score.total()));
    }
    meanings
}

fn is_only_in_other_release(input: &LayoutInput, object: &Object, key: &str) -> bool {
    object.release_with(key).is_some() && !input.kind_has_field(key)
}

fn meanings_of_unknown_field<'a>(
    input: &'a LayoutInput<'a>,
    block: &Block,
    object: &'a Object,
    key: &'a str,
    reading: &Reading,
) -> Vec<KeyMeaning<'a>> {
    let mut meanings = Vec::new();
    for target in input.typo_targets(object, key).iter() {
        if !block.has_key(&target.field.name) {
            let score = Score::from_estimate(costs::TYPO[target.distance]);
            meanings.push(KeyMeaning::new(&target.field.name, target.field.ty, score));
        }
    }
    meanings.extend(meanings_as_misplaced(input, key, reading));
    meanings.push(KeyMeaning::new(
        key,
        TypeId::ANY,
        Score::from_estimate(costs::UNDECODABLE),
    ));
    meanings
}

/// The key as a field of some other object, to which a later fix may move it.
fn meanings_as_misplaced<'a>(
    input: &LayoutInput,
    key: &'a str,
    reading: &Reading,
) -> impl Iterator<Item = KeyMeaning<'a>> {
    let types = input.types_of_field(key).iter().copied();
    types
        .filter(|&ty| ValueFit::of(input.schema, ty, reading).is_right_but_for_quotes())
        .take(MAX_TYPES_OF_MISPLACED_KEY)
        .map(move |ty| KeyMeaning::new(key, ty, Score::from_estimate(costs::MOVE)))
}

/// The penalty for a line in a free-form map or a scalar, when an object around that `block` lacks just this field.
pub(super) fn field_in_free_form_penalty(schema: &Schema, block: &Block, reading: &Reading) -> Cost {
    let Some(key) = reading.key() else { return 0 };
    // In a map of objects, such as the `properties` of a schema, the keys are often named like fields.
    let holds_objects = matches!(type_as_map(schema, block.ty), Type::Map(value) if schema.object(*value).is_some());
    let mut ancestors = block.self_and_ancestors().skip(1);
    if !holds_objects && ancestors.any(|ancestor| lacks_field(schema, ancestor, key, reading)) {
        costs::FIELD_IN_FREE_FORM
    } else {
        0
    }
}

/// Whether `block` is an object without this key so far, in which the line would be an ordinary field.
fn lacks_field(schema: &Schema, block: &Block, key: &str, reading: &Reading) -> bool {
    let Type::Object(object) = type_as_map(schema, block.ty) else {
        return false;
    };
    let Some(field) = object.field(key) else {
        return false;
    };
    if block.has_key(key) || rare_field_penalty(block, object, key) > 0 {
        return false;
    }
    match reading.value() {
        Some(_) => ValueFit::of(schema, field.ty, reading) == ValueFit::Exact,
        // The line opens a block, so the field must not be a string.
        None => !fits(Value::Str(""), &schema[field.ty]),
    }
}

/// `object` is the type of `block`.
fn rare_field_penalty(block: &Block, object: &Object, field: &str) -> Cost {
    // A CRD's schema lists what it requires after the properties concerned.
    if object.name() == "JSONSchemaProps" && field == "required" && !block.has_key("properties") {
        return costs::RARE_FIELD;
    }
    let outer_key = block.parent.as_ref().map_or("", |parent| parent.opener.name);
    conventions::rare_field_penalty(object, outer_key, field)
}

/// The penalty for shifting a key that is named like a field into a free-form map of scalars.
pub(super) fn field_as_label_penalty(input: &LayoutInput, block: &Block, key: &str) -> Cost {
    let schema = input.schema;
    let holds_scalars = matches!(type_as_map(schema, block.ty), Type::Map(value) if schema.object(*value).is_none());
    if !holds_scalars || !input.kind_has_field(key) {
        0
    } else if has_capital(key) {
        costs::CAMEL_CASE_FIELD_AS_LABEL
    } else {
        costs::FIELD_AS_LABEL
    }
}

pub(super) fn has_capital(name: &str) -> bool {
    name.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Whether some object, of any kind, has a free-form map under this name, as selectors do under `matchLabels`.
pub(super) fn names_free_form_map(schema: &Schema, name: &str) -> bool {
    let mut fields = schema.type_ids().filter_map(|id| schema.object(id)?.field(name));
    fields.any(|field| matches!(schema[field.ty], Type::Map(_)))
}

/// The penalty for a key that breaks the alphabetical order of a map. Generators sort their keys.
pub(super) fn out_of_order_penalty(block: &Block, key: &str) -> Cost {
    match block.last_key() {
        Some(last) if last.is_sorted && key < last.name => {
            (last.count as Cost * costs::OUT_OF_ORDER).min(costs::MAX_OUT_OF_ORDER)
        }
        _ => 0,
    }
}

/// The estimate for what `block` would lack if it ended here: its required fields, or any content at all.
pub(super) fn closing_estimate(schema: &Schema, block: &Block) -> Cost {
    let mut estimate = 0;
    if matches!(block.content, Content::Empty | Content::Map(_))
        && let Type::Object(object) = type_as_map(schema, block.ty)
    {
        estimate += count_missing_fields(schema, block, object) as Cost * costs::ESTIMATED_MISSING_FIELD;
    }
    if matches!(block.content, Content::Empty | Content::BlockScalarHeader) {
        estimate += costs::EMPTY_VALUE;
    }
    estimate
}

fn count_missing_fields(schema: &Schema, block: &Block, object: &Object) -> usize {
    if object.fields.len() > MAX_SCANNED_FIELDS {
        return 0;
    }
    // This runs for each open block of each state, so `is_expected` is asked only where it can be true.
    let needs_header = block.is_root() && schema.document_type.is_none();
    let may_expect_more = needs_header || object.id.ends_with("Meta") || object.id.ends_with("Props");
    let mut count = 0;
    for field in &object.fields {
        let is_needed = field.required || (may_expect_more && is_expected(block, object, &field.name));
        // A merge key may bring in any field.
        if is_needed && !block.has_key(&field.name) && !block.has_key("<<") {
            count += 1;
        }
    }
    count
}

/// Whether nearly every valid object has this field, though only the server's rules ask for it, and not the schema.
fn is_expected(block: &Block, object: &Object, field: &str) -> bool {
    match field {
        "apiVersion" | "kind" | "metadata" => block.is_root(),
        "name" => object.name() == "ObjectMeta" && rare_field_penalty(block, object, field) == 0,
        "type" => object.name() == "JSONSchemaProps" && !block.has_key("x-kubernetes-int-or-string"),
        _ => false,
    }
}
