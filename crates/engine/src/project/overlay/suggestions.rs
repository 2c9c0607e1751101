//! Offers the name that may have been meant, where a path or a name leads to nothing. No such fix is sure.

use std::collections::BTreeSet;
use std::path::Path;

use manifix_check::spelling::{shortlist, similar_names};
use manifix_diagnostic::wording::{backticked, list};
use manifix_diagnostic::{Edit, FileDiagnostic, FileId, FileSpan, Fix, Place, SourceMap, Span};
use manifix_kustomize::{Fault, FaultKind, ObjectId, OperationFailure};
use manifix_yaml::{emit, outline};

use super::Overlay;

/// The most names that are offered. The nearest are kept.
const MAX_NAMES: usize = 3;

pub(super) fn add_for_fault(overlay: &Overlay, fault: &Fault, diagnostic: &mut FileDiagnostic) {
    let place = fault.place;
    match &*fault.kind {
        FaultKind::MissingFile { path, .. } => diagnostic.fixes = near_paths(overlay, place, path),
        FaultKind::ListedTwice { .. } => diagnostic.fixes.extend(removal_of_item(overlay, place)),
        FaultKind::PatchTargetNotFound { id, candidates } | FaultKind::NothingToMergeInto { id, candidates } => {
            match candidates.iter().find(|other| other.name == id.name) {
                Some(namesake) => diagnostic.message += &how_it_differs(id, namesake),
                None => offer_objects(overlay, diagnostic, &id.name, candidates),
            }
        }
        FaultKind::ReplicasNotFound { name, candidates } => offer_objects(overlay, diagnostic, name, candidates),
        FaultKind::JsonPatch {
            failure: OperationFailure::MissingKey { key, candidates, .. },
            ..
        } => diagnostic.fixes = near_segments(overlay, place, key, candidates.iter().map(String::as_str)),
        _ => {}
    }
}

/// Names the `candidates` in the message, and offers the likely ones in place of the name `written`.
pub(super) fn offer_objects(
    overlay: &Overlay,
    diagnostic: &mut FileDiagnostic,
    written: &str,
    candidates: &[ObjectId],
) {
    let names = BTreeSet::from_iter(candidates.iter().map(|id| &*id.name));
    offer_names(overlay, diagnostic, written, &Vec::from_iter(names));
}

/// As [`offer_objects`], for any names.
pub(super) fn offer_names(overlay: &Overlay, diagnostic: &mut FileDiagnostic, written: &str, names: &[&str]) {
    if names.is_empty() || names.contains(&written) {
        return;
    }
    diagnostic.message += &format!(" The build has {}.", list(names.iter().copied(), "and"));
    for meant in likely_names(written, names) {
        diagnostic
            .fixes
            .extend(renaming(overlay, diagnostic.span, written, meant));
    }
}

/// Those of `names` that are near `written`, or else the only one.
pub(super) fn likely_names<'n>(written: &str, names: &[&'n str]) -> Vec<&'n str> {
    match names {
        [only] => vec![only],
        _ => nearest(written, names.iter().copied()).collect(),
    }
}

fn nearest<'n>(written: &str, names: impl Iterator<Item = &'n str>) -> impl Iterator<Item = &'n str> {
    let similar = similar_names(written, names).into_iter();
    similar.map(|(_, name)| name).take(MAX_NAMES)
}

fn how_it_differs(wanted: &ObjectId, namesake: &ObjectId) -> String {
    if wanted.gvk.kind != namesake.gvk.kind {
        format!(" The build has the {namesake}.")
    } else if wanted.gvk != namesake.gvk {
        format!(
            " The one in the build is of {}.",
            backticked(&namesake.gvk.api_version())
        )
    } else if namesake.namespace.is_empty() {
        " The one in the build has no namespace at this point.".to_owned()
    } else {
        format!(
            " The one in the build is in the namespace {}.",
            backticked(&namesake.namespace)
        )
    }
}

/// Writes `meant` for the scalar at `place`, if that is `written`.
pub(super) fn renaming(overlay: &Overlay, place: FileSpan, written: &str, meant: &str) -> Option<Fix<FileSpan>> {
    let source = overlay.text_at(place);
    if source.trim_matches(['"', '\'']) != written {
        return None;
    }
    // The scalar may be in a patch that is itself between quotes, so the quotes stay what they are.
    let text = if source == written {
        emit::string(meant)
    } else {
        source.replacen(written, meant, 1)
    };
    unsure_fix(change_title(written, meant), place, text)
}

/// Offers each of `names` that is near `written`, which is one step of the path at `place`.
pub(super) fn near_segments<'n>(
    overlay: &Overlay,
    place: FileSpan,
    written: &str,
    names: impl Iterator<Item = &'n str>,
) -> Vec<Fix<FileSpan>> {
    let path = overlay.text_at(place);
    let is_boundary = |c: Option<char>| c.is_none_or(|c| "/=\"'".contains(c));
    let is_segment = |&start: &usize| {
        is_boundary(path[..start].chars().next_back()) && is_boundary(path[start + written.len()..].chars().next())
    };
    let Some(start) = path.rmatch_indices(written).map(|(start, _)| start).find(is_segment) else {
        return Vec::new();
    };
    let segment = place.with_span(Span::new(start, start + written.len()).shifted(place.start));
    let needs_no_escape = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    nearest(written, names.filter(needs_no_escape))
        .filter_map(|meant| unsure_fix(change_title(written, meant), segment, meant.to_owned()))
        .collect()
}

/// Corrects the first step of the path to `missing` that leads to nothing.
fn near_paths(overlay: &Overlay, place: FileSpan, missing: &Path) -> Vec<Fix<FileSpan>> {
    let tree = &overlay.workspace.tree;
    let exists = |folder: &Path| folder.as_os_str().is_empty() || tree.is_folder(folder);
    let Some(wrong) = missing.ancestors().find(|path| path.parent().is_some_and(exists)) else {
        return Vec::new();
    };
    let (Some(folder), Some(written)) = (wrong.parent(), wrong.file_name().and_then(|name| name.to_str())) else {
        return Vec::new();
    };
    let names = unused_names(overlay, folder, written);
    near_segments(overlay, place, written, names.iter().map(String::as_str))
}

/// The file beside `missing` that is nearest to it in name, and that the build does not have.
pub(super) fn nearest_file(overlay: &Overlay, missing: &Path) -> Option<FileId> {
    let (folder, written) = (missing.parent()?, missing.file_name()?.to_str()?);
    let file_of = |name: &str| overlay.workspace.tree.file(&folder.join(name));
    let mut names = unused_names(overlay, folder, written);
    names.retain(|name| file_of(name).is_some());
    let name = nearest(written, names.iter().map(String::as_str)).next()?;
    Some(file_of(name)?.id)
}

/// The files and folders in `folder` that are worth comparing with `written`. What the build has cannot be missing.
fn unused_names(overlay: &Overlay, folder: &Path, written: &str) -> Vec<String> {
    let tree = &overlay.workspace.tree;
    let mut by_folder = overlay.unused_names.borrow_mut();
    let sorted = by_folder.entry(folder.to_owned()).or_insert_with(|| {
        let mut names = BTreeSet::new();
        for (path, file) in tree.files_under(folder) {
            if !overlay.roles.contains_key(&file.id) {
                let first_step = path.strip_prefix(folder).ok().and_then(|rest| rest.iter().next());
                names.extend(first_step.and_then(|name| name.to_str()));
            }
        }
        names.into_iter().map(str::to_owned).collect()
    });
    shortlist(written, sorted, String::as_str)
        .into_iter()
        .cloned()
        .collect()
}

/// Removes the line of the scalar at `place`, if it is a list item with a line to itself.
fn removal_of_item(overlay: &Overlay, place: FileSpan) -> Option<Fix<FileSpan>> {
    let line = outline::lines(overlay.text(place.file)).find(|line| place.start < line.end)?;
    if line.content.strip_prefix('-')?.trim_start() != overlay.text_at(place) {
        return None;
    }
    let whole_line = place.with_span(Span::new(line.start, line.end));
    unsure_fix("Remove this entry".to_owned(), whole_line, String::new())
}

fn change_title(written: &str, meant: &str) -> String {
    format!("Change {} to {}", backticked(written), backticked(meant))
}

fn unsure_fix(title: String, place: FileSpan, text: String) -> Option<Fix<FileSpan>> {
    let whole_file = SourceMap::of_copy(place.with_span(Span::default()));
    whole_file.map_fix(Fix::new(title, false, vec![Edit::replace(place.span(), text)]))
}
