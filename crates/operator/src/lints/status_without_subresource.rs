use super::prelude::*;
use crate::analysis::CustomKind;

pub(super) const MARKER: &str = "kubebuilder:subresource:status";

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

pub(super) fn check(code: &Code) -> Vec<Finding> {
    let finding = |(index, kind): (usize, &CustomKind)| {
        let write = code
            .requests
            .iter()
            .find(|request| request.is_status_write() && request.resource.declared == Some(index))?;
        let (file, writer) = (code.file(kind.file), &code.bodies[write.body]);
        let message = format!(
            "{} writes the status of {}, which fails as not found: the kind lacks `+{MARKER}`.",
            backticked(&writer.function.name.name),
            backticked(kind.name.name),
        );
        let marker = format!("// +{MARKER}");
        let diagnostic = RULE
            .diagnostic(file.token_span(kind.declared.spec.name.pos), message)
            .label(Some(write.span).filter(|_| writer.file == kind.file), "the write")
            .fix(
                "Add the status subresource",
                true,
                [lines::insert_above(file.text(), kind.marker_line(), [&*marker])],
            );
        Some((kind.file, diagnostic))
    };
    code.kinds
        .iter()
        .enumerate()
        .filter(|(_, kind)| !kind.has_marker(MARKER))
        .filter_map(finding)
        .collect()
}
