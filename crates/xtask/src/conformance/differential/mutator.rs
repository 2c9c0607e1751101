//! Makes the next object to test, by one mutation of an earlier one, as a coverage-guided fuzzer does.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use manifix_schema::{Type, TypeId};
use serde_json::{Value, json};

use super::generator::Generator;
use super::slots::{self, FieldRef, Slot};
use crate::conformance::discovery::Resource;
use crate::conformance::verdict::Complaint;

/// How many levels of optional fields a new value may have.
const NEW_VALUE_DEPTH: u8 = 2;

pub(super) struct Mutator<'a> {
    generator: Generator<'a>,
    root: TypeId,
    /// Accepted objects, each of which was the first to have some field, or some value of an enum.
    corpus: Vec<Value>,
    /// The fields that the corpus has, each with the variants of it that count as different.
    covered: HashSet<(FieldRef<'a>, String)>,
    /// How often each field has been chosen for a mutation.
    visits: HashMap<FieldRef<'a>, usize>,
}

impl<'a> Mutator<'a> {
    pub(super) fn new(generator: Generator<'a>, root: TypeId) -> Self {
        Self {
            generator,
            root,
            corpus: Vec::new(),
            covered: HashSet::new(),
            visits: HashMap::new(),
        }
    }

    pub(super) fn has_corpus(&self) -> bool {
        !self.corpus.is_empty()
    }

    fn slots(&self, object: &Value) -> Vec<Slot<'a>> {
        slots::of(self.generator.schema, self.root, object)
    }

    fn shuffled_slots(&mut self, object: &Value) -> Vec<Slot<'a>> {
        let mut slots = self.slots(object);
        self.generator.rng.shuffle(&mut slots);
        slots
    }

    /// Adds an accepted object to the corpus if it covers something new.
    pub(super) fn keep_if_new(&mut self, object: Value) {
        let covered_before = self.covered.len();
        for slot in self.slots(&object) {
            let Some(value) = slots::get(&object, &slot.path).filter(|value| !value.is_null()) else {
                continue;
            };
            let is_choice = matches!(self.generator.schema[slot.ty], Type::Enum(_) | Type::Boolean)
                || matches!(slot.field.name, "type" | "kind");
            let is_second_item = slot.path.last().is_some_and(|key| key == "1");
            let variant = if is_choice {
                value.to_string()
            } else if is_second_item {
                "second item".to_owned()
            } else {
                String::new()
            };
            self.covered.insert((slot.field, variant));
        }
        if self.covered.len() > covered_before {
            self.corpus.push(object);
        }
    }

    /// A mutation of an object of the corpus or, while that is empty, an object with only its required fields.
    pub(super) fn next_object(&mut self, resource: &Resource) -> Value {
        let Some(mut object) = self.generator.rng.choice(&self.corpus).cloned() else {
            let mut object = self.generator.value(self.root, "", 0);
            object["apiVersion"] = json!(resource.api_version);
            object["kind"] = json!(resource.kind);
            object["metadata"] = json!({"name": "web"});
            return object;
        };
        let mut slots = self.shuffled_slots(&object);
        // Mostly the least visited of all, or the fields that every manifest has would take all the turns.
        if self.generator.one_in(4) {
            slots.truncate(3);
        }
        if let Some(slot) = slots.iter().min_by_key(|slot| self.visits.get(&slot.field)) {
            *self.visits.entry(slot.field).or_default() += 1;
            self.mutate(&mut object, slot, &[]);
        }
        object
    }

    /// Any object of the corpus.
    pub(super) fn pick(&mut self) -> Option<Value> {
        self.generator.rng.choice(&self.corpus).cloned()
    }

    /// Makes one or two mutations, half of them of a value that is there, as most edits are.
    pub(super) fn change(&mut self, object: &mut Value) {
        let count = if self.generator.one_in(4) { 2 } else { 1 };
        for _ in 0..count {
            let must_be_filled = self.generator.one_in(2);
            let slots = self.shuffled_slots(object);
            if let Some(slot) = slots.iter().find(|slot| slot.is_filled || !must_be_filled) {
                self.mutate(object, slot, &[]);
            }
        }
    }

    /// Gives `object` one of the values that only its `stored` form has.
    pub(super) fn copy_a_default(&mut self, object: &mut Value, stored: &Value) {
        let slots = self.shuffled_slots(object);
        let mut vacant = slots
            .iter()
            .filter(|slot| !slot.is_filled && slot.path[0] != "metadata");
        if let Some((slot, value)) = vacant.find_map(|slot| Some((slot, slots::get(stored, &slot.path)?))) {
            slots::insert(object, &slot.path, value.clone());
        }
    }

    /// Mutates a refused object at or near the field that one of the complaints names.
    pub(super) fn answer_complaint(&mut self, mut object: Value, complaints: &[Complaint]) -> Value {
        let Some(Complaint { field, message }) = self.generator.rng.choice(complaints) else {
            return object;
        };
        let mut target: Vec<_> = field.split(['.', '[', ']']).filter(|key| !key.is_empty()).collect();
        if self.generator.one_in(5) {
            target.pop();
        }
        let slots = self.shuffled_slots(&object);
        // A complaint about a whole object, such as that it has no source, is met by one of its fields.
        let depth = target.len() + usize::from(self.generator.one_in(3));
        let nearest = slots.iter().max_by_key(|slot| {
            let depth_difference = slot.path.len().abs_diff(depth);
            (common_prefix_length(&slot.path, &target), Reverse(depth_difference))
        });
        if let Some(slot) = nearest {
            self.mutate(&mut object, slot, &supported_values(message));
        }
        object
    }

    /// Removes, repeats, renames or replaces the value in `slot`. A string takes one of `supported`, if there are any.
    fn mutate(&mut self, object: &mut Value, slot: &Slot, supported: &[&str]) {
        let ty = &self.generator.schema[slot.ty];
        let old = if slot.is_filled {
            slots::remove(object, &slot.path)
        } else {
            None
        };
        let mut path = slot.path.clone();
        if slot.is_map_entry && (old.is_none() || self.generator.one_in(3)) {
            path.pop();
            path.push(self.generator.key(slot.ty));
        }

        let is_string = matches!(ty, Type::String | Type::Enum(_));
        let roll = self.generator.rng.u8(..20);
        let new = match (roll, old) {
            _ if is_string && !supported.is_empty() => self.generator.rng.choice(supported).copied().into(),
            // The value stays removed.
            (0..4, Some(_)) => return,
            // An item or an entry is repeated.
            (4..8, Some(old)) if slot.field.nesting > 0 => {
                slots::insert(object, &slot.path, old.clone());
                old
            }
            (8..11, _) => self
                .copy_from_elsewhere(object, slot)
                .unwrap_or_else(|| self.new_value(slot)),
            (11, _) => empty_value(ty),
            _ => self.new_value(slot),
        };
        slots::insert(object, &path, new);
    }

    fn new_value(&mut self, slot: &Slot) -> Value {
        self.generator.value(slot.ty, slot.field.name, NEW_VALUE_DEPTH)
    }

    /// A value of the same type from elsewhere in the object, for the fields that must, or must not, agree.
    fn copy_from_elsewhere(&mut self, object: &Value, slot: &Slot) -> Option<Value> {
        let mut sources = self.slots(object);
        sources.retain(|other| other.is_filled && other.ty == slot.ty);
        let has_same_name = |other: &Slot| other.field.name == slot.field.name;
        if sources.iter().any(has_same_name) {
            sources.retain(has_same_name);
        }
        let source = self.generator.rng.choice(sources)?;
        slots::get(object, &source.path).cloned()
    }
}

fn common_prefix_length(path: &[String], target: &[&str]) -> usize {
    path.iter()
        .zip(target)
        .take_while(|(key, wanted)| key == wanted)
        .count()
}

/// The values in a message that ends like `supported values: "TCP", "UDP"`.
fn supported_values(message: &str) -> Vec<&str> {
    let Some((_, list)) = message.split_once("supported values:") else {
        return Vec::new();
    };
    list.split('"').skip(1).step_by(2).collect()
}

fn empty_value(ty: &Type) -> Value {
    match ty {
        Type::String | Type::Enum(_) | Type::IntOrString => json!(""),
        Type::Int32 | Type::Int64 => json!(0),
        Type::List(_) => json!([]),
        Type::Map(_) | Type::Object(_) => json!({}),
        _ => Value::Null,
    }
}
