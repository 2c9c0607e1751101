use manifix_crd::CustomResourceDefinitionSpec;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Fix, Rule, RuleCode, Severity};
use manifix_go::lines;

use crate::index::DeclaredType;
use crate::report::Report;

pub(super) static RULE: Rule = Rule {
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

enum Fault<'a> {
    NoneStored { kind: &'a str, version_count: usize },
    SeveralStored { kind: &'a str, stored_count: usize },
    Unserved { kind: &'a str },
}

impl Fault<'_> {
    fn message(&self) -> String {
        match self {
            Self::NoneStored { kind, version_count } => {
                format!(
                    "{} has {version_count} versions, and none is marked as the one to store.",
                    backticked(kind)
                )
            }
            Self::SeveralStored { kind, stored_count } => format!(
                "{stored_count} versions of {} have `+kubebuilder:storageversion`, but only one can be stored.",
                backticked(kind)
            ),
            Self::Unserved { kind } => format!("No version of {} is served.", backticked(kind)),
        }
    }

    fn on(&self, declared: &DeclaredType) -> Diagnostic {
        RULE.diagnostic(declared.origin().span, self.message())
    }
}

/// `declarations` are the types of the CRD's versions, in the same order.
pub(crate) fn check(spec: &CustomResourceDefinitionSpec, declarations: &[DeclaredType], report: &mut Report) {
    let Some(last) = declarations.last() else { return };
    let kind = &spec.names.kind;
    let stored_count = spec.versions.iter().filter(|version| version.storage).count();
    if stored_count == 0 {
        let fault = Fault::NoneStored {
            kind,
            version_count: spec.versions.len(),
        };
        let mut diagnostic = fault.on(last);
        diagnostic.fixes.extend(mark_as_stored(last));
        report.push(last.source.index, diagnostic);
    } else if stored_count > 1 {
        for (version, declared) in spec.versions.iter().zip(declarations) {
            if version.storage {
                report.push(
                    declared.source.index,
                    Fault::SeveralStored { kind, stored_count }.on(declared),
                );
            }
        }
    } else if !spec.versions.iter().any(|version| version.served) {
        report.push(last.source.index, Fault::Unserved { kind }.on(last));
    }
}

fn mark_as_stored(declared: &DeclaredType) -> Option<Fix> {
    let text = declared.source.file.text();
    let edit = lines::attach(text, declared.decl.start, &["// +kubebuilder:storageversion"])?;
    Some(Fix::new("Store this version".into(), false, vec![edit]))
}
