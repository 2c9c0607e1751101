//! A change to a CRD that breaks its stored objects or its clients.

use manifix_diagnostic::wording::{backticked, list};
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};

use super::immutable_field;
use crate::definition::{Break, BreakingChange};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::BreakingCrdChange,
    severity: Severity::Warning,
    explanation: "A CRD has changed in a way that the server accepts, but that breaks the objects that are stored or \
        the programs that use them. A field is dropped, retyped or newly required, a limit is tighter, or a version is \
        gone. [Updates](updates.md#changes-to-a-crd) has examples, and lists them all.",
    bad: "",
    good: "",
};

const NEW_VERSION: &str = "Undo that, or make the change in a new version.";

impl BreakingChange {
    /// The change in words, on `span`. It is an error if the server refuses it.
    pub fn diagnostic(&self, span: Span) -> Diagnostic {
        let rule = match self.what {
            Break::Immutable { .. } | Break::StoredVersionRemoved => &immutable_field::RULE,
            _ => &RULE,
        };
        rule.diagnostic(span, self.message())
    }

    fn message(&self) -> String {
        let version = backticked(&self.version);
        let field = match &self.fields[..] {
            [] => format!("The schema of {version}"),
            [.., last] if self.fields.join(".").len() > 50 => format!("{} in {version}", backticked(last)),
            fields => format!("{} in {version}", backticked(&fields.join("."))),
        };
        let narrowed = |change: String| {
            format!("{field} {change}. Manifests that were valid are refused, and stored objects may be. {NEW_VERSION}")
        };
        match &self.what {
            Break::Immutable { field, old, new } => format!(
                "`{field}` of an existing CRD cannot be changed, but here it goes from {} to {}. \
                 Undo that. Deleting the CRD would delete all of its resources.",
                backticked(old),
                backticked(new)
            ),
            Break::StoredVersionRemoved => format!(
                "The version {version} is removed, but objects may be stored in it, so the server refuses that. \
                 Keep it with `served: false` until they are migrated and it is out of `status.storedVersions`."
            ),
            Break::VersionRemoved => {
                format!("The version {version} is removed, so its manifests and clients fail. Deprecate it first.")
            }
            Break::VersionUnserved => {
                format!("The version {version} is not served any more, so its manifests and clients fail.")
            }
            Break::SubresourceRemoved(name) => {
                format!("The subresource `{name}` of {version} is removed, so the clients that use it fail.")
            }
            Break::FieldRemoved => format!(
                "{field} is removed. Stored objects lose its value, and manifests that set it are refused. {NEW_VERSION}"
            ),
            Break::UnknownFieldsDropped => format!(
                "{field} stops keeping the fields that it does not list, so stored objects lose them. {NEW_VERSION}"
            ),
            Break::Retyped { old, new } => format!(
                "{field} changes its type from {} to {}, so clients cannot read the stored objects. {NEW_VERSION}",
                backticked(old),
                backticked(new)
            ),
            Break::NewlyRequired => {
                format!(
                    "{field} becomes required, so objects without it are refused. Keep it optional, or give it a default."
                )
            }
            Break::DefaultChanged { old, new } => format!(
                "{field} {}, so a manifest without it means something else. {NEW_VERSION}",
                match new {
                    Some(new) => format!("changes its default from {} to {}", backticked(old), backticked(new)),
                    None => format!("loses its default, {}", backticked(old)),
                }
            ),
            Break::Tightened {
                keyword,
                old: None,
                new,
            } => narrowed(format!("gets the limit {}", backticked(&format!("{keyword}: {new}")))),
            Break::Tightened {
                keyword,
                old: Some(old),
                new,
            } => narrowed(format!(
                "changes its `{keyword}` from {} to {}",
                backticked(old),
                backticked(new)
            )),
            Break::ConditionAdded(keyword) => narrowed(format!("gets a condition under `{keyword}`")),
            Break::ChoicesRemoved(choices) => narrowed(format!(
                "stops allowing {}",
                list(choices.iter().map(String::as_str), "and")
            )),
            Break::ChoicesIntroduced(choices) => narrowed(format!(
                "is limited to {}",
                list(choices.iter().map(String::as_str), "or")
            )),
            Break::RuleAdded(rule) => narrowed(format!("gets the rule {}", backticked(rule))),
        }
    }
}
