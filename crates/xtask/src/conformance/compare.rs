//! Holds whole manifests against the server: the rules' examples and cases, or files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use manifix_engine::{Diagnostic, RuleCode, Severity, Version};
use rayon::prelude::*;

use super::verdict::{Answer, Verdict};
use super::warnings::{self, Difference};
use super::{Harness, manifest};

/// How long the server's caches get to catch up with a CRD that has just been established.
const CACHE_DELAY: Duration = Duration::from_secs(3);

pub(super) struct Sample {
    title: String,
    text: String,
}

impl Sample {
    fn of_rule(code: RuleCode, role: &str, text: &str) -> Self {
        let words: Vec<_> = text.split_whitespace().collect();
        Self {
            title: format!("{code}, {role}: {}", words.join(" ")),
            text: text.to_owned(),
        }
    }
}

/// The examples and cases of the rules named in `codes`, or of all rules.
pub(super) fn samples_of_rules(version: Version, codes: &[RuleCode]) -> Vec<Sample> {
    let is_chosen = |code| codes.is_empty() || codes.contains(&code);
    let mut samples = Vec::new();
    for rule in manifix_engine::rules() {
        if is_chosen(rule.code) && rule.has_examples() {
            samples.push(Sample::of_rule(rule.code, "bad example", rule.bad));
            samples.push(Sample::of_rule(rule.code, "good example", rule.good));
        }
    }
    for (rule, case) in manifix_engine::cases() {
        if is_chosen(rule.code) && case.versions().contains(&version) {
            samples.push(Sample::of_rule(rule.code, "case", &case.manifest()));
        }
    }
    samples
}

pub(super) fn samples_of_files(paths: &[PathBuf]) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for path in paths {
        samples.push(Sample {
            title: path.display().to_string(),
            text: manifest::read(path)?,
        });
    }
    Ok(samples)
}

/// What the checker says in this version, which for an example need not be what it was written to show.
struct CheckerAnswer(Vec<Diagnostic>);

impl CheckerAnswer {
    fn error(&self) -> Option<&Diagnostic> {
        self.0.iter().find(|diagnostic| diagnostic.is_error())
    }

    fn is_unchecked(&self) -> bool {
        self.error().is_none() && self.0.iter().any(|diagnostic| diagnostic.severity == Severity::Info)
    }

    /// How it differs from the server's answer, if it does.
    fn disagreement(&self, server: &Answer) -> Option<String> {
        match (self.error(), &server.verdict) {
            (Some(error), Verdict::Accepted) => Some(format!("FALSE ALARM: [{}] {}", error.code, error.message)),
            (Some(_), Verdict::Refused(_)) => None,
            (None, refusal @ Verdict::Refused(_)) => {
                let is_excused = self.is_unchecked() || refusal.is_for_missing_class();
                (!is_excused).then(|| format!("MISS: {}", refusal.summary()))
            }
            (None, Verdict::Accepted) => Some(match warnings::difference(&server.warnings, &self.0)? {
                Difference::Missed(warning) => format!("MISSED WARNING: {warning}"),
                Difference::Unfounded(warning) => format!("FALSE WARNING: [{}] {}", warning.code, warning.message),
            }),
        }
    }
}

/// A sample, and the part of it that is dry-run once its CRDs are installed.
struct Request<'a> {
    sample: &'a Sample,
    text: String,
}

struct Outcome<'a> {
    sample: &'a Sample,
    is_refused: bool,
    is_unchecked: bool,
    disagreement: Option<String>,
}

/// Prints and counts the samples on which the checker and the server differ.
pub(super) fn run(harness: &Harness, samples: &[Sample]) -> Result<usize> {
    let mut outcomes = Vec::new();
    // Samples may define one kind in different ways, so each set of CRDs has the cluster to itself.
    for (crds, requests) in group_by_crds(samples) {
        let crd_verdict = if crds.is_empty() {
            None
        } else {
            Some(harness.cluster.install(&crds)?)
        };
        let group_outcomes: Result<Vec<_>> = requests
            .par_iter()
            .map(|request| compare(harness, request, crd_verdict.as_ref()))
            .collect();
        outcomes.extend(group_outcomes?);
        if crd_verdict.is_some() {
            harness.cluster.uninstall(&crds)?;
        }
    }
    Ok(report(&outcomes))
}

/// Groups the samples by the CRDs that have to be installed for them, which for most are none.
fn group_by_crds(samples: &[Sample]) -> BTreeMap<String, Vec<Request<'_>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for sample in samples {
        let parts = manifest::separate_crds(&sample.text);
        // A sample of nothing but CRDs is dry-run, like any other object.
        if parts.crds.is_empty() || parts.rest.is_empty() {
            let text = sample.text.clone();
            groups.entry(String::new()).or_default().push(Request { sample, text });
        } else {
            let text = parts.rest;
            groups.entry(parts.crds).or_default().push(Request { sample, text });
        }
    }
    groups
}

/// `crd_verdict` is what the server said when the sample's CRDs were installed, if it has any.
fn compare<'a>(harness: &Harness, request: &Request<'a>, crd_verdict: Option<&Verdict>) -> Result<Outcome<'a>> {
    let sample = request.sample;
    let checker = CheckerAnswer(harness.workspace.check_text(&sample.text));
    let server = match crd_verdict {
        Some(refusal @ Verdict::Refused(_)) => Answer {
            verdict: refusal.clone(),
            warnings: Vec::new(),
        },
        Some(Verdict::Accepted) => ask_server_of_custom_kind(harness, &request.text, &checker)?,
        None => ask_server(harness, &request.text, &checker)?,
    };
    let mut disagreement = checker.disagreement(&server);
    if let Some(warning) = warnings::apply_refusal(&checker.0)
        && server.verdict.is_accepted()
        && !harness.cluster.refuses_to_apply(&request.text)?
    {
        disagreement = Some(format!("APPLY ACCEPTS IT: [{}] {}", warning.code, warning.message));
    }
    Ok(Outcome {
        sample,
        is_refused: !server.verdict.is_accepted(),
        is_unchecked: checker.is_unchecked(),
        disagreement,
    })
}

fn ask_server_of_custom_kind(harness: &Harness, text: &str, checker: &CheckerAnswer) -> Result<Answer> {
    let answer = ask_server(harness, text, checker)?;
    if checker.disagreement(&answer).is_none() {
        return Ok(answer);
    }
    std::thread::sleep(CACHE_DELAY);
    ask_server(harness, text, checker)
}

/// kubectl is slow to start, and passes JSON on as it is. So for JSON it is only asked to settle a disagreement.
fn ask_server(harness: &Harness, text: &str, checker: &CheckerAnswer) -> Result<Answer> {
    if let Ok(object) = serde_json::from_str(text)
        && let Some(resource) = harness.resources.iter().find(|resource| resource.is_kind_of(&object))
    {
        let answer = harness.cluster.post(&resource.collection(&object), &object)?;
        if checker.disagreement(&answer).is_none() {
            return Ok(answer);
        }
    }
    harness.cluster.dry_run(text)
}

fn report(outcomes: &[Outcome]) -> usize {
    let mut disagreements = 0;
    for outcome in outcomes {
        if let Some(disagreement) = &outcome.disagreement {
            disagreements += 1;
            println!("{}\n  {disagreement}", outcome.sample.title);
        }
    }
    let refused = outcomes.iter().filter(|outcome| outcome.is_refused).count();
    let unchecked = outcomes.iter().filter(|outcome| outcome.is_unchecked).count();
    println!(
        "{} manifests: the server refused {refused}, and {unchecked} were not checked in full.",
        outcomes.len()
    );
    disagreements
}
