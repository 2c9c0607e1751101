use manifix_check::spelling::near;
use manifix_go::marker::Marker;

use super::prelude::*;
use crate::rbac::{Grant, PARAMETERS, RbacMarker};

const PREFIX: &str = "+kubebuilder:rbac:";

pub(super) static RULE: Rule = Rule {
    code: "rbac-invalid-marker",
    severity: Severity::Error,
    explanation: "controller-gen cannot read the arguments of this RBAC marker, and fails. Commas go between \
        arguments, semicolons between the items of one, and `verbs` is required.",
    bad: r#"// +kubebuilder:rbac:groups="",resources=services,verbs=get,list,watch

func (r *AppReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	service := &corev1.Service{}
	err := r.Get(ctx, req.NamespacedName, service)
	return ctrl.Result{}, client.IgnoreNotFound(err)
}
"#,
    good: r#"// +kubebuilder:rbac:groups="",resources=services,verbs=get;list;watch

func (r *AppReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	service := &corev1.Service{}
	err := r.Get(ctx, req.NamespacedName, service)
	return ctrl.Result{}, client.IgnoreNotFound(err)
}
"#,
};

pub(super) fn check(code: &Code) -> Vec<Finding> {
    findings(&code.markers)
}

pub(crate) fn findings(markers: &[RbacMarker]) -> Vec<Finding> {
    let finding = |it: &RbacMarker| {
        let error = it.grant.as_ref().err()?;
        let diagnostic = RULE.diagnostic(error.span, &error.message);
        let Some(text) = mended(it.marker) else { return Some((it.file, diagnostic)) };
        Some((it.file, diagnostic.fix("Mend the marker's arguments", true, [Edit::replace(it.marker.span, text)])))
    };
    markers.iter().filter(|it| it.is_read()).filter_map(finding).collect()
}

/// With the separators put right and the names respelt, if it can then be read.
fn mended(marker: &Marker) -> Option<String> {
    let arguments = marker.text.strip_prefix(PREFIX)?;
    let mut text = String::from(PREFIX);
    for (index, piece) in arguments.split([',', ';']).map(str::trim).enumerate() {
        match piece.split_once('=') {
            Some((name, value)) => {
                let name = name.strip_prefix("api").unwrap_or(name);
                let (_, name) = *near(name, PARAMETERS.iter().map(|it| it.name)).first()?;
                text.extend([if index == 0 { "" } else { "," }, name, "=", value]);
            }
            None => text.extend([";", piece]),
        }
    }
    let mut retried = *marker;
    retried.text = &text;
    Grant::read(&retried)?.ok()?;
    Some(text)
}
