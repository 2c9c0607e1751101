use super::METADATA;
use crate::rules::metadata::name::is_kubernetes_object;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::ExportedObject,
    severity: Severity::Warning,
    explanation: "The `metadata` has fields that a cluster sets, as in the output of `kubectl get`. They tie the \
        file to one object at one moment. `kubectl apply --server-side` refuses `managedFields`, and a `uid` that is \
        not the live object's. Plain `kubectl apply` creates the object, but then cannot update it while the file \
        has another `uid` or `resourceVersion`.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  resourceVersion: \"48213\"
  uid: 0b1c2d3e-0000-4000-8000-000000000000
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
",
};

/// A field that only the cluster should write.
#[derive(Clone, Copy, Hash)]
struct ExportedField {
    name: &'static str,
    /// Which apply refuses it, and when.
    refusal: &'static str,
}

impl Violation for ExportedField {
    fn message(&self, subject: Subject) -> String {
        format!(
            "{subject} is left over from `kubectl get`, so remove it. {}.",
            self.refusal
        )
    }
}

/// The one that is refused most often comes first.
const FIELDS: [ExportedField; 3] = [
    ExportedField {
        name: "managedFields",
        refusal: "`kubectl apply --server-side` refuses it",
    },
    ExportedField {
        name: "uid",
        refusal: "Unless the cluster has that very object, `kubectl apply --server-side` fails, and so does a second plain `apply`",
    },
    ExportedField {
        name: "resourceVersion",
        refusal: "Once the object has changed in the cluster, `kubectl apply` fails",
    },
];

pub(super) static HOOKS: &[Hook] = &[on("*", check_object)];

/// An export has several of the fields, and gets one finding for them all.
fn check_object<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    let Some(metadata) = object.get("metadata") else { return };
    let mut finding: Option<Finding> = None;
    for field in FIELDS {
        let Some(entry) = metadata.entry(field.name) else {
            continue;
        };
        // Server-side apply refuses even an empty list of `managedFields`.
        let is_unset = entry.value.is_null() || matches!(entry.value.as_str(), Some("" | "0"));
        if is_unset || !cx.is_error_free(entry.value) || !is_kubernetes_object(cx, object) {
            continue;
        }
        finding = Some(match finding {
            Some(first) => first.label(entry.key.span(), "remove this too"),
            None => cx
                .finding(entry.value, field)
                .at(entry.key.span())
                .with_cause(Cause::Excluded { entry }),
        });
    }
    if let Some(finding) = finding {
        cx.push(finding);
    }
}

pub(super) static CASES: &[Case] = &[
    bad(METADATA, "managedFields: [], uid: a"),
    bad(METADATA, "resourceVersion: '7'"),
    good(
        METADATA,
        "resourceVersion: '', uid: '', creationTimestamp: '2025-01-01T00:00:00Z'",
    ),
];
