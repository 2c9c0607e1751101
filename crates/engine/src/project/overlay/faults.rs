//! Turns the faults and the gaps of a build into diagnostics.

use std::path::Path;

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileId, FileSpan, Label, RuleCode, Severity};
use manifix_filetree::normalized;
use manifix_kustomize::{Certainty, Fault, FaultKind};

use super::{Overlay, suggestions, unfilled};

/// Those that do not merely follow from another fault, or from something that was left out.
pub(super) fn certain<'o>(overlay: &'o Overlay) -> impl Iterator<Item = &'o Fault> {
    let faults = overlay.build.faults.iter();
    faults.filter(|fault| fault.certainty == Certainty::Certain)
}

/// The diagnostic that a check gives for `fault`. `None` if the way in which the overlay is used does away with it.
pub(super) fn reported(overlay: &Overlay, fault: &Fault) -> Option<FileDiagnostic> {
    if fault.kind.depends_on_other_entries() && overlay.lacks_its_objects() {
        return None;
    }
    if matches!(*fault.kind, FaultKind::OutsideRoot { .. }) && overlay.workspace.lifts_load_restrictions() {
        return None;
    }
    let is_about_path = matches!(code_of(&fault.kind), RuleCode::MissingFile | RuleCode::OutsideRoot)
        || matches!(*fault.kind, FaultKind::Cycle { .. });
    if is_about_path && overlay.is_pasted() {
        return None;
    }
    if unfilled::explains(overlay, fault) {
        let message = "Not checked: this has to be filled in before Kustomize gets it.".to_owned();
        return Some(note(overlay, fault.place, message));
    }
    Some(diagnostic(overlay, fault))
}

pub(super) fn diagnostic(overlay: &Overlay, fault: &Fault) -> FileDiagnostic {
    // The host does not read such a file, but its path alone shows that Kustomize refuses it.
    if let FaultKind::MissingFile { path, written } = &*fault.kind
        && is_unread_outside_root(overlay, path, fault.place)
    {
        let written = written.clone();
        let message = FaultKind::OutsideRoot { written }.to_string();
        return Diagnostic::new(
            Severity::Error,
            RuleCode::OutsideRoot,
            overlay.first_line(fault.place),
            message,
        );
    }
    if let Some(message) = why_not_checked(overlay, &fault.kind) {
        return note(overlay, fault.place, message);
    }
    let span = overlay.first_line(fault.place);
    let mut diagnostic = Diagnostic::new(Severity::Error, code_of(&fault.kind), span, fault.kind.to_string());
    for (place, message) in related_places(&fault.kind) {
        if place != fault.place {
            diagnostic.labels.push(Label {
                span: overlay.first_line(place),
                message: message.to_owned(),
            });
        }
    }
    suggestions::add_for_fault(overlay, fault, &mut diagnostic);
    diagnostic
}

/// `place` is where a kustomization names the file at `path`.
fn is_unread_outside_root(overlay: &Overlay, path: &Path, place: FileSpan) -> bool {
    let workspace = overlay.workspace;
    let kustomization = normalized(&workspace.file(place.file).path);
    let is_outside = kustomization.parent().is_some_and(|root| !path.starts_with(root));
    let mut unread = workspace.unread_files_under(path);
    let is_unread_file = unread.any(|(file, _)| workspace.file(file).path == path);
    is_outside && is_unread_file && !workspace.lifts_load_restrictions()
}

pub(super) fn gaps(overlay: &Overlay) -> impl Iterator<Item = FileDiagnostic> {
    let gaps = overlay.build.gaps.iter();
    gaps.map(|gap| note(overlay, gap.place, gap.kind.to_string()))
}

fn note(overlay: &Overlay, place: FileSpan, message: String) -> FileDiagnostic {
    Diagnostic::new(Severity::Info, RuleCode::NotChecked, overlay.first_line(place), message)
}

/// For a fault that is manifix's own, and that the real Kustomize need not have.
fn why_not_checked(overlay: &Overlay, kind: &FaultKind) -> Option<String> {
    match kind {
        FaultKind::Limit(_) => Some(format!("{kind} The rest is not checked.")),
        FaultKind::Syntax(problem) if problem.is_limit() => Some(format!("{kind} The rest is not checked.")),
        FaultKind::MissingFile { path, written } | FaultKind::NoKustomization { path, written } => {
            let (_, reason) = overlay.workspace.unread_files_under(path).next()?;
            Some(format!("{} is not checked, because {reason}.", backticked(written)))
        }
        _ => None,
    }
}

fn code_of(kind: &FaultKind) -> RuleCode {
    use FaultKind::*;
    match kind {
        Syntax(_) => RuleCode::Syntax,
        UnknownField { .. } => RuleCode::UnknownField,
        WrongType { .. }
        | WrongShape { .. }
        | KeyNotString { .. }
        | KeyLosesQuotes { .. }
        | Unprintable { .. }
        | NotAnObject => RuleCode::WrongType,
        UnknownValue { .. } => RuleCode::InvalidEnum,
        MissingField { .. } | MissingKind | MissingName => RuleCode::MissingField,
        MissingFile { .. } | NoKustomization { .. } => RuleCode::MissingFile,
        OutsideRoot { .. } => RuleCode::OutsideRoot,
        ListedTwice { .. } | DuplicateObject { .. } | GeneratorClash { .. } => RuleCode::DuplicateObject,
        DuplicateKey { .. } | DuplicateDataKey { .. } => RuleCode::DuplicateKey,
        NotAPatch
        | PatchNotJson
        | EmptyPatch
        | JsonPatchWithoutTarget
        | SeveralPatchesWithTarget
        | PatchTargetNotFound { .. }
        | UnknownDirective { .. }
        | JsonPatch { .. } => RuleCode::InvalidPatch,
        _ => RuleCode::InvalidKustomization,
    }
}

/// Each with its label.
fn related_places(kind: &FaultKind) -> Vec<(FileSpan, &'static str)> {
    use FaultKind::*;
    match *kind {
        DuplicateObject { first, second, .. } => vec![(first, "the first"), (second, "the second")],
        ListedTwice { first, .. }
        | DuplicateKey { first, .. }
        | DuplicateDataKey { first, .. }
        | GeneratorClash { first, .. }
        | DuplicateVar { first, .. } => vec![(first, "the first")],
        _ => Vec::new(),
    }
}

/// The files that were most likely meant by the paths of patches that lead nowhere. They are no whole objects either.
pub(super) fn misnamed_patches(overlay: &Overlay) -> impl Iterator<Item = FileId> {
    certain(overlay).filter_map(|fault| match &*fault.kind {
        FaultKind::MissingFile { path, .. } if !overlay.workspace.layout().overlays_with_patch(path).is_empty() => {
            suggestions::nearest_file(overlay, path)
        }
        _ => None,
    })
}
