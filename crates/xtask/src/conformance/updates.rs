//! Applies one manifest and then another, and holds the checker's verdict on the update against the server's.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use manifix_engine::{Diagnostic, File, Role, RuleCode, Workspace};
use manifix_update::{Case, Expected};
use serde_json::{Value, json};

use super::Harness;

const CRD_KIND: &str = "CustomResourceDefinition";

/// The two manifests of one object.
#[derive(Clone)]
pub(super) struct Pair {
    pub(super) earlier: Value,
    pub(super) new: Value,
    /// If not, the object is made by `kubectl create`, and has no record of what was last applied.
    pub(super) was_applied: bool,
}

/// What the server and the checker say of a [`Pair`].
pub(super) struct Outcome {
    /// The server's complaint, if it refuses the update.
    pub(super) refusal: Option<String>,
    /// With the earlier manifest to go by. `None` if that was not applied.
    pub(super) by_manifest: Option<Prediction>,
    /// With the output of `kubectl get` to go by.
    pub(super) by_live_object: Prediction,
}

#[derive(Debug)]
pub(super) enum Prediction {
    Accepted,
    Refused(Diagnostic),
    NotChecked,
}

impl Prediction {
    pub(super) fn contradicts(&self, refusal: Option<&String>) -> bool {
        match self {
            Self::Accepted => refusal.is_some(),
            Self::Refused(_) => refusal.is_none(),
            Self::NotChecked => false,
        }
    }
}

/// Counts the disagreements on the cases of the update rules.
pub(super) fn compare_cases(harness: &Harness) -> Result<usize> {
    let version = harness.schema.version;
    let cases: Vec<&Case> = manifix_update::cases()
        .filter(|case| case.versions().contains(&version))
        .collect();
    let mut workspace = harness.workspace.clone();
    if cases
        .iter()
        .any(|case| case.expected == Expected::Refused(RuleCode::CelRule))
    {
        // kubectl takes a text that starts with a brace for JSON.
        let installed = harness.cluster.install(&format!("---\n{}", Case::CRD))?;
        ensure!(
            installed.is_accepted(),
            "the CRD of the update cases: {}",
            installed.summary()
        );
        workspace.add(File::new("crd.yaml", Case::CRD).with_role(Role::Context));
    }
    let pairs = cases.iter().map(|case| Pair {
        earlier: case.earlier(),
        new: case.new_manifest(),
        was_applied: case.was_applied,
    });

    let mut disagreements = 0;
    for (case, outcome) in cases.iter().zip(run(harness, &workspace, "case", pairs.collect())?) {
        let agrees = outcome.as_ref().is_some_and(|outcome| {
            let mut predictions = outcome.by_manifest.iter().chain([&outcome.by_live_object]);
            !predictions.any(|prediction| prediction.contradicts(outcome.refusal.as_ref()))
        });
        if !agrees {
            disagreements += 1;
            println!(
                "# UPDATE: {}\n{}\n{}\n",
                describe(outcome.as_ref()),
                case.earlier(),
                case.new_manifest()
            );
        }
    }
    println!("{} updates were applied.", cases.len());
    Ok(disagreements)
}

pub(super) fn describe(outcome: Option<&Outcome>) -> String {
    let Some(outcome) = outcome else {
        return "the server refuses the earlier manifest".into();
    };
    let brief = |prediction: &Prediction| match prediction {
        Prediction::Accepted => "accepted".to_owned(),
        Prediction::Refused(error) => format!("[{}] {:.200}", error.code, error.message),
        Prediction::NotChecked => "not checked".to_owned(),
    };
    format!(
        "server: {:.400}\n# by the manifest: {}\n# by the live object: {}",
        outcome.refusal.as_deref().unwrap_or("accepted"),
        outcome.by_manifest.as_ref().map_or("-".into(), brief),
        brief(&outcome.by_live_object)
    )
}

/// Really creates the object of each pair, under a name that starts with `prefix`, and dry-runs its update.
/// A pair has no outcome if the server refuses to create it.
///
/// Starting kubectl takes longer than a hundred requests, so all pairs go through one run of it.
pub(super) fn run(
    harness: &Harness,
    workspace: &Workspace,
    prefix: &str,
    mut pairs: Vec<Pair>,
) -> Result<Vec<Option<Outcome>>> {
    for (index, pair) in pairs.iter_mut().enumerate() {
        let name = format!("{prefix}-{index}x");
        rename(&mut pair.earlier, &name);
        rename(&mut pair.new, &name);
    }
    let cluster = &harness.cluster;
    let (applied, created): (Vec<&Pair>, Vec<&Pair>) = pairs.iter().partition(|pair| pair.was_applied);
    let mut stored = cluster.send("apply", applied.iter().map(|pair| &pair.earlier))?.names;
    stored.extend(cluster.send("create", created.iter().map(|pair| &pair.earlier))?.names);

    let existing: Vec<&Pair> = pairs
        .iter()
        .filter(|pair| stored.contains(name_of(&pair.earlier)))
        .collect();
    let earlier = || existing.iter().map(|pair| &pair.earlier);
    // A CRD's kind and scope may be changed until it is established.
    let crds = earlier().filter(|object| object["kind"] == CRD_KIND);
    cluster.send("wait --for=condition=Established --timeout=20s", crds)?;
    let live_objects = cluster.get_all(earlier())?;
    let live_by_name: BTreeMap<&str, &Value> = live_objects.iter().map(|object| (name_of(object), object)).collect();
    // Otherwise kubectl reads the merge keys from the server's OpenAPI, anew for each object.
    let updated = cluster.send(
        "apply --dry-run=server --openapi-patch=false",
        existing.iter().map(|pair| &pair.new),
    )?;

    let mut outcomes = Vec::new();
    for (index, pair) in pairs.iter().enumerate() {
        let name = name_of(&pair.earlier);
        outcomes.push(live_by_name.get(name).map(|live| {
            Outcome {
                refusal: (!updated.names.contains(name))
                    .then(|| complaint_about(&format!("{prefix}-{index}x"), &updated.complaints)),
                by_manifest: pair.was_applied.then(|| predict(workspace, &pair.earlier, &pair.new)),
                by_live_object: predict(workspace, live, &pair.new),
            }
        }));
    }
    // Others may need their addresses, their ports and their names of kinds.
    let in_the_way = earlier().filter(|object| object["kind"] == "Service" || object["kind"] == CRD_KIND);
    cluster.send("delete --wait=false", in_the_way)?;
    Ok(outcomes)
}

fn name_of(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap_or_default()
}

fn rename(object: &mut Value, name: &str) {
    object["metadata"]["name"] = name.into();
    if object["kind"] == CRD_KIND {
        let group = format!("{name}.example.com");
        let plural = object["spec"]["names"]["plural"].as_str().unwrap_or_default();
        object["metadata"]["name"] = format!("{plural}.{group}").into();
        object["spec"]["group"] = group.into();
    }
    // In `default`, these would hold the other objects to their limits.
    if object["kind"] == "ResourceQuota" || object["kind"] == "LimitRange" {
        object["metadata"]["namespace"] = json!("kube-public");
    }
}

/// kubectl prints the patch before the server's answer, which is on the last line that names the object.
fn complaint_about(name: &str, complaints: &str) -> String {
    let line = complaints
        .lines()
        .rfind(|line| line.contains(name))
        .unwrap_or(complaints);
    let answer = line
        .split_once(" is invalid: ")
        .or(line.split_once("patching \"STDIN\": "));
    answer.map_or(line, |(_, answer)| answer).to_owned()
}

fn predict(empty: &Workspace, earlier: &Value, new: &Value) -> Prediction {
    let mut previous = empty.clone();
    previous.add(File::new("earlier.json", earlier.to_string()));
    let mut workspace = empty.clone();
    let file = workspace.add(File::new("new.json", new.to_string()));
    let by_itself = workspace.check(file);
    workspace.set_previous(Some(previous));

    let diagnostics = workspace.check(file);
    if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Prediction::Refused(error.clone().without_files());
    }
    let mut notes = diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.code == RuleCode::NotChecked);
    if notes.any(|note| !by_itself.contains(note)) {
        Prediction::NotChecked
    } else {
        Prediction::Accepted
    }
}
