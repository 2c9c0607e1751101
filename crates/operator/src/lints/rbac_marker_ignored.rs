use manifix_go::Program;
use manifix_go::marker::Place;

use super::helpers::placement::insert_above_declaration;
use super::prelude::*;
use crate::markers::RbacMarker;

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

enum Fault {
    InFunctionDoc,
    InTypeDoc,
    InDeclarationDoc,
    AfterCode,
    InsideDeclaration,
}

impl Fault {
    fn message(&self) -> String {
        let place = match self {
            Self::InFunctionDoc => "in the doc comment of a function",
            Self::InTypeDoc => "in the doc comment of a type",
            Self::InDeclarationDoc => "in the doc comment of a declaration",
            Self::AfterCode => "on a line with code",
            Self::InsideDeclaration => "inside a declaration",
        };
        format!(
            "controller-gen ignores RBAC markers {place}, so the role will lack this. They need a comment of their \
             own at the top level, with a blank line below it."
        )
    }
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    check_markers(analysis.program, &analysis.markers)
}

pub(super) fn check_markers(program: &Program, markers: &[RbacMarker]) -> Vec<Finding> {
    let ignored: Vec<&RbacMarker> = markers.iter().filter(|marker| !marker.takes_effect()).collect();
    let are_neighbours = |above: &&RbacMarker, below: &&RbacMarker| {
        above.file == below.file && above.syntax.next_token == below.syntax.next_token
    };
    let mut findings = Vec::new();
    for neighbours in ignored.chunk_by(are_neighbours) {
        if let Some(file) = program.file(neighbours[0].file) {
            findings.push(report(file, neighbours));
        }
    }
    findings
}

/// Makes one finding for ignored markers that have no code between them.
fn report(file: &File, markers: &[&RbacMarker]) -> Finding {
    let first = markers[0].syntax;
    let last = markers[markers.len() - 1].syntax;
    let fault = match first.place {
        Place::Function => Fault::InFunctionDoc,
        Place::Type => Fault::InTypeDoc,
        Place::Declaration => Fault::InDeclarationDoc,
        Place::LineEnd => Fault::AfterCode,
        _ => Fault::InsideDeclaration,
    };
    let span = first.span.cover(last.span);
    let mut finding = Finding::new(markers[0].file, RULE.diagnostic(span, fault.message()));

    let offset_in_declaration = match fault {
        Fault::InFunctionDoc | Fault::InTypeDoc | Fault::InDeclarationDoc => first.next_token,
        Fault::AfterCode | Fault::InsideDeclaration => first.span.start,
    };
    if let Some(edits) = move_above_declaration(file, markers, offset_in_declaration) {
        finding.add_fix("Move to where controller-gen looks", Applicability::Sure, edits);
    }
    finding
}

fn move_above_declaration(file: &File, markers: &[&RbacMarker], offset: usize) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    let mut comments = Vec::new();
    for marker in markers {
        edits.push(lines::remove(file.text(), marker.syntax.comment));
        comments.push(marker.syntax.comment.of(file.text()));
    }
    edits.push(insert_above_declaration(file, offset, &comments)?);
    Some(edits)
}
