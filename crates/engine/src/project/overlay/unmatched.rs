//! Warns of the entries that match nothing, which Kustomize passes over in silence.

use manifix_check::spelling::is_within_distance;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileId, RuleCode, Severity};
use manifix_kustomize::{Certainty, Warning, WarningKind};
use rustc_hash::FxHashSet;

use super::{Overlay, suggestions};

/// A name in a Component that is further than this from every object's may be meant for another overlay.
const MAX_TYPO_DISTANCE: usize = 2;

pub(super) fn warnings(overlay: &Overlay) -> Vec<FileDiagnostic> {
    if overlay.lacks_its_objects() {
        return Vec::new();
    }
    let matched = FxHashSet::from_iter(&overlay.build.matched);
    let warnings = overlay.build.warnings.iter();
    warnings
        .filter(|warning| warning.certainty == Certainty::Certain && !matched.contains(&warning.place))
        .filter_map(|warning| diagnostic(overlay, warning))
        .collect()
}

fn diagnostic(overlay: &Overlay, warning: &Warning) -> Option<FileDiagnostic> {
    let mut place = warning.place;
    let mut written = None;
    let mut names: Vec<&str> = Vec::new();
    match &warning.kind {
        WarningKind::Image { name, candidates } => {
            written = Some(name.as_str());
            names.extend(candidates.iter().map(String::as_str));
        }
        WarningKind::PatchTarget { selector, candidates } | WarningKind::ReplacementTarget { selector, candidates } => {
            let is_name_known = |name: &str| candidates.iter().any(|id| *id.name == *name);
            if let Some(name) = selector.name.as_ref().filter(|name| !is_name_known(name)) {
                place = name.place();
                written = Some(&**name);
                names.extend(candidates.iter().map(|id| &*id.name));
            }
        }
    }
    names.sort_unstable();
    names.dedup();

    let is_typo = written.is_some_and(|written| {
        let mut names = names.iter();
        names.any(|name| is_within_distance(written, name, MAX_TYPO_DISTANCE))
    });
    if overlay.is_component(place.file) && !is_typo {
        return None;
    }
    let span = overlay.first_line(place);
    let mut diagnostic = Diagnostic::new(
        Severity::Warning,
        RuleCode::UnmatchedEntry,
        span,
        warning.kind.to_string(),
    );
    if let Some(written) = written {
        suggestions::offer_names(overlay, &mut diagnostic, written, &names);
    }
    if written.is_some_and(|written| is_renamed_later(overlay, place.file, written, &names)) {
        diagnostic.message += " This kustomization's prefix and suffix are added after its patches.";
    }
    // An entry may be left over from an object that is gone. Pointed at another, it would start to change that one.
    if !is_typo {
        diagnostic.fixes.clear();
    }
    Some(diagnostic)
}

/// Whether `written` is one of `names`, with the prefix and the suffix of the kustomization in `file`.
fn is_renamed_later(overlay: &Overlay, file: FileId, written: &str, names: &[&str]) -> bool {
    overlay.kustomization(file).is_some_and(|kustomization| {
        let prefix = kustomization.name_prefix.as_deref().unwrap_or_default();
        let suffix = kustomization.name_suffix.as_deref().unwrap_or_default();
        let bare_name = written.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix));
        bare_name.is_some_and(|name| names.contains(&name))
    })
}
