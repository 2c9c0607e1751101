//! A walk through the manifests of one kind, steered by the server.
//!
//! A manifest with two faults hides a miss of either, so each case is one step from a manifest that the server
//! accepts. A refused one is mutated where the server complains, which finds the fields that only work together.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::AddAssign;

use anyhow::{Context, Result};
use fastrand::Rng;
use manifix_schema::{Type, TypeId};
use serde_json::{Value, json};

use super::Options;
use super::disagreement::{Disagreement, Judge, Judgement};
use super::slots::{self, Place, Slot};
use super::values::{Generator, Vocabulary};
use crate::conformance::verdict::{Complaint, Verdict};

/// How many steps a refused manifest gets to become an accepted one.
const MENDING_STEPS: usize = 6;

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) accepted: usize,
    pub(super) refused: usize,
    pub(super) missed: usize,
    pub(super) false_alarms: usize,
    pub(super) excused: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.accepted += other.accepted;
        self.refused += other.refused;
        self.missed += other.missed;
        self.false_alarms += other.false_alarms;
        self.excused += other.excused;
    }
}

#[derive(Default)]
pub(super) struct Exploration {
    pub(super) tally: Tally,
    /// The first case of each.
    pub(super) disagreements: BTreeMap<Disagreement, Value>,
}

impl Exploration {
    fn record(&mut self, object: &Value, judgement: &Judgement) {
        let tally = &mut self.tally;
        *(if judgement.server == Verdict::Accepted {
            &mut tally.accepted
        } else {
            &mut tally.refused
        }) += 1;
        tally.excused += usize::from(judgement.is_excused());
        if let Some(disagreement) = judgement.disagreement() {
            let is_miss = matches!(disagreement, Disagreement::Miss(_));
            *(if is_miss {
                &mut tally.missed
            } else {
                &mut tally.false_alarms
            }) += 1;
            self.disagreements.entry(disagreement).or_insert_with(|| object.clone());
        }
    }
}

pub(super) fn run(judge: Judge, vocabulary: &Vocabulary, samples: &[Value], options: &Options) -> Result<Exploration> {
    let (schema, kind, api_version) = (&judge.bench.schema, &judge.resource.kind, &judge.resource.api_version);
    let root = schema.kind(api_version, kind).and_then(|kind| kind.root);
    let root = root.with_context(|| format!("the pack lacks {api_version} {kind}"))?;
    let mut hasher = DefaultHasher::new();
    (options.seed, api_version, kind).hash(&mut hasher);
    let generator = Generator {
        schema,
        vocabulary,
        rng: Rng::with_seed(hasher.finish()),
    };
    let mut walk = Walk {
        generator,
        root,
        accepted: Vec::new(),
        covered: HashSet::new(),
        visits: HashMap::new(),
    };

    let mut samples = samples.iter().filter(|sample| judge.resource.holds(sample)).peekable();
    let header = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "web"}});
    let mut exploration = Exploration::default();
    let mut mending: Option<(Value, Verdict, usize)> = None;
    let mut remaining = options.cases;
    while samples.peek().is_some() || remaining > 0 {
        remaining -= usize::from(samples.peek().is_none());
        let (object, steps) = match mending.take() {
            Some((object, verdict, steps)) => (walk.mended(object, verdict.complaints()), steps + 1),
            None => samples
                .next()
                .map_or_else(|| (walk.next(&header), 0), |sample| (sample.clone(), usize::MAX)),
        };
        let judgement = judge.judge(&object)?;
        exploration.record(&object, &judgement);
        let patience = if walk.accepted.is_empty() {
            10 * MENDING_STEPS
        } else {
            MENDING_STEPS
        };
        match judgement.server {
            // A false alarm that was kept would hide every miss among its descendants.
            Verdict::Accepted if judgement.disagreement().is_none() => walk.keep_if_new(object),
            verdict @ Verdict::Refused(_) if steps < patience => mending = Some((object, verdict, steps)),
            _ => {}
        }
    }
    Ok(exploration)
}

struct Walk<'a> {
    generator: Generator<'a>,
    root: TypeId,
    /// Each of them was the first to have some field, or some value of an enum.
    accepted: Vec<Value>,
    covered: HashSet<(Place<'a>, String)>,
    visits: HashMap<Place<'a>, usize>,
}

impl<'a> Walk<'a> {
    fn slots(&self, object: &Value) -> Vec<Slot<'a>> {
        slots::of(self.generator.schema, self.root, object)
    }

    fn keep_if_new(&mut self, object: Value) {
        let before = self.covered.len();
        for slot in self.slots(&object) {
            let Some(value) = slots::get(&object, &slot.path) else {
                continue;
            };
            let is_choice = matches!(self.generator.schema[slot.ty], Type::Enum(_) | Type::Boolean);
            let variant = match value {
                Value::Null => continue,
                _ if is_choice || matches!(slot.place.1, "type" | "kind") => value.to_string(),
                _ => slot.path.last().filter(|key| *key == "1").cloned().unwrap_or_default(),
            };
            self.covered.insert((slot.place, variant));
        }
        if self.covered.len() > before {
            self.accepted.push(object);
        }
    }

    /// One step from an accepted manifest, or a new one while there is none.
    fn next(&mut self, header: &Value) -> Value {
        let Some(mut object) = self.generator.rng.choice(&self.accepted).cloned() else {
            let mut object = self.generator.value(self.root, "", 0);
            header
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(key, value)| object[key] = value.clone());
            return object;
        };
        let mut slots = self.slots(&object);
        self.generator.rng.shuffle(&mut slots);
        // Mostly the least visited, or the fields that every manifest has would take all the turns.
        slots.truncate(if self.generator.one_in(4) { 3 } else { usize::MAX });
        if let Some(slot) = slots.iter().min_by_key(|slot| self.visits.get(&slot.place)) {
            *self.visits.entry(slot.place).or_default() += 1;
            self.mutate(&mut object, slot, &[]);
        }
        object
    }

    fn mended(&mut self, mut object: Value, complaints: &[Complaint]) -> Value {
        let Some(Complaint { field, message }) = self.generator.rng.choice(complaints) else {
            return object;
        };
        let mut target: Vec<_> = field.split(['.', '[', ']']).filter(|key| !key.is_empty()).collect();
        if self.generator.one_in(5) {
            target.pop();
        }
        let mut slots = self.slots(&object);
        self.generator.rng.shuffle(&mut slots);
        // A complaint about a whole object, such as that it has no source, is met by one of its fields.
        let depth = target.len() + usize::from(self.generator.one_in(3));
        let nearness = |slot: &&Slot| {
            let shared = slot
                .path
                .iter()
                .zip(&target)
                .take_while(|(key, wanted)| key == wanted)
                .count();
            (shared, usize::MAX - slot.path.len().abs_diff(depth))
        };
        if let Some(slot) = slots.iter().max_by_key(nearness) {
            let offered = message.split_once("supported values:").map_or("", |(_, values)| values);
            self.mutate(
                &mut object,
                slot,
                &offered.split('"').skip(1).step_by(2).collect::<Vec<_>>(),
            );
        }
        object
    }

    fn mutate(&mut self, object: &mut Value, slot: &Slot, offered: &[&str]) {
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
        let new = match (self.generator.rng.u8(..20), old) {
            _ if !offered.is_empty() && matches!(ty, Type::String | Type::Enum(_)) => {
                self.generator.rng.choice(offered).copied().into()
            }
            (0..4, Some(_)) => return,
            (4..8, Some(old)) if slot.place.2 > 0 => {
                slots::insert(object, &slot.path, old.clone());
                old
            }
            (8..11, _) => self
                .echo(object, slot)
                .unwrap_or_else(|| self.generator.value(slot.ty, slot.place.1, 2)),
            (11, _) => empty(ty),
            _ => self.generator.value(slot.ty, slot.place.1, 2),
        };
        slots::insert(object, &path, new);
    }

    /// A value of the same type from elsewhere in the object, for the fields that must, or must not, agree.
    fn echo(&mut self, object: &Value, slot: &Slot) -> Option<Value> {
        let is_alike = |other: &Slot| other.is_filled && other.ty == slot.ty;
        let (namesakes, others): (Vec<_>, Vec<_>) = self
            .slots(object)
            .into_iter()
            .filter(is_alike)
            .partition(|other| other.place.1 == slot.place.1);
        let source = self
            .generator
            .rng
            .choice(if namesakes.is_empty() { others } else { namesakes })?;
        slots::get(object, &source.path).cloned()
    }
}

fn empty(ty: &Type) -> Value {
    match ty {
        Type::String | Type::Enum(_) | Type::IntOrString => json!(""),
        Type::Int32 | Type::Int64 => json!(0),
        Type::List(_) => json!([]),
        Type::Map(_) | Type::Object(_) => json!({}),
        _ => Value::Null,
    }
}
