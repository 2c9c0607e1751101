//! Fills in and mutates manifests from the schema, and lists those on which the checker and the server differ.

mod disagreement;
mod exploration;
mod generator;
mod mutator;
mod slots;
mod tester;
mod updates;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;
use serde_json::Value;

use super::discovery::Resource;
use super::{Harness, manifest};
use exploration::{Exploration, Tally};
use generator::Vocabulary;
use tester::Tester;

#[derive(Args)]
pub(super) struct Options {
    /// The same seed tries the same manifests
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many mutations to try of each kind
    #[arg(long, default_value_t = 500)]
    cases: usize,
    /// Only these kinds, such as `Pod,Service`
    #[arg(long, value_delimiter = ',')]
    kind: Vec<String>,
    /// Try updates instead: apply one manifest, and dry-run a mutation of it
    #[arg(long)]
    updates: bool,
    /// Start from the manifests in these files, as well as from the rules' examples and cases
    files: Vec<PathBuf>,
}

/// Prints and counts the distinct disagreements.
pub(super) fn run(harness: &Harness, options: &Options) -> Result<usize> {
    let mut resources = chosen_resources(harness, &options.kind)?;
    resources.retain(|resource| !options.updates || updates::can_be_updated(&resource.kind));
    let samples = samples(&options.files)?;
    let vocabulary = Vocabulary::learn(&samples);
    let explorations = resources
        .par_iter()
        .with_max_len(1)
        .map(|resource| exploration::run(Tester { harness, resource }, &vocabulary, &samples, options))
        .collect::<Result<Vec<_>>>()?;

    if options.updates {
        return updates::run(harness, explorations, options);
    }

    let reports = reports(harness, &explorations)?;
    for report in &reports {
        println!("{report}");
    }
    print_table(&explorations);
    Ok(reports.len())
}

/// The resources of these kinds or, if none is named, all that can be created.
fn chosen_resources<'a>(harness: &'a Harness, kinds: &[String]) -> Result<Vec<&'a Resource>> {
    let mut resources: Vec<_> = harness
        .resources
        .iter()
        .filter(|resource| resource.can_be_created())
        .collect();
    for name in kinds {
        ensure!(
            resources.iter().any(|resource| resource.kind == *name),
            "this server creates no kind `{name}`"
        );
    }
    if !kinds.is_empty() {
        resources.retain(|resource| kinds.contains(&resource.kind));
    }
    Ok(resources)
}

/// The objects to start from: those of the rules' good examples, of their cases, and of `files`.
fn samples(files: &[PathBuf]) -> Result<Vec<Value>> {
    let mut samples = Vec::new();
    for rule in manifix_engine::rules() {
        samples.extend(manifest::objects(rule.good));
    }
    for (_, case) in manifix_engine::cases() {
        samples.extend(manifest::objects(&case.manifest()));
    }
    for case in manifix_update::cases() {
        samples.extend([case.earlier(), case.new_manifest()]);
    }
    for path in files {
        samples.extend(manifest::objects(&manifest::read(path)?));
    }
    Ok(samples)
}

/// One report for each disagreement, however many kinds show it.
fn reports(harness: &Harness, explorations: &[Exploration]) -> Result<Vec<String>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for exploration in explorations {
        for (disagreement, object) in &exploration.disagreements {
            groups
                .entry(disagreement)
                .or_default()
                .push((exploration.resource, object));
        }
    }
    let reports = groups.par_iter().map(|(disagreement, cases)| {
        let (resource, object) = cases[0];
        let kinds: Vec<_> = cases.iter().map(|(resource, _)| resource.kind.as_str()).collect();
        Tester { harness, resource }.report(disagreement, object, &kinds)
    });
    let reports: Vec<Option<String>> = reports.collect::<Result<_>>()?;
    Ok(reports.into_iter().flatten().collect())
}

fn print_table(explorations: &[Exploration]) {
    println!(
        "{:<68}{:>9}{:>9}{:>9}{:>14}{:>9}{:>9}{:>20}",
        "", "accepted", "refused", "missed", "false alarms", "excused", "warned", "warned differently"
    );
    let mut total = Tally::default();
    for Exploration { resource, tally, .. } in explorations {
        print_row(&format!("{} {}", resource.kind, resource.api_version), *tally);
        total += *tally;
    }
    print_row("all", total);
}

fn print_row(name: &str, tally: Tally) {
    println!(
        "{name:<68}{:>9}{:>9}{:>9}{:>14}{:>9}{:>9}{:>20}",
        tally.accepted,
        tally.refused,
        tally.missed,
        tally.false_alarms,
        tally.excused,
        tally.warned,
        tally.warned_differently
    );
}
