use super::prelude::*;
use crate::analysis::{Request, STATUS_SUBRESOURCE_MARKER};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::StatusNotSaved,
    severity: Severity::Warning,
    explanation: "The code changes the status and then calls `Update`, which drops it. A kind with a status \
        subresource takes its status only through `Status().Update` or `Status().Patch`.",
    bad: r#"// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status AppStatus `json:"status,omitempty"`
}

type AppStatus struct {
	Ready bool `json:"ready"`
}

// +kubebuilder:rbac:groups=example.com,resources=apps;apps/status,verbs=update

func (r *AppReconciler) markReady(ctx context.Context, app *App) error {
	app.Status.Ready = true
	return r.Update(ctx, app)
}
"#,
    good: r#"// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status AppStatus `json:"status,omitempty"`
}

type AppStatus struct {
	Ready bool `json:"ready"`
}

// +kubebuilder:rbac:groups=example.com,resources=apps;apps/status,verbs=update

func (r *AppReconciler) markReady(ctx context.Context, app *App) error {
	app.Status.Ready = true
	return r.Status().Update(ctx, app)
}
"#,
};

enum Fault<'a> {
    UpdateDropsStatus { kind: &'a str },
}

impl Fault<'_> {
    fn message(&self) -> String {
        match self {
            Self::UpdateDropsStatus { kind } => format!(
                "`Update` drops changes to the status of {}, which is a subresource. Write them with \
                 `Status().Update`.",
                backticked(kind)
            ),
        }
    }
}

/// An assignment to a part of an object.
struct Change {
    /// The left side of the assignment.
    span: Span,
    is_to_status: bool,
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    // An author who calls `Status()` anywhere knows the difference.
    if analysis.calls().any(|(_, call)| callee(call) == "Status") {
        return Vec::new();
    }
    analysis
        .requests
        .iter()
        .filter(|request| callee(request.call) == "Update" && request.subresource.is_none())
        .filter_map(|update| check_update(analysis, update))
        .collect()
}

fn check_update(analysis: &Analysis, update: &Request) -> Option<Finding> {
    let kind = &analysis.kinds[update.resource.local_kind?];
    if !kind.has_marker(STATUS_SUBRESOURCE_MARKER) {
        return None;
    }
    let body = &analysis.bodies[update.body];
    let object = body.variable(update.call.args.get(1)?)?;
    let mut changes = changes_to(analysis.file(body.file), body, object.id);
    changes.retain(|change| change.span.end < update.span.start);
    let status_change = changes.iter().find(|change| change.is_to_status)?;

    let fault = Fault::UpdateDropsStatus { kind: kind.name() };
    let mut finding = Finding::new(update.file, RULE.diagnostic(update.span, fault.message()));
    finding.add_label(status_change.span, "the change");
    // `Status().Update` would in turn drop any other change.
    if changes.iter().all(|change| change.is_to_status) {
        let edit = Edit::insert(update.span.start, "Status().");
        finding.add_fix("Use `Status().Update`", Applicability::Maybe, vec![edit]);
    }
    Some(finding)
}

fn changes_to(file: &File, body: &Body, variable_id: usize) -> Vec<Change> {
    let mut changes = Vec::new();
    for target in body.assignments.iter().flat_map(|assignment| &assignment.left) {
        if let Some(field) = top_level_field(body, target, variable_id) {
            changes.push(Change {
                span: file.span(target),
                is_to_status: field == "Status",
            });
        }
    }
    changes
}

/// `Status` for `object.Status.Phase`, if `object` is the variable with this id.
fn top_level_field<'a>(body: &Body, target: &'a Expression, variable_id: usize) -> Option<&'a str> {
    match target {
        Expression::Selector(selector) => match body.variable(&selector.x) {
            Some(variable) if variable.id == variable_id => Some(&selector.sel.name),
            _ => top_level_field(body, &selector.x, variable_id),
        },
        Expression::Index(indexing) => top_level_field(body, &indexing.left, variable_id),
        _ => None,
    }
}
