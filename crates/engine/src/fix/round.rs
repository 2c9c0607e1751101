//! One round of "Fix all": the fixes that can be applied together.

use manifix_diagnostic::{Edit, FileDiagnostic, FileId, FileSpan, Files, Fix, Patch, Place, SourceMap};

use super::{Applied, Checked, FixOptions};
use crate::Workspace;

/// What a round does to each of the files that are mended together, in their order.
pub(super) struct Round(Vec<Change>);

#[derive(Default)]
struct Change {
    patch: Patch,
    /// The fixes of this file's faults, with offsets in the text that the round started from.
    applied: Vec<Applied>,
}

impl Round {
    /// `None` if there is nothing to apply.
    pub(super) fn plan(files: &[FileId], checked: &[Checked], options: FixOptions) -> Option<Self> {
        let mut round = Self(files.iter().map(|_| Change::default()).collect());
        for (index, checked) in checked.iter().enumerate() {
            for (diagnostic, fix) in next_fixes(checked, options) {
                if round.add(files, fix) {
                    let applied = Applied {
                        title: fix.title.clone(),
                        offset: diagnostic.span.start,
                    };
                    round.0[index].applied.push(applied);
                }
            }
        }
        let has_fixes = round.0.iter().any(|change| !change.applied.is_empty());
        has_fixes.then_some(round)
    }

    /// Takes all edits of `fix`, or none if one collides with an earlier fix or is not in one of `files`.
    fn add(&mut self, files: &[FileId], fix: &Fix<FileSpan>) -> bool {
        let mut edits_by_file = Vec::new();
        for edits in fix.edits.chunk_by(|a, b| a.span.file == b.span.file) {
            let Some(index) = files.iter().position(|&file| file == edits[0].span.file) else {
                return false;
            };
            let edits: Vec<Edit> = edits
                .iter()
                .map(|edit| Edit::replace(edit.span.span(), &edit.text))
                .collect();
            if !self.0[index].patch.accepts(&edits) {
                return false;
            }
            edits_by_file.push((index, edits));
        }
        for (index, edits) in edits_by_file {
            self.0[index].patch.add(&edits);
        }
        true
    }

    pub(super) fn apply(&self, workspace: &mut Workspace, files: &[FileId]) {
        for (&file, change) in files.iter().zip(&self.0) {
            let text = change.patch.apply(workspace.text(file));
            workspace.change(file, text);
        }
    }
}

/// The faults of a file whose best fix is to be applied next, each with that fix.
///
/// Sure fixes go first, because they may make a guess needless or better informed.
pub(super) fn next_fixes(checked: &Checked, options: FixOptions) -> Vec<(&FileDiagnostic, &Fix<FileSpan>)> {
    let mut sure = Vec::new();
    let mut guesses = Vec::new();
    for diagnostic in &checked.diagnostics {
        if !options.covers(diagnostic) || checked.protected.contains(diagnostic.span.span()) {
            continue;
        }
        match diagnostic.fixes.first() {
            Some(fix) if fix.sure => sure.push((diagnostic, fix)),
            Some(fix) if options.guess => guesses.push((diagnostic, fix)),
            _ => {}
        }
    }
    if sure.is_empty() { guesses } else { sure }
}

/// The fixes of all `rounds` in the file at `index`, each placed in the text that the first round started from.
pub(super) fn applied_in(rounds: &[Round], index: usize) -> Vec<Applied> {
    let mut all = Vec::new();
    let mut earlier_maps: Vec<SourceMap> = Vec::new();
    for round in rounds {
        let change = &round.0[index];
        for applied in &change.applied {
            let mut offset = applied.offset;
            for source_map in earlier_maps.iter().rev() {
                offset = source_map.nearest_source(offset).start;
            }
            all.push(Applied {
                title: applied.title.clone(),
                offset,
            });
        }
        earlier_maps.push(change.patch.source_map());
    }
    all
}
