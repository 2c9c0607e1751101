//! Tells the diagnostics of a rendered document that say nothing which the chart's author could act on.

use manifix_diagnostic::{Diagnostic, RuleCode, Severity};
use manifix_helm::Problem;

use super::document::DocumentView;

pub(super) fn is_excused(document: DocumentView, found: &Diagnostic) -> bool {
    let pieces = || document.pieces_in(found.span);
    // The renderer has only a stand-in for what is random.
    if is_about_kubectl_apply(found.code) || pieces().any(|piece| piece.is_stand_in()) {
        return true;
    }
    if matches!(found.code, RuleCode::UnservedVersion | RuleCode::DeprecatedVersion) {
        let mut problems = document.rendering.faults.iter().map(|fault| &fault.problem);
        if problems.any(|problem| matches!(problem, Problem::KubeVersion { .. })) {
            return true;
        }
    }
    let is_from_archive = document.template.file.is_none();
    found.severity == Severity::Warning && is_from_archive && pieces().all(|piece| document.value_of(piece).is_none())
}

/// Helm keeps no copy of an object in an annotation, as `kubectl apply` does, so the limit on that does not bind it.
pub(super) fn is_about_kubectl_apply(code: RuleCode) -> bool {
    matches!(code, RuleCode::CrdTooLarge | RuleCode::TooLargeToApply)
}
