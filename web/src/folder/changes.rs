//! Changes to several files, which are reviewed, applied and undone as one.

use std::rc::Rc;

use manifix_protocol::folder::{FixedFile, FolderFix};

use super::FolderFile;
use crate::components::counted;

/// Changes that have not reached the files yet. A dialog shows them, so no file can change in the meantime.
#[derive(PartialEq, Eq)]
pub(super) struct Proposal {
    /// A sentence on what accepting it would mean.
    pub(super) summary: String,
    pub(super) files: Vec<FixedFile>,
}

impl Proposal {
    pub(super) fn of_fix_all(fix: FolderFix) -> Self {
        let fixes = fix.files.iter().map(|file| file.applied.len()).sum();
        let left = match fix.errors_left {
            0 => "no errors".to_owned(),
            errors => counted(errors, "error", "errors"),
        };
        let summary = format!(
            "{} in {}, which leaves {left} in the folder.",
            counted(fixes, "fix", "fixes"),
            counted(fix.files.len(), "file", "files")
        );
        Self {
            summary,
            files: fix.files,
        }
    }

    pub(super) fn apply(&self, files: &[Rc<FolderFile>]) -> AppliedChanges {
        for fixed in &self.files {
            let editor = files[fixed.index].editor();
            editor.rewrite(editor.revision(), &fixed.text);
        }
        AppliedChanges::of_files(files, self.files.iter().map(|fixed| fixed.index))
    }
}

pub(super) struct AppliedChanges {
    /// The index of each file that was changed, and the revision that this gave it.
    revisions: Vec<(usize, u32)>,
}

impl AppliedChanges {
    /// The last change of each file that has one of `indexes`.
    pub(super) fn of_files(files: &[Rc<FolderFile>], indexes: impl Iterator<Item = usize>) -> Self {
        let revisions = indexes.map(|index| (index, files[index].revision()));
        Self {
            revisions: revisions.collect(),
        }
    }

    pub(super) fn describe(&self) -> String {
        let files = counted(self.revisions.len(), "file", "files");
        format!("Changed {files} in this page. Download the result to keep it.")
    }

    /// Leaves alone the files that have been edited since, so that no typing is lost. Returns what to tell the user.
    pub(super) fn undo(self, files: &[Rc<FolderFile>]) -> String {
        let mut kept = 0;
        for &(index, revision) in &self.revisions {
            if files[index].revision() == revision {
                files[index].editor().undo();
            } else {
                kept += 1;
            }
        }
        let undone = counted(self.revisions.len() - kept, "file", "files");
        if kept == 0 {
            return format!("Undid the fixes in {undone}.");
        }
        let kept = counted(kept, "file", "files");
        format!("Undid the fixes in {undone}, but not in {kept} that you have edited since.")
    }
}
