//! Makes updates by mutating the manifests that a walk has found, and lists those on which the two sides differ.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::Value;

use super::Options;
use super::disagreement::gist;
use super::exploration::Exploration;
use super::slots;
use super::tester::Tester;
use crate::conformance::Harness;
use crate::conformance::updates::{self, Outcome, Pair, Prediction, describe};

/// The kinds that are left out, because their objects are really created here. The server would call the addresses in
/// some, and others would change how it treats later requests. The rest cannot be named freely, or are not stored.
const LEFT_OUT: &str = "APIService Binding FlowSchema IPAddress MutatingAdmissionPolicy MutatingAdmissionPolicyBinding \
    MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding \
    ValidatingWebhookConfiguration";

/// Bounds the mutations that are tried for one update. Past it, there is one update less.
const MAX_ATTEMPTS: usize = 12;

/// The metadata that is kept. The rest is the server's to set, or would tie objects to each other.
const KEPT_METADATA: [&str; 3] = ["name", "labels", "annotations"];

pub(super) fn can_be_updated(kind: &str) -> bool {
    !kind.ends_with("Review") && !LEFT_OUT.split_whitespace().any(|other| other == kind)
}

/// How the checker fares with one form of the earlier object.
#[derive(Clone, Copy, Default)]
struct Tally {
    accepted: usize,
    refused: usize,
    missed: usize,
    /// Refused, and said to be `not checked`.
    noted: usize,
    false_alarms: usize,
}

impl Tally {
    fn record(&mut self, prediction: &Prediction, is_refused: bool) {
        if is_refused {
            self.refused += 1;
        } else {
            self.accepted += 1;
        }
        match (prediction, is_refused) {
            (Prediction::Accepted, true) => self.missed += 1,
            (Prediction::NotChecked, true) => self.noted += 1,
            (Prediction::Refused(_), false) => self.false_alarms += 1,
            _ => {}
        }
    }

    fn print(self, name: &str) {
        println!(
            "{name:<68}{:>9}{:>9}{:>9}{:>13}{:>14}",
            self.accepted, self.refused, self.missed, self.noted, self.false_alarms
        );
    }
}

/// Prints and counts the distinct disagreements.
pub(super) fn run(harness: &Harness, explorations: Vec<Exploration>, options: &Options) -> Result<usize> {
    let results = explorations
        .into_par_iter()
        .enumerate()
        .with_max_len(1)
        .map(|(index, mut exploration)| {
            let pairs = make_pairs(harness, &mut exploration, options.cases)?;
            let outcomes = updates::run(harness, &harness.workspace, &format!("u{index}"), pairs.clone())?;
            let tested = pairs
                .into_iter()
                .zip(outcomes)
                .filter_map(|(pair, outcome)| Some((pair, outcome?)));
            Ok((exploration.resource, tested.collect::<Vec<_>>()))
        });
    let results: Vec<_> = results.collect::<Result<_>>()?;

    let mut reports = BTreeMap::new();
    for (resource, tested) in &results {
        for (pair, outcome) in tested {
            if let Some(gist) = disagreement(outcome) {
                let report = format!("# UPDATE {}\n{}\n{}\n", describe(Some(outcome)), pair.earlier, pair.new);
                let shortest = reports.entry((&resource.kind, gist)).or_insert_with(|| report.clone());
                if report.len() < shortest.len() {
                    *shortest = report;
                }
            }
        }
    }
    for report in reports.values() {
        println!("{report}");
    }

    println!(
        "{:<68}{:>9}{:>9}{:>9}{:>13}{:>14}",
        "", "accepted", "refused", "missed", "not checked", "false alarms"
    );
    let mut by_manifest = Tally::default();
    let mut by_live_object = Tally::default();
    for (resource, tested) in &results {
        let mut of_kind = Tally::default();
        for (_, outcome) in tested {
            let is_refused = outcome.refusal.is_some();
            of_kind.record(&outcome.by_live_object, is_refused);
            by_live_object.record(&outcome.by_live_object, is_refused);
            if let Some(prediction) = &outcome.by_manifest {
                by_manifest.record(prediction, is_refused);
            }
        }
        of_kind.print(&format!("{} {}", resource.kind, resource.api_version));
    }
    by_live_object.print("all, by the live object");
    by_manifest.print("all that were applied, by the earlier manifest");
    Ok(reports.len())
}

/// What names the disagreement in an outcome, if there is one.
fn disagreement(outcome: &Outcome) -> Option<String> {
    let mut predictions = outcome.by_manifest.iter().chain([&outcome.by_live_object]);
    match predictions.find(|prediction| prediction.contradicts(outcome.refusal.as_ref()))? {
        Prediction::Refused(error) => Some(gist(&error.message.replace('`', ""))),
        _ => outcome.refusal.as_deref().map(gist),
    }
}

/// Both manifests of each pair could be created, so a refusal is one of the update.
fn make_pairs(harness: &Harness, exploration: &mut Exploration, count: usize) -> Result<Vec<Pair>> {
    let resource = exploration.resource;
    let tester = Tester { harness, resource };
    let mutator = &mut exploration.mutator;
    let mut pairs = Vec::new();
    for index in 0..count {
        let Some(mut base) = mutator.pick() else { break };
        tidy(&mut base);
        for _ in 0..MAX_ATTEMPTS {
            let mut changed = base.clone();
            // One update in four writes out something that the server would have filled in.
            if index % 4 == 3 {
                let stored = harness.cluster.stored_form(&resource.collection(&base), &base)?;
                mutator.copy_a_default(&mut changed, &stored);
            } else {
                mutator.change(&mut changed);
            }
            tidy(&mut changed);
            if changed == base || !is_valid(tester, &changed)? {
                continue;
            }
            let (earlier, new) = if index % 3 == 2 {
                (changed, base)
            } else {
                (base, changed)
            };
            pairs.push(Pair {
                earlier,
                new,
                was_applied: index % 5 != 4,
            });
            break;
        }
    }
    Ok(pairs)
}

fn is_valid(tester: Tester, object: &Value) -> Result<bool> {
    let verdicts = tester.test(object)?;
    Ok(verdicts.server.is_accepted() && verdicts.error().is_none())
}

fn tidy(object: &mut Value) {
    match object.get_mut("metadata") {
        Some(Value::Object(metadata)) => metadata.retain(|key, _| KEPT_METADATA.contains(&key.as_str())),
        _ => object["metadata"] = Value::Object(Default::default()),
    }
    if object["metadata"]["name"].is_null() {
        object["metadata"]["name"] = "web".into();
    }
    // The server would call that address.
    slots::remove(object, &["spec".into(), "conversion".into()]);
}
