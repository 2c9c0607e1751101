use super::prelude::*;
use super::status_without_subresource::MARKER;
use crate::analysis::Request;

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

pub(super) fn check(code: &Code) -> Vec<Finding> {
    let is_plain_update = |it: &&Request| callee(it.call) == "Update" && it.subresource.is_none();
    code.requests
        .iter()
        .filter(is_plain_update)
        .filter_map(|update| finding(code, update))
        .collect()
}

fn finding(code: &Code, update: &Request) -> Option<Finding> {
    let kind = &code.kinds[update.resource.declared?];
    let body = &code.bodies[update.body];
    // Whoever also goes through `Status()` knows the difference.
    if !kind.has_marker(MARKER)
        || code
            .bodies
            .iter()
            .any(|body| body.calls.iter().any(|call| callee(call) == "Status"))
    {
        return None;
    }
    let file = code.file(body.file);
    let object = body.variable(update.call.args.get(1)?)?.id;
    let targets = body.assignments.iter().flat_map(|assignment| &assignment.left);
    let changes = targets.filter_map(|target| Some((file.span(target), section(body, target, object)?)));
    let changes: Vec<_> = changes.filter(|(span, _)| span.end < update.span.start).collect();
    let (change, _) = changes.iter().find(|(_, section)| *section == "Status")?;

    let message = format!(
        "`Update` drops changes to the status of {}, which is a subresource. Write them with `Status().Update`.",
        backticked(kind.name.name)
    );
    let is_all_status = changes.iter().all(|(_, section)| *section == "Status");
    let edit = is_all_status.then(|| Edit::insert(update.span.start, "Status()."));
    let diagnostic = RULE.diagnostic(update.span, message).label(Some(*change), "the change");
    Some((body.file, diagnostic.fix("Use `Status().Update`", false, edit)))
}

/// `Status` for `object.Status.Phase`.
fn section<'a>(body: &Body, target: &'a Expression, object: usize) -> Option<&'a str> {
    match target {
        Expression::Selector(it) if body.variable(&it.x).is_some_and(|root| root.id == object) => Some(&it.sel.name),
        Expression::Selector(it) => section(body, &it.x, object),
        Expression::Index(it) => section(body, &it.left, object),
        _ => None,
    }
}
