//! Fills in and mutates manifests from the schema, and lists those on which the checker and the server differ.

mod disagreement;
mod explore;
mod slots;
mod values;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::discovery::Resource;
use super::{Bench, manifest};
use disagreement::Judge;
use explore::Tally;
use values::Vocabulary;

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
    /// Start from the manifests in these files, as well as from the rules' examples and cases
    files: Vec<PathBuf>,
}

/// Prints and counts the distinct disagreements.
pub(super) fn run(bench: &Bench, options: &Options) -> Result<usize> {
    let creatable = || bench.resources.iter().filter(|resource| resource.can_be_created());
    for name in &options.kind {
        ensure!(
            creatable().any(|resource| resource.kind == *name),
            "this server creates no kind `{name}`"
        );
    }
    let is_chosen = |resource: &&Resource| options.kind.is_empty() || options.kind.contains(&resource.kind);
    let chosen: Vec<_> = creatable().filter(is_chosen).collect();
    let mut samples: Vec<_> = manifix_engine::rules()
        .flat_map(|rule| manifest::objects(rule.good))
        .collect();
    samples.extend(manifix_engine::cases().flat_map(|(_, case)| manifest::objects(&case.manifest())));
    for path in &options.files {
        samples.extend(manifest::objects(&manifest::read(path)?));
    }
    let vocabulary = Vocabulary::learn(&samples);

    let explore = |&resource: &&Resource| explore::run(Judge { bench, resource }, &vocabulary, &samples, options);
    let explorations = chosen
        .par_iter()
        .with_max_len(1)
        .map(explore)
        .collect::<Result<Vec<_>>>()?;

    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (&resource, exploration) in chosen.iter().zip(&explorations) {
        for (disagreement, object) in &exploration.disagreements {
            groups.entry(disagreement).or_default().push((resource, object));
        }
    }
    let reports = groups.par_iter().map(|(disagreement, cases)| {
        let (resource, object) = cases[0];
        let kinds: Vec<_> = cases.iter().map(|(resource, _)| resource.kind.as_str()).collect();
        Judge { bench, resource }.report(disagreement, object, &kinds)
    });
    let reports: Vec<_> = reports.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    reports.iter().for_each(|report| println!("{report}"));

    println!(
        "{:<68}{:>9}{:>9}{:>9}{:>14}{:>9}",
        "", "accepted", "refused", "missed", "false alarms", "excused"
    );
    let mut total = Tally::default();
    for (resource, exploration) in chosen.iter().zip(&explorations) {
        print_row(
            &format!("{} {}", resource.kind, resource.api_version),
            exploration.tally,
        );
        total += exploration.tally;
    }
    print_row("all", total);
    Ok(reports.len())
}

fn print_row(
    name: &str,
    Tally {
        accepted,
        refused,
        missed,
        false_alarms,
        excused,
    }: Tally,
) {
    println!("{name:<68}{accepted:>9}{refused:>9}{missed:>9}{false_alarms:>14}{excused:>9}");
}
