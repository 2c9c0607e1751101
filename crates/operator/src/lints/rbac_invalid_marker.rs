use manifix_go::SyntaxError;
use manifix_go::marker::Marker;

use super::helpers::spelling::{is_typo, most_similar};
use super::prelude::*;
use crate::markers::{Grant, PARAMETERS, RbacMarker};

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

const PREFIX: &str = "+kubebuilder:rbac:";

enum Fault<'a> {
    BadArguments(&'a SyntaxError),
}

impl Fault<'_> {
    fn message(&self) -> String {
        match self {
            // The parser of markers, which the CRD generator shares, words its own errors.
            Self::BadArguments(error) => error.message.clone(),
        }
    }
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    check_markers(&analysis.markers)
}

pub(super) fn check_markers(markers: &[RbacMarker]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for marker in markers.iter().filter(|marker| marker.takes_effect()) {
        let Err(error) = &marker.grant else { continue };
        let message = Fault::BadArguments(error).message();
        let mut finding = Finding::new(marker.file, RULE.diagnostic(error.span, message));
        if let Some(rewrite) = rewrite(marker.syntax) {
            let edit = Edit::replace(marker.syntax.span, rewrite.text);
            finding.add_fix("Mend the marker's arguments", rewrite.applicability, vec![edit]);
        }
        findings.push(finding);
    }
    findings
}

struct Rewrite {
    text: String,
    applicability: Applicability,
}

/// Corrects the marker's separators and the names of its arguments. `None` if it still would not parse.
fn rewrite(marker: &Marker) -> Option<Rewrite> {
    let mut text = String::from(PREFIX);
    let mut applicability = Applicability::Sure;
    let mut names = Vec::new();
    for piece in split_at_separators(marker.text.strip_prefix(PREFIX)?) {
        let Some((written_name, value)) = piece.split_once('=') else {
            // It is a further item of the argument before it.
            text.extend([";", piece]);
            continue;
        };
        // A role says `apiGroups` where a marker says `groups`.
        let written_name = written_name.strip_prefix("api").unwrap_or(written_name);
        let name = most_similar(written_name, PARAMETERS.iter().map(|parameter| parameter.name))?;
        // The second of two arguments with one name would overwrite the first.
        if names.contains(&name) {
            return None;
        }
        // For example, `names` is similar to `namespace`, but more likely means `resourceNames`.
        if !is_typo(written_name, name) {
            applicability = Applicability::Maybe;
        }
        if !names.is_empty() {
            text.push(',');
        }
        text.extend([name, "=", value]);
        names.push(name);
    }

    let mut rewritten = *marker;
    rewritten.text = &text;
    let is_valid = rewritten.is("kubebuilder:rbac") && Grant::parse(&rewritten).is_ok();
    is_valid.then_some(Rewrite { text, applicability })
}

/// Splits at each comma and semicolon that is not between quotes or braces, and trims the pieces.
fn split_at_separators(arguments: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut piece_start = 0;
    let mut awaited_closer = None;
    for (index, c) in arguments.char_indices() {
        match (awaited_closer, c) {
            (None, '"' | '`') => awaited_closer = Some(c),
            (None, '{') => awaited_closer = Some('}'),
            (None, ',' | ';') => {
                pieces.push(arguments[piece_start..index].trim());
                piece_start = index + 1;
            }
            (Some(closer), _) if c == closer => awaited_closer = None,
            _ => {}
        }
    }
    pieces.push(arguments[piece_start..].trim());
    pieces
}
