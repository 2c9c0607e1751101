use manifix_diagnostic::Diagnostic;
use manifix_go::marker::Place;
use manifix_go::{File, Program};

use super::prelude::*;
use crate::analysis::syntax::keyword;
use crate::rbac::RbacMarker;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::RbacMarkerIgnored,
    severity: Severity::Warning,
    explanation: "controller-gen skips this RBAC marker without a word, so the role lacks its rule. It reads only \
        those that stand free at the top level of a file: not in a doc comment, inside a declaration or \
        after code.",
    bad: r#"// Reconcile reads the Service.
// +kubebuilder:rbac:groups="",resources=services,verbs=get;list;watch
func (r *AppReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	service := &corev1.Service{}
	err := r.Get(ctx, req.NamespacedName, service)
	return ctrl.Result{}, client.IgnoreNotFound(err)
}
"#,
    good: r#"// +kubebuilder:rbac:groups="",resources=services,verbs=get;list;watch

// Reconcile reads the Service.
func (r *AppReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	service := &corev1.Service{}
	err := r.Get(ctx, req.NamespacedName, service)
	return ctrl.Result{}, client.IgnoreNotFound(err)
}
"#,
};

pub(super) fn check(code: &Code) -> Vec<Finding> {
    findings(code.program, &code.markers)
}

pub(crate) fn findings(program: &Program, markers: &[RbacMarker]) -> Vec<Finding> {
    let ignored: Vec<_> = markers.iter().filter(|it| !it.is_read()).collect();
    let runs = ignored.chunk_by(|a, b| (a.file, a.marker.next_token) == (b.file, b.marker.next_token));
    runs.filter_map(|run| Some((run[0].file, diagnostic(program.file(run[0].file)?, run))))
        .collect()
}

fn diagnostic(file: &File, run: &[&RbacMarker]) -> Diagnostic {
    let (first, last) = (run[0].marker, run[run.len() - 1].marker);
    let place = match first.place {
        Place::Function => "in the doc comment of a function",
        Place::Type => "in the doc comment of a type",
        Place::Declaration => "in the doc comment of a declaration",
        Place::LineEnd => "on a line with code",
        _ => "inside a declaration",
    };
    let message = format!(
        "controller-gen ignores RBAC markers {place}, so the role will lack this. They need a comment of their own at \
         the top level, with a blank line below it."
    );
    let comments = || run.iter().map(|it| it.marker.comment);
    let is_doc = matches!(first.place, Place::Function | Place::Type | Place::Declaration);
    let inside = if is_doc { first.next_token } else { first.span.start };
    let arrival = free_standing(file, inside, comments().map(|comment| comment.of(file.text())));
    let edits = arrival.map(|edit| {
        comments()
            .map(|comment| lines::remove(file.text(), comment))
            .chain([edit])
    });
    let diagnostic = RULE.diagnostic(first.span.cover(last.span), message);
    diagnostic.fix("Move to where controller-gen looks", true, edits.into_iter().flatten())
}

/// Puts markers where they count, above the declaration that holds `offset`.
pub(super) fn free_standing<'a>(file: &File, offset: usize, markers: impl Iterator<Item = &'a str>) -> Option<Edit> {
    let mut starts = file
        .declarations()
        .iter()
        .map(|declaration| file.token_span(keyword(declaration)).start);
    let start = starts
        .clone()
        .rfind(|&start| start <= offset)
        .or_else(|| starts.next())?;
    // A new block would come between a type and the block of markers above it.
    Some(
        match file
            .markers_before(start)
            .iter()
            .find(|marker| marker.place == Place::AboveType)
        {
            Some(above) => lines::insert_above(file.text(), above.span.start, markers),
            None => lines::insert_above(
                file.text(),
                file.doc_span(start).map_or(start, |doc| doc.start),
                markers.chain([""]),
            ),
        },
    )
}
