//! A change that the server allows to no object that exists.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Label, Rule, RuleCode, Severity};

use crate::Update;
use crate::difference::Difference;
use crate::path::Path;
use crate::report::{self, UpdateDiagnostic};
use crate::transition::{Doubt, Limit, Refusal};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::ImmutableField,
    severity: Severity::Error,
    explanation: "A field has changed since the earlier version, and the server does not allow that to an object that \
        exists. Selectors, a Job's template and a binding's `roleRef` are the best known. [Updates](updates.md) has \
        examples, and lists them all.",
    bad: "",
    good: "",
};

/// Bounds the further changes of one field that get a label. The others show once these are undone.
const MAX_LABELS: usize = 3;

pub(crate) fn diagnostic(refusal: &Refusal, kind: &str, update: Update) -> UpdateDiagnostic {
    // A change that is written comes before one that follows from a removal or a default.
    let mut differences: Vec<&Difference> = refusal.differences.iter().collect();
    differences.sort_by_cached_key(|difference| {
        let reached = difference.path.follow(update.new);
        let was_written = difference.path.follow(update.earlier).is_exact;
        (
            !reached.is_exact,
            !reached.is_exact && !was_written,
            reached.node.span().start,
        )
    });
    let first = differences[0];
    let reached = first.path.follow(update.new);
    let mut span = reached.node.primary_span();
    // What is new is the key. In a chart, its value may come from far away.
    if let Some(key) = reached.node.key().filter(|_| first.old.is_null() && reached.is_exact) {
        span = key.span().cover(span);
    }

    let is_secret = kind == "Secret" && refusal.limit == Limit::MarkedImmutable;
    let subject = if first.path == refusal.field {
        "it".to_owned()
    } else {
        first.path.subject()
    };
    let predicate = if is_secret && !first.old.is_null() && !first.new.is_null() {
        "has another value".to_owned()
    } else {
        first.predicate()
    };
    let mut diagnostic = match refusal.limit {
        Limit::Unknown(doubt) => {
            let message = format!("Not checked: {}", why_unknown(doubt, &first.path.subject()));
            Diagnostic::new(Severity::Info, RuleCode::NotChecked, span, message)
        }
        _ => {
            let way_out = way_out(kind, &refusal.field);
            let message = format!(
                "{}, but here {subject} {predicate}. {way_out}",
                requirement(refusal, kind)
            );
            RULE.diagnostic(span, message)
        }
    };
    for other in differences.iter().skip(1).take(MAX_LABELS) {
        let reached = other.path.follow(update.new);
        if reached.is_exact {
            diagnostic.labels.push(Label {
                span: reached.node.primary_span(),
                message: "changed too".into(),
            });
        }
    }
    // The earlier text may be the cluster's own Secret, and this may be printed to a public log.
    let earlier = if is_secret {
        Label {
            span: Path::of("immutable").follow(update.earlier).node.primary_span(),
            message: "made immutable here".into(),
        }
    } else {
        report::earlier_value(first, update)
    };
    UpdateDiagnostic {
        diagnostic,
        earlier: Some(earlier),
    }
}

/// The limit, as a clause.
fn requirement(refusal: &Refusal, kind: &str) -> String {
    let path = refusal.field.dotted();
    let field = if path.len() > 48 {
        refusal.field.subject()
    } else {
        backticked(&path)
    };
    let limit = match (refusal.limit, kind, path.as_str()) {
        (_, "Pod", "spec") => {
            return "An existing Pod's `spec` cannot be changed beyond its images and tolerations".into();
        }
        (_, "PersistentVolumeClaim", "spec") => {
            return "An existing claim's `spec` cannot be changed beyond its size".into();
        }
        (_, "PersistentVolume", "spec") => {
            return "The source and the mode of an existing PersistentVolume cannot be changed".into();
        }
        (Limit::MarkedImmutable, ..) => return format!("{field} of an immutable {kind} cannot be changed"),
        (Limit::Headless, ..) => {
            return "A headless Service keeps `clusterIP: None`, so its `type` must stay `ClusterIP`".into();
        }
        (Limit::Immutable | Limit::Unknown(_), ..) => "cannot be changed",
        (Limit::OnceSet, ..) => "cannot be changed once it is set",
        (Limit::CannotBeRemoved, ..) => "cannot be removed",
        (Limit::CannotBeEmpty, ..) => "cannot be an empty map, since the server stores none",
        (Limit::CannotGrow, ..) => "can only be lowered",
        (Limit::CannotShrink, ..) => "cannot be lowered",
        (Limit::OnlyAdditions, ..) => "can only be added to",
        (Limit::OnlyRemovals, ..) => "cannot be added to",
        (Limit::OnlyWithParallelism, ..) => "can only be changed to the value of `parallelism`",
        (Limit::UntilBound, ..) => "cannot be changed until the claim is bound",
        (Limit::OnlyWithClass, ..) => "can only be raised if it has a storage class",
    };
    format!("{field} of an existing {kind} {limit}")
}

fn way_out(kind: &str, field: &Path) -> String {
    match kind {
        "Job" | "Pod" | "ConfigMap" | "Secret" => format!("Give the {kind} a new name, or delete the old one first."),
        "Deployment" | "DaemonSet" | "ReplicaSet" => {
            format!("Undo that, or delete the {kind} first, which stops its Pods.")
        }
        "StatefulSet" => {
            let mut way_out =
                "Undo that, or delete the StatefulSet first with `--cascade=orphan`, which keeps its Pods.".to_owned();
            if *field == Path::of("spec.volumeClaimTemplates") {
                way_out += " Claims that exist do not follow their template, and must be edited one by one.";
            }
            way_out
        }
        "PersistentVolumeClaim" | "PersistentVolume" => {
            "Undo that, or make another under a new name. Deleting this one may delete its data.".into()
        }
        _ => format!("Undo that, or delete the {kind} first."),
    }
}

fn why_unknown(doubt: Doubt, subject: &str) -> String {
    match doubt {
        Doubt::AssignedValue => format!(
            "if the cluster has filled in {subject}, the update is refused unless this is the same value. \
             The output of `kubectl get -o yaml` would tell."
        ),
        Doubt::Expansion => {
            "a claim can grow only if it is bound, and its storage class has `allowVolumeExpansion: true`.".into()
        }
        Doubt::AppliedToVolume => format!("{subject} cannot be removed once it has been applied to the volume."),
        Doubt::HiddenValue => {
            format!("{subject} cannot be changed, and a placeholder or an encrypted value hides whether it has been.")
        }
    }
}
