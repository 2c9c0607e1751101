//! Holds whole manifests against the server: the rules' examples and cases, or files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use manifix_engine::{Diagnostic, RuleCode, Severity, Version};
use rayon::prelude::*;

use super::verdict::Verdict;
use super::{Bench, manifest};

const CACHE_DELAY: Duration = Duration::from_secs(3);

pub(super) struct Sample {
    title: String,
    text: String,
}

/// The examples and cases of the rules named in `codes`, or of all rules.
pub(super) fn of_rules(version: Version, codes: &[RuleCode]) -> Vec<Sample> {
    let examples = manifix_engine::rules()
        .filter(|rule| rule.has_examples())
        .flat_map(|rule| {
            [
                (rule, "bad example", rule.bad.to_owned()),
                (rule, "good example", rule.good.to_owned()),
            ]
        });
    let cases = manifix_engine::cases().filter(|(_, case)| case.versions().contains(&version));
    (examples.chain(cases.map(|(rule, case)| (rule, "case", case.manifest()))))
        .filter(|(rule, ..)| codes.is_empty() || codes.contains(&rule.code))
        .map(|(rule, role, text)| {
            let words: Vec<_> = text.split_whitespace().collect();
            Sample {
                title: format!("{}, {role}: {}", rule.code, words.join(" ")),
                text,
            }
        })
        .collect()
}

pub(super) fn of_files(paths: &[PathBuf]) -> Result<Vec<Sample>> {
    paths
        .iter()
        .map(|path| {
            Ok(Sample {
                title: path.display().to_string(),
                text: manifest::read(path)?,
            })
        })
        .collect()
}

/// What the checker says in this version, which for an example need not be what it was written to show.
enum Opinion {
    Valid,
    Invalid(Diagnostic),
    NotChecked,
}

impl Opinion {
    fn of(diagnostics: Vec<Diagnostic>) -> Self {
        let abstains = diagnostics
            .iter()
            .any(|diagnostic| diagnostic.severity == Severity::Info);
        let error = diagnostics.into_iter().find(Diagnostic::is_error);
        error.map_or(if abstains { Self::NotChecked } else { Self::Valid }, Self::Invalid)
    }

    fn agrees_with(&self, verdict: &Verdict) -> bool {
        match self {
            Self::Valid => *verdict == Verdict::Accepted,
            Self::Invalid(_) => *verdict != Verdict::Accepted,
            Self::NotChecked => true,
        }
    }
}

/// A sample's title, and what each judge says of it.
type Outcome = (String, Opinion, Verdict);

/// Prints and counts the samples on which the checker and the server differ.
pub(super) fn run(bench: &Bench, samples: &[Sample]) -> Result<usize> {
    Ok(report(&judge_all(bench, samples)?))
}

fn judge_all(bench: &Bench, samples: &[Sample]) -> Result<Vec<Outcome>> {
    // Samples may define one kind in different ways, so each set of CRDs has the cluster to itself.
    let mut by_crds = BTreeMap::<_, Vec<_>>::new();
    for sample in samples {
        let (crds, rest) = manifest::crds_and_rest(&sample.text);
        // A sample of nothing but CRDs is dry-run, like any other object.
        let (crds, text) = if crds.is_empty() || rest.is_empty() {
            (String::new(), sample.text.clone())
        } else {
            (crds, rest)
        };
        by_crds.entry(crds).or_default().push((sample, text));
    }
    let mut outcomes = Vec::new();
    for (crds, group) in &by_crds {
        let installed = if crds.is_empty() {
            Verdict::Accepted
        } else {
            bench.cluster.install(crds)?
        };
        let judge = |(sample, text): &(&'_ Sample, String)| {
            let opinion = Opinion::of(bench.workspace.check_text(&sample.text));
            let mut verdict = if installed == Verdict::Accepted {
                ask(bench, text, &opinion)?
            } else {
                installed.clone()
            };
            // The server's caches follow a new CRD a moment after it is established.
            if !crds.is_empty() && installed == Verdict::Accepted && !opinion.agrees_with(&verdict) {
                std::thread::sleep(CACHE_DELAY);
                verdict = ask(bench, text, &opinion)?;
            }
            Ok((sample.title.clone(), opinion, verdict))
        };
        outcomes.extend(group.par_iter().map(judge).collect::<Result<Vec<_>>>()?);
        if !crds.is_empty() {
            bench.cluster.uninstall(crds)?;
        }
    }
    Ok(outcomes)
}

fn report(outcomes: &[Outcome]) -> usize {
    let disagreements: Vec<_> = outcomes
        .iter()
        .filter(|(_, opinion, verdict)| !opinion.agrees_with(verdict))
        .collect();
    for (title, opinion, verdict) in &disagreements {
        match opinion {
            Opinion::Invalid(error) => println!("{title}\n  FALSE ALARM: [{}] {}", error.code, error.message),
            _ => println!("{title}\n  MISS: {}", verdict.summary()),
        }
    }
    let refused = outcomes
        .iter()
        .filter(|(.., verdict)| *verdict != Verdict::Accepted)
        .count();
    let unchecked = outcomes
        .iter()
        .filter(|(_, opinion, _)| matches!(opinion, Opinion::NotChecked))
        .count();
    println!(
        "{} manifests: the server refused {refused}, and {unchecked} were not checked in full.",
        outcomes.len()
    );
    disagreements.len()
}

/// kubectl is slow to start, and passes JSON on as it is. So for JSON it is only asked to settle a disagreement.
fn ask(bench: &Bench, text: &str, opinion: &Opinion) -> Result<Verdict> {
    let object = serde_json::from_str(text).unwrap_or_default();
    if let Some(resource) = bench.resources.iter().find(|resource| resource.holds(&object)) {
        let verdict = bench.cluster.post(&resource.collection(&object), &object)?;
        if opinion.agrees_with(&verdict) {
            return Ok(verdict);
        }
    }
    bench.cluster.dry_run(text)
}
