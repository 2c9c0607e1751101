//! Finds the lines of a template that a shift of the lines around them would leave behind.
//!
//! A block that these values switch off is not in the output, so no fix of the output moves it, and no trial shows the
//! harm.

use manifix_diagnostic::{FileId, FileSpan};
use manifix_helm::template::Source;
use rustc_hash::FxHashSet;

use super::super::candidate::Candidate;
use super::Scene;
use crate::project::chart::source_line::SourceLine;

/// Whether a line is not printed, but stands between those that `shifts` move together, or under the last of them.
pub(super) fn are_left_behind(scene: &Scene, shifts: &[Candidate]) -> bool {
    let mut places: Vec<FileSpan> = shifts.iter().map(|shift| shift.place).collect();
    places.retain(|place| scene.document.rendering.syntax(place.file).is_some());
    places.sort();
    let by_file = places.chunk_by(|one, next| one.file == next.file);
    let mut of_several_lines = by_file.filter(|places| places.len() > 1);
    of_several_lines.any(|places| is_any_in_file(scene, places))
}

/// `places` are sorted, and there is at least one.
fn is_any_in_file(scene: &Scene, places: &[FileSpan]) -> bool {
    let file = places[0].file;
    let text = scene.draft.text(file);
    let printed = printed_lines(scene, file);
    let last = SourceLine::at(text, places[places.len() - 1].start);
    let first = SourceLine::at(text, places[0].start);
    let is_under_shifted = |line: &SourceLine| !printed.contains(&line.start) && line.indent() > first.indent();

    let has_indentation = |line: &SourceLine| line.is_literal() || line.content().contains("indent ");
    let lines = first.below().filter(has_indentation);
    let mut affected = lines.take_while(|line| line.start <= last.start || is_under_shifted(line));
    affected.any(|line| !printed.contains(&line.start))
}

/// Where each line of `file` starts that has printed more than white space.
fn printed_lines(scene: &Scene, file: FileId) -> FxHashSet<usize> {
    let text = scene.draft.text(file);
    let prints = scene.prints.iter().filter(|print| print.place.file == file);
    let mut starts: FxHashSet<usize> = prints.map(|print| print.line.start).collect();
    for piece in scene.document.pieces_in(scene.document.whole()) {
        if let Source::Copied { span, .. } = piece.source()
            && span.file == file
        {
            let mut offset = span.start;
            for part in piece.text().split_inclusive('\n') {
                if !part.trim_ascii().is_empty() {
                    starts.insert(SourceLine::at(text, offset).start);
                }
                offset += part.len();
            }
        }
    }
    starts
}
