//! A walk through the manifests of one kind, steered by the server.
//!
//! A manifest with two faults hides a miss of either, so each case is one step from a manifest that the server
//! accepts. A refused one is mutated where the server complains, which finds the fields that only work together.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::AddAssign;

use anyhow::{Context, Result};
use fastrand::Rng;
use serde_json::Value;

use super::Options;
use super::disagreement::{Disagreement, Verdicts};
use super::generator::{Generator, Vocabulary};
use super::mutator::Mutator;
use super::tester::Tester;
use crate::conformance::discovery::Resource;

/// Bounds the mutations that try to get a refused manifest accepted. Past it, the manifest is dropped.
const MAX_RETRIES: usize = 6;
/// The same while no manifest has been accepted, when there is nothing else to go on from.
const MAX_RETRIES_AT_START: usize = 60;

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) accepted: usize,
    pub(super) refused: usize,
    pub(super) missed: usize,
    pub(super) false_alarms: usize,
    pub(super) excused: usize,
    /// Of the accepted objects, those of which the server warns, and those on whose warnings the two differ.
    pub(super) warned: usize,
    pub(super) warned_differently: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.accepted += other.accepted;
        self.refused += other.refused;
        self.missed += other.missed;
        self.false_alarms += other.false_alarms;
        self.excused += other.excused;
        self.warned += other.warned;
        self.warned_differently += other.warned_differently;
    }
}

pub(super) struct Exploration<'a> {
    pub(super) resource: &'a Resource,
    pub(super) tally: Tally,
    /// The first object that showed each.
    pub(super) disagreements: BTreeMap<Disagreement, Value>,
    /// It has the manifests that were accepted.
    pub(super) mutator: Mutator<'a>,
}

impl Exploration<'_> {
    fn record(&mut self, object: &Value, verdicts: &Verdicts) {
        if verdicts.server.is_accepted() {
            self.tally.accepted += 1;
            self.tally.warned += usize::from(!verdicts.server_warnings.is_empty());
        } else {
            self.tally.refused += 1;
        }
        if verdicts.is_excused() {
            self.tally.excused += 1;
        }
        if let Some(disagreement) = verdicts.disagreement() {
            match disagreement {
                Disagreement::Miss(_) => self.tally.missed += 1,
                Disagreement::FalseAlarm(_) => self.tally.false_alarms += 1,
                Disagreement::MissedWarning(_) | Disagreement::FalseWarning(_) => self.tally.warned_differently += 1,
            }
            self.disagreements.entry(disagreement).or_insert_with(|| object.clone());
        }
    }
}

/// A manifest that the server has refused, and that is to be mutated where it complains.
struct Retry {
    object: Value,
    verdicts: Verdicts,
    retries_so_far: usize,
}

/// Tests the samples of the tester's kind, and then `options.cases` mutations.
pub(super) fn run<'a>(
    tester: Tester<'a>,
    vocabulary: &'a Vocabulary,
    samples: &[Value],
    options: &Options,
) -> Result<Exploration<'a>> {
    let resource = tester.resource;
    let mut exploration = Exploration {
        resource,
        tally: Tally::default(),
        disagreements: BTreeMap::new(),
        mutator: new_mutator(tester, vocabulary, options.seed)?,
    };

    for sample in samples.iter().filter(|sample| resource.is_kind_of(sample)) {
        let verdicts = tester.test(sample)?;
        exploration.record(sample, &verdicts);
        if is_valid_for_both(&verdicts) {
            exploration.mutator.keep_if_new(sample.clone());
        }
    }

    let mut pending: Option<Retry> = None;
    for _ in 0..options.cases {
        let (object, retries_so_far) = match pending.take() {
            Some(retry) => {
                let complaints = retry.verdicts.server.complaints();
                (
                    exploration.mutator.answer_complaint(retry.object, complaints),
                    retry.retries_so_far + 1,
                )
            }
            None => (exploration.mutator.next_object(resource), 0),
        };
        let verdicts = tester.test(&object)?;
        exploration.record(&object, &verdicts);

        let max_retries = if exploration.mutator.has_corpus() {
            MAX_RETRIES
        } else {
            MAX_RETRIES_AT_START
        };
        if is_valid_for_both(&verdicts) {
            exploration.mutator.keep_if_new(object);
        } else if !verdicts.server.is_accepted() && retries_so_far < max_retries {
            pending = Some(Retry {
                object,
                verdicts,
                retries_so_far,
            });
        }
    }
    Ok(exploration)
}

/// Only such an object is mutated further. A false alarm would hide every miss among its descendants.
fn is_valid_for_both(verdicts: &Verdicts) -> bool {
    verdicts.server.is_accepted() && verdicts.error().is_none()
}

fn new_mutator<'a>(tester: Tester<'a>, vocabulary: &'a Vocabulary, seed: u64) -> Result<Mutator<'a>> {
    let Resource { api_version, kind, .. } = tester.resource;
    let schema = &tester.harness.schema;
    let root = schema.kind(api_version, kind).and_then(|kind| kind.root);
    let root = root.with_context(|| format!("the pack lacks {api_version} {kind}"))?;

    let mut hasher = DefaultHasher::new();
    (seed, api_version, kind).hash(&mut hasher);
    let rng = Rng::with_seed(hasher.finish());
    Ok(Mutator::new(
        Generator {
            schema,
            vocabulary,
            rng,
        },
        root,
    ))
}
