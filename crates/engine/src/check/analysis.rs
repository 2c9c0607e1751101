//! Puts together what the documents of a file show.

use std::sync::{Arc, PoisonError};

use manifix_check::{Content, is_encrypted};
use manifix_diagnostic::{Diagnostic, FileId, FileSpan, SourceMap, Span};
use manifix_filetype::Language;
use manifix_gate::Objection;
use manifix_yaml::split_documents;

use super::FileReport;
use super::document::CheckedDocument;
use super::part::{Part, parts_of};
use super::references::Participant;
use crate::cluster::Cluster;
use crate::rules::too_large;
use crate::workspace::Entry;
use crate::{Role, Workspace};

/// What a YAML or Markdown file shows by itself.
pub(crate) struct Analysis {
    pub(crate) report: FileReport,
    pub(crate) protected: Protected,
    /// The documents whose objects are compared with those of the workspace.
    pub(super) participants: Vec<Participant>,
    /// Besides the text, this and the next are all that it depends on.
    cluster: Arc<Cluster>,
    content_by_layout: Option<Content>,
}

/// The parts of a file that "Fix all" leaves alone, even when it guesses.
#[derive(Clone)]
pub(crate) struct Protected {
    /// In the order of the text.
    spans: Vec<Span>,
    /// What the file is, which is why.
    pub(crate) content: Content,
}

impl Protected {
    pub(crate) fn nothing() -> Self {
        Self {
            spans: Vec::new(),
            content: Content::Manifest,
        }
    }

    pub(crate) fn contains(&self, span: Span) -> bool {
        let next = self.spans.partition_point(|part| part.start <= span.start);
        self.spans[..next].last().is_some_and(|part| part.contains(span))
    }
}

/// A document, and where it stands in its part.
pub(super) type PlacedDocument = (Span, Arc<CheckedDocument>);

impl Workspace {
    #[cfg(feature = "full")]
    pub(crate) fn analysis(&self, file: FileId) -> Arc<Analysis> {
        let entry = self.entry(file);
        entry.latest_analysis.get(self, || self.revalidated_analysis(entry))
    }

    #[cfg(not(feature = "full"))]
    pub(crate) fn analysis(&self, file: FileId) -> Arc<Analysis> {
        self.revalidated_analysis(self.entry(file))
    }

    /// The analysis that `entry` has, or a new one if its CRDs or its layout have changed.
    fn revalidated_analysis(&self, entry: &Entry) -> Arc<Analysis> {
        let file = entry.id;
        let content_by_layout = self.content_by_layout(file);
        let refusal = too_large(&entry.file.text);
        let is_skipped = entry.file.role.is_found() && content_by_layout.is_some();
        let is_read = refusal.is_none() && !is_skipped;
        let cluster = if is_read {
            self.cluster_for(entry)
        } else {
            self.built_in.clone()
        };

        let mut cached = entry.analysis.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(analysis) = &*cached
            && Arc::ptr_eq(&analysis.cluster, &cluster)
            && analysis.content_by_layout == content_by_layout
        {
            return analysis.clone();
        }
        let content = content_by_layout.unwrap_or(Content::Nothing);
        let protected = Protected {
            spans: Vec::new(),
            content,
        };
        let mut analysis = Analysis {
            report: FileReport::default(),
            protected,
            participants: Vec::new(),
            cluster,
            content_by_layout,
        };
        if let Some(refusal) = refusal {
            analysis.protected = Protected::nothing();
            analysis.report.diagnostics.push(refusal.in_file(file));
        } else if is_skipped {
            analysis.report.skipped = content_by_layout;
        } else {
            analysis.read(entry);
        }
        cached.insert(Arc::new(analysis)).clone()
    }
}

impl Analysis {
    fn read(&mut self, entry: &Entry) {
        let file = &entry.file;
        let is_markdown = file.language == Language::Markdown;
        let parts = parts_of(file);
        let mut diagnostics = Vec::new();
        for (part, documents) in parts.iter().zip(self.check_documents(entry, &parts)) {
            #[cfg(feature = "full")]
            let documents = if is_markdown {
                super::markdown::examples(part, documents, file.role)
            } else {
                documents
            };
            self.note_contents(part, &documents);
            if !is_markdown && file.role.is_input() && self.content_by_layout.is_none() {
                self.add_participants(entry.id, &documents);
            }
            let found = diagnostics_of(&documents);
            diagnostics.extend(found.into_iter().filter_map(|diagnostic| part.lower(diagnostic)));
        }

        let content = self.protected.content;
        if file.role.is_found() && content.is_skipped_in_folders() {
            self.participants.clear();
            self.report = FileReport {
                skipped: Some(content),
                ..FileReport::default()
            };
            return;
        }
        // A page of prose need not have a manifest.
        if content == Content::Nothing && !is_markdown {
            diagnostics.push(manifix_check::no_object());
        }
        self.withhold_harmful_fixes(&file.text, &mut diagnostics);
        self.report.diagnostics = diagnostics
            .into_iter()
            .map(|diagnostic| diagnostic.in_file(entry.id))
            .collect();
        super::sort(&mut self.report.diagnostics);
    }

    /// The documents of each part.
    fn check_documents(&self, entry: &Entry, parts: &[Part]) -> Vec<Vec<PlacedDocument>> {
        let spans_by_part: Vec<Vec<Span>> = parts.iter().map(|part| split_documents(&part.text)).collect();
        let mut texts = Vec::new();
        for (part, spans) in parts.iter().zip(&spans_by_part) {
            texts.extend(spans.iter().map(|span| span.of(&part.text)));
        }
        // Docs show templates, values and placeholders even when they are named.
        let role = if entry.file.language == Language::Markdown || entry.file.role.is_found() {
            Role::Found
        } else {
            entry.file.role
        };
        let mut results = entry.documents.check(&self.cluster, &texts, role).into_iter();
        spans_by_part
            .into_iter()
            .map(|spans| spans.into_iter().zip(results.by_ref()).collect())
            .collect()
    }

    fn note_contents(&mut self, part: &Part, documents: &[PlacedDocument]) {
        for (span, checked) in documents {
            self.report.objects += checked.objects;
            self.protected.content = self.protected.content.max(checked.content);
            if checked.content != Content::Manifest {
                self.protected.spans.extend(part.source_map.source(*span));
            }
        }
    }

    /// For the documents of a file that is all YAML, whose spans are thus those of the file.
    fn add_participants(&mut self, file: FileId, documents: &[PlacedDocument]) {
        for (span, checked) in documents {
            if matches!(checked.content, Content::Manifest | Content::Encrypted) && !checked.summary.is_empty() {
                self.participants.push(Participant {
                    document: checked.clone(),
                    source_map: SourceMap::of_copy(FileSpan::new(file, *span)),
                });
            }
        }
    }

    fn withhold_harmful_fixes(&mut self, text: &str, diagnostics: &mut [Diagnostic]) {
        // If one document shows the file to be a template, say, then none of its documents may be edited.
        if let Some(objection) = Objection::to_editing(self.protected.content) {
            manifix_gate::refuse_all(diagnostics, objection);
            self.protected.spans = vec![Span::new(0, text.len())];
        }
        let has_fixes = diagnostics.iter().any(|diagnostic| !diagnostic.fixes.is_empty());
        if has_fixes && is_encrypted(text) {
            for diagnostic in diagnostics {
                diagnostic.fixes.clear();
            }
        }
    }
}

/// What the documents of one part show by themselves, with spans of that part.
fn diagnostics_of(documents: &[PlacedDocument]) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut has_template = false;
    for (span, checked) in documents {
        // That a file is a template is said only once.
        let is_template = checked.content == Content::Template;
        let is_repeat = is_template && has_template;
        has_template |= is_template;
        if !is_repeat && !checked.diagnostics.is_empty() {
            let source_map = SourceMap::of_copy(*span);
            let found = checked.diagnostics.iter().cloned();
            diagnostics.extend(found.filter_map(|diagnostic| source_map.map_diagnostic(diagnostic)));
        }
    }
    diagnostics
}
