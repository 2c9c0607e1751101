//! Changes to several files, which are reviewed, applied and undone as one.

use manifix_diagnostic::report::Fix;
use manifix_protocol::folder::{FixedFile, FolderFix};

use super::FolderFile;
use crate::components::counted;

/// Changes that have not reached the files yet. A dialog shows them, so no file can change in the meantime.
#[derive(PartialEq, Eq)]
pub(super) struct Proposal {
    pub(super) title: &'static str,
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
            title: "All sure fixes",
            summary,
            files: fix.files,
        }
    }

    /// `fix` is for a problem of the file at `own_index`, and edits others.
    pub(super) fn of_fix(files: &[FolderFile], own_index: usize, fix: &Fix) -> Self {
        let mut fixed_files = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let name_in_edits = (index != own_index).then_some(file.name.as_str());
            let mut part = fix.clone();
            part.edits.retain(|edit| edit.file.as_deref() == name_in_edits);
            if !part.edits.is_empty()
                && let Some(text) = file.editor().preview(file.revision(), &part)
            {
                let applied = vec![part.title];
                fixed_files.push(FixedFile { index, text, applied });
            }
        }
        let summary = match &fix.caution {
            _ if fix.sure => "This fix changes another file. It is safe to apply.".to_owned(),
            Some(caution) => format!("This fix changes another file. {caution} Only you know whether this was meant."),
            None => "This fix changes another file. Only you know whether this was meant.".to_owned(),
        };
        Self {
            title: "Preview",
            summary,
            files: fixed_files,
        }
    }

    pub(super) fn apply(&self, files: &[FolderFile]) -> AppliedChanges {
        let mut revisions = Vec::new();
        for fixed in &self.files {
            let editor = files[fixed.index].editor();
            editor.rewrite(editor.revision(), &fixed.text);
            revisions.push((fixed.index, editor.revision()));
        }
        AppliedChanges { revisions }
    }
}

pub(super) struct AppliedChanges {
    /// The index of each file that was changed, and the revision that this gave it.
    revisions: Vec<(usize, u32)>,
}

impl AppliedChanges {
    pub(super) fn describe(&self) -> String {
        let files = counted(self.revisions.len(), "file", "files");
        format!("Changed {files} in this page. Download the result to keep it.")
    }

    /// Leaves alone the files that have been edited since, so that no typing is lost. Returns what to tell the user.
    pub(super) fn undo(self, files: &[FolderFile]) -> String {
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
