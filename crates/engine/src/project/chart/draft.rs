//! The files of a chart with some edits made, and the way back to the files as the user has them.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use manifix_diagnostic::{Edit, FileDiagnostic, FileId, FileSpan, Files, Patch, Place, SourceMap, Span};
use manifix_filetree::{FileContent, FileTree};
use manifix_helm::template::syntax::Template;
use rustc_hash::FxHashMap;

use super::run::Chart;
use super::template_text::TemplateText;
use crate::Workspace;

#[derive(Clone)]
pub(super) struct Draft<'w> {
    workspace: &'w Workspace,
    /// Only what the chart reads, so that a copy is cheap in a large workspace.
    pub(super) tree: FileTree,
    /// For each edited file, in the order in which they were made.
    revisions: FxHashMap<FileId, Vec<Revision>>,
    /// Each values file read as a template, for the actions in it that `tpl` runs.
    values_syntax: OnceCell<Vec<(FileId, Arc<Template>)>>,
    /// Kept because one template may print hundreds of faulty documents.
    template_texts: RefCell<FxHashMap<FileId, Arc<TemplateText>>>,
}

#[derive(Clone)]
struct Revision {
    text: Arc<str>,
    /// Leads to the text before.
    source_map: SourceMap,
}

impl<'w> Draft<'w> {
    pub(super) fn new(chart: &Chart<'w>) -> Self {
        let workspace = chart.workspace;
        let own = workspace.tree.files_under(&chart.project.folder);
        let given = workspace.chart_options().values.iter().map(PathBuf::as_path);
        Self::of_paths(workspace, own.map(|(path, _)| path).chain(given))
    }

    /// With only the files at `paths`.
    pub(super) fn of_paths<'p>(workspace: &'w Workspace, paths: impl Iterator<Item = &'p Path>) -> Self {
        let mut tree = FileTree::default();
        for path in paths {
            if let Some(file) = workspace.tree.file(path) {
                tree.insert(path, file.id, file.content.clone());
            }
        }
        Self {
            workspace,
            tree,
            revisions: FxHashMap::default(),
            values_syntax: OnceCell::new(),
            template_texts: RefCell::default(),
        }
    }

    pub(super) fn edited_files(&self) -> impl Iterator<Item = FileId> {
        self.revisions.keys().copied()
    }

    /// Makes the edits of `other` too. The two must have edited different files.
    pub(super) fn adopt(&mut self, other: Draft) {
        for (file, revisions) in other.revisions {
            for revision in revisions {
                self.add_revision(file, revision);
            }
        }
    }

    fn add_revision(&mut self, file: FileId, revision: Revision) {
        let path = &self.workspace.file(file).path;
        self.tree.insert(path, file, FileContent::Text(revision.text.clone()));
        self.revisions.entry(file).or_default().push(revision);
        self.values_syntax.take();
        self.template_texts.get_mut().remove(&file);
    }

    pub(super) fn text(&self, file: FileId) -> &str {
        let latest = self.revisions_of(file).next();
        latest.map_or_else(|| self.workspace.text(file), |revision| &revision.text)
    }

    pub(super) fn template_text(&self, file: FileId) -> Arc<TemplateText> {
        let read = || Arc::new(TemplateText::new(self.text(file)));
        self.template_texts
            .borrow_mut()
            .entry(file)
            .or_insert_with(read)
            .clone()
    }

    /// The actions of a values file.
    pub(super) fn values_syntax(&self, file: FileId) -> Option<&Arc<Template>> {
        let all = self.values_syntax.get_or_init(|| {
            let given = &self.workspace.chart_options().values;
            let files = self.tree.files_under("".as_ref());
            let values = files.filter(|(path, _)| {
                path.to_string_lossy().ends_with("values.yaml") || given.iter().any(|given| given == path)
            });
            let cache = &self.workspace.cache.renderers.helm;
            values.map(|(_, file)| (file.id, cache.syntax(file))).collect()
        });
        all.iter().find(|(id, _)| *id == file).map(|(_, syntax)| syntax)
    }

    /// Empty in a file that is not text.
    pub(super) fn text_at(&self, place: FileSpan) -> &str {
        self.text(place.file).get(place.span().range()).unwrap_or_default()
    }

    /// A copy with `edits` made, which are sorted. `None` if they overlap, or one is not within a text.
    pub(super) fn with(&self, edits: &[Edit<FileSpan>]) -> Option<Self> {
        let mut edited = self.clone();
        for edits in edits.chunk_by(|a, b| a.span.file == b.span.file) {
            let file = edits[0].span.file;
            let before = self.text(file);
            let mut patch = Patch::default();
            for edit in edits {
                let is_in_text = !before.is_empty() && before.get(edit.span.span().range()).is_some();
                if !is_in_text || !patch.add(&[Edit::replace(edit.span.span(), &edit.text)]) {
                    return None;
                }
            }
            let revision = Revision {
                text: patch.apply(before).into(),
                source_map: patch.source_map(),
            };
            edited.add_revision(file, revision);
        }
        Some(edited)
    }

    /// Moves `diagnostic` to the user's files. A fix that builds on an earlier edit is left for the next check.
    pub(super) fn to_original(&self, mut diagnostic: FileDiagnostic) -> FileDiagnostic {
        diagnostic.span = self.original_place(diagnostic.span);
        for label in &mut diagnostic.labels {
            label.span = self.original_place(label.span);
        }
        let fixes = std::mem::take(&mut diagnostic.fixes).into_iter();
        let moved = fixes.map_while(|mut fix| {
            fix.edits = self.original_edits(&fix.edits)?;
            Some(fix)
        });
        diagnostic.fixes = moved.collect();
        diagnostic
    }

    /// `None` if one of them touches what an earlier edit wrote.
    pub(super) fn original_edits(&self, edits: &[Edit<FileSpan>]) -> Option<Vec<Edit<FileSpan>>> {
        let mut moved = edits.to_vec();
        for edit in &mut moved {
            let mut span = edit.span.span();
            for revision in self.revisions_of(edit.span.file) {
                span = revision.source_map.source(span).filter(|it| it.len() == span.len())?;
            }
            edit.span = edit.span.with_span(span);
        }
        Some(moved)
    }

    fn original_place(&self, place: FileSpan) -> FileSpan {
        let mut span = place.span();
        for Revision { source_map, .. } in self.revisions_of(place.file) {
            let around = || {
                let start = source_map.nearest_source(span.start);
                Span::cover(start, source_map.nearest_source(span.end))
            };
            span = source_map.source(span).unwrap_or_else(around);
        }
        place.with_span(span)
    }

    /// The latest first.
    fn revisions_of(&self, file: FileId) -> impl Iterator<Item = &Revision> {
        self.revisions.get(&file).into_iter().flatten().rev()
    }
}
