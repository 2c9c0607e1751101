use manifix_check::spelling::similar_names;
use manifix_go::marker::Marker;

use super::prelude::*;
use super::rbac_unknown_resource::is_typo;
use crate::rbac::{Grant, PARAMETERS, RbacMarker};

const PREFIX: &str = "+kubebuilder:rbac:";

pub(super) static RULE: Rule = Rule {
    code: RuleCode::RbacInvalidMarker,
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
        let Some((text, sure)) = mended(it.marker) else {
            return Some((it.file, diagnostic));
        };
        Some((
            it.file,
            diagnostic.fix(
                "Mend the marker's arguments",
                sure,
                [Edit::replace(it.marker.span, text)],
            ),
        ))
    };
    markers.iter().filter(|it| it.is_read()).filter_map(finding).collect()
}

/// With the separators put right and the names respelt, if it can then be read; and whether that is sure.
fn mended(marker: &Marker) -> Option<(String, bool)> {
    let mut text = String::from(PREFIX);
    let (mut names, mut sure) = (Vec::new(), true);
    for piece in pieces(marker.text.strip_prefix(PREFIX)?) {
        let Some((written, value)) = piece.split_once('=') else {
            text.extend([";", piece]);
            continue;
        };
        let written = written.strip_prefix("api").unwrap_or(written);
        let (_, name) = *similar_names(written, PARAMETERS.iter().map(|it| it.name)).first()?;
        // The second of two arguments with one name would undo the first.
        if names.contains(&name) {
            return None;
        }
        // `names` is near `namespace`, and more likely means `resourceNames`.
        sure &= is_typo(written, name);
        text.extend([if names.is_empty() { "" } else { "," }, name, "=", value]);
        names.push(name);
    }
    let mut retried = *marker;
    retried.text = &text;
    Grant::read(&retried)?.ok()?;
    Some((text, sure))
}

/// Cuts at each comma and semicolon that is not between quotes or braces.
fn pieces(arguments: &str) -> Vec<&str> {
    let mut closer = None;
    let is_separator = |c| {
        closer = match (closer, c) {
            (None, '"' | '`') => Some(c),
            (None, '{') => Some('}'),
            _ => closer.filter(|&it| it != c),
        };
        closer.is_none() && matches!(c, ',' | ';')
    };
    arguments.split(is_separator).map(str::trim).collect()
}
