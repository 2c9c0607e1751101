use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Fix, Rule, RuleCode, Severity};
use manifix_go::lines;
use serde_json::Value;

use crate::index::Declared;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::StorageVersion,
    severity: Severity::Error,
    explanation: "A kind with several versions must mark exactly one as the version that is stored, and must serve at \
        least one.",
    bad: r#"package v1

type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
}

package v2

type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
}
"#,
    good: r#"package v1

type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
}

package v2

// +kubebuilder:storageversion
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
}
"#,
};

/// `versions` are those of the CRD, and `declarations` their types.
pub(crate) fn check(kind: &str, versions: &[Value], declarations: &[Declared]) -> Vec<(usize, Diagnostic)> {
    let kind = backticked(kind);
    let with = |flag: &'static str| {
        declarations
            .iter()
            .zip(versions)
            .filter(move |(_, version)| version[flag] == true)
    };
    let at = |declared: &Declared, message: String| {
        (declared.source.index, RULE.diagnostic(declared.origin().span, message))
    };
    let Some(last) = declarations.last() else {
        return Vec::new();
    };
    match with("storage").count() {
        0 => {
            let (file, mut diagnostic) = at(
                last,
                format!(
                    "{kind} has {} versions, and none is marked as the one to store.",
                    versions.len()
                ),
            );
            let edit = lines::attach(
                last.source.file.text(),
                last.decl.start,
                &["// +kubebuilder:storageversion"],
            );
            diagnostic
                .fixes
                .extend(edit.map(|edit| Fix::new("Store this version".into(), false, vec![edit])));
            vec![(file, diagnostic)]
        }
        1 if with("served").count() == 0 => vec![at(last, format!("No version of {kind} is served."))],
        1 => Vec::new(),
        count => {
            let message =
                format!("{count} versions of {kind} have `+kubebuilder:storageversion`, but only one can be stored.");
            with("storage")
                .map(|(declared, _)| at(declared, message.clone()))
                .collect()
        }
    }
}
