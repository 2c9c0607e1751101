//! Finds the duplicate and the unread keys of values files, and keeps them while an edit leaves them as they are.

use std::sync::Arc;

use manifix_diagnostic::{Diagnostic, FileId};
use manifix_helm::{Rendering, ValuesFile};
use manifix_yaml::{Document, split_documents};

use super::super::run::{Chart, Run};
use super::super::usage::Usage;
use super::unread::Typo;
use super::{duplicates, unread};

#[derive(Clone, Default)]
pub(in super::super) struct KeptFindings {
    /// With the renderings that it holds for.
    usage: Option<(Arc<Usage>, Vec<Arc<Rendering>>)>,
    files: Vec<Arc<FileFindings>>,
}

/// What one values file shows, before any fix is tried.
pub(super) struct FileFindings {
    pub(super) suspects: Vec<Suspect>,
    file: FileId,
    is_users: bool,
    text: Arc<str>,
    /// What its keys were compared with.
    usage: Option<Arc<Usage>>,
}

pub(super) struct Suspect {
    pub(super) diagnostic: Diagnostic,
    pub(super) typo: Option<Typo>,
}

impl KeptFindings {
    /// `None` if the chart may read keys that cannot be told.
    pub(super) fn usage(&mut self, runs: &[Run]) -> Option<Arc<Usage>> {
        let renderings: Vec<&Rendering> = runs.iter().map(|run| &*run.rendering).collect();
        let mut sources = renderings.iter().flat_map(|rendering| &rendering.sources);
        // What is kept stays, since it will be of use again once the action that is being typed is whole.
        if sources.any(|source| !source.syntax.errors.is_empty()) {
            return None;
        }
        let kept = self.usage.take().filter(|(_, earlier)| {
            let earlier: Vec<&Rendering> = earlier.iter().map(Arc::as_ref).collect();
            Usage::is_same(&earlier, &renderings)
        });
        let usage = kept.map_or_else(|| Arc::new(Usage::of(&renderings)), |(usage, _)| usage);
        self.usage = Some((usage.clone(), runs.iter().map(|run| run.rendering.clone()).collect()));
        usage.is_complete.then_some(usage)
    }

    /// Without `usage`, it looks only for duplicate keys.
    pub(super) fn of_file(&mut self, chart: &Chart, file: &ValuesFile, usage: Option<Arc<Usage>>) -> Arc<FileFindings> {
        let text = &chart.workspace.file(file.file).text;
        let still_holds = |kept: &&Arc<FileFindings>| {
            let has_same_usage = kept.usage.as_ref().map(Arc::as_ptr) == usage.as_ref().map(Arc::as_ptr);
            kept.file == file.file && kept.is_users == file.is_users && Arc::ptr_eq(&kept.text, text) && has_same_usage
        };
        if let Some(kept) = self.files.iter().find(still_holds) {
            return kept.clone();
        }
        let findings = Arc::new(FileFindings {
            suspects: suspects(text, usage.as_deref(), file.is_users),
            file: file.file,
            is_users: file.is_users,
            text: text.clone(),
            usage,
        });
        self.files.retain(|kept| kept.file != file.file);
        self.files.push(findings.clone());
        findings
    }
}

fn suspects(text: &str, usage: Option<&Usage>, is_users: bool) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for span in split_documents(text) {
        let Ok(document) = Document::parse(text, span) else {
            continue;
        };
        for diagnostic in duplicates::check(&document) {
            suspects.push(Suspect { diagnostic, typo: None });
        }
        if let Some(usage) = usage {
            suspects.extend(unread::check(&document, &usage.keys, is_users));
        }
    }
    suspects
}
