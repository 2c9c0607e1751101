use super::prelude::*;
use crate::analysis::{CustomKind, Request, STATUS_SUBRESOURCE_MARKER};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::StatusWithoutSubresource,
    severity: Severity::Warning,
    explanation: "The code writes through `Status()`, but the kind has no status subresource. Without \
        `+kubebuilder:subresource:status` the CRD serves no `/status`, and every such write fails as not \
        found.",
    bad: r#"// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status AppStatus `json:"status,omitempty"`
}

type AppStatus struct {
	Ready bool `json:"ready"`
}

// +kubebuilder:rbac:groups=example.com,resources=apps/status,verbs=update

func (r *AppReconciler) markReady(ctx context.Context, app *App) error {
	app.Status.Ready = true
	return r.Status().Update(ctx, app)
}
"#,
    good: r#"// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:subresource:status
// +kubebuilder:object:root=true
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status AppStatus `json:"status,omitempty"`
}

type AppStatus struct {
	Ready bool `json:"ready"`
}

// +kubebuilder:rbac:groups=example.com,resources=apps/status,verbs=update

func (r *AppReconciler) markReady(ctx context.Context, app *App) error {
	app.Status.Ready = true
	return r.Status().Update(ctx, app)
}
"#,
};

enum Fault<'a> {
    NoSubresource { function: &'a str, kind: &'a str },
}

impl Fault<'_> {
    fn message(&self) -> String {
        match self {
            Self::NoSubresource { function, kind } => format!(
                "{} writes the status of {}, which fails as not found: the kind lacks `+{STATUS_SUBRESOURCE_MARKER}`.",
                backticked(function),
                backticked(kind),
            ),
        }
    }
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, kind) in analysis.kinds.iter().enumerate() {
        if kind.has_marker(STATUS_SUBRESOURCE_MARKER) {
            continue;
        }
        let writes_its_status =
            |request: &&Request| request.is_status_write() && request.resource.local_kind == Some(index);
        if let Some(write) = analysis.requests.iter().find(writes_its_status) {
            findings.push(report(analysis, kind, write));
        }
    }
    findings
}

fn report(analysis: &Analysis, kind: &CustomKind, write: &Request) -> Finding {
    let fault = Fault::NoSubresource {
        function: analysis.bodies[write.body].name(),
        kind: kind.name(),
    };
    let mut finding = Finding::new(kind.file, RULE.diagnostic(kind.name_span, fault.message()));
    if write.file == kind.file {
        finding.add_label(write.span, "the write");
    }
    let text = analysis.file(kind.file).text();
    let comment = format!("// +{STATUS_SUBRESOURCE_MARKER}");
    let edit = lines::insert_above(text, kind.markers_start(), [comment.as_str()]);
    finding.add_fix("Add the status subresource", Applicability::Sure, vec![edit]);
    finding
}
