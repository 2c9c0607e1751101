//! Loads files by Kustomize's rules, and records what was asked for, so that the cache can tell when it changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use manifix_diagnostic::{FileId, FileSpan, Place, Span};
use manifix_filetree::{FileContent, TreeFile, normalized};

use super::log::{Dependency, is_cycle};
use super::{Builder, Scope};
use crate::limits::{Limit, MAX_NESTING};
use crate::parse::{Dialect, Parsed, parse};
use crate::{FILE_NAMES, FaultKind, FileRole, GapKind, MappedText, Node, Text, UsedFile, is_remote};

/// YAML from a file or from a string in one.
pub(super) struct Source {
    pub(super) text: MappedText,
    /// `None` if it is inline.
    pub(super) file: Option<(FileId, PathBuf)>,
}

impl<'a> Builder<'a> {
    pub(super) fn file(&mut self, path: &Path) -> Option<&'a TreeFile> {
        let file = self.files.file(path);
        self.log
            .dependencies
            .push(Dependency::File(path.to_owned(), file.cloned()));
        if let Some(TreeFile {
            id,
            content: FileContent::Text(text),
        }) = file
        {
            self.texts.insert(*id, Arc::clone(text));
        }
        file
    }

    pub(super) fn is_folder(&mut self, path: &Path) -> bool {
        let is_folder = self.files.is_folder(path);
        self.log
            .dependencies
            .push(Dependency::IsFolder(path.to_owned(), is_folder));
        is_folder
    }

    pub(super) fn note_file(&mut self, id: FileId, path: &Path, role: FileRole) {
        let path = path.to_owned();
        self.log.files.push(UsedFile { path, id, role });
    }

    /// As the root of a build.
    pub(super) fn find_kustomization(&mut self, folder: &Path) -> Option<Scope> {
        let (file_name, file) = FILE_NAMES
            .into_iter()
            .find_map(|name| Some((name, self.file(&folder.join(name))?)))?;
        let text = match &file.content {
            FileContent::Text(text) => Arc::clone(text),
            FileContent::Binary(_) => "".into(),
        };
        Some(Scope {
            folder: folder.to_owned(),
            file: file.id,
            file_name,
            kustomization: self.cache.kustomization(file.id, &text),
            route: PathBuf::new(),
            outer_namespace: None,
        })
    }

    /// Records the kustomization's own file, and reports what is wrong with it.
    pub(super) fn note_kustomization(&mut self, scope: &Scope) {
        self.log.dependencies.push(Dependency::Entered(scope.folder.clone()));
        self.note_file(scope.file, &scope.folder.join(scope.file_name), FileRole::Kustomization);
        for name in FILE_NAMES {
            if let Some(other) = self.file(&scope.folder.join(name)).filter(|_| name != scope.file_name) {
                self.report(FaultKind::SeveralKustomizations.at(FileSpan::new(other.id, Span::empty_at(0))));
            }
        }
        self.report_all(scope.kustomization.faults.iter().cloned());
    }

    /// The kustomization in the folder that `entry` names, or `None` after reporting why there is none.
    pub(super) fn enter(&mut self, outer: &Scope, entry: &Text) -> Option<Scope> {
        let folder = normalized(&outer.folder.join(&**entry));
        let written = entry.to_string();
        let fault = if is_remote(entry) {
            self.log.note_gap(GapKind::Remote { url: written }, entry.place());
            return None;
        } else if self.stack.len() >= MAX_NESTING {
            FaultKind::Limit(Limit::Nesting)
        } else if is_cycle(&folder, &self.stack) {
            FaultKind::Cycle { written }
        } else if let Some(scope) = self.find_kustomization(&folder).filter(|_| !entry.starts_with('/')) {
            return Some(Scope {
                route: normalized(&outer.route.join(&**entry)),
                outer_namespace: outer.namespace().cloned(),
                ..scope
            });
        } else if self.file(&folder).is_some() {
            FaultKind::ExpectedFolder { written }
        } else if self.is_folder(&folder) && !entry.starts_with('/') {
            FaultKind::NoKustomization { path: folder, written }
        } else {
            FaultKind::MissingFile { path: folder, written }
        };
        self.report(fault.at(entry.place()));
        None
    }

    /// The file at `written`, which is named at `place`, or `None` after reporting why it cannot be had.
    ///
    /// A file outside the kustomization's folder is a fault, and is still given, as it is under the widely used
    /// `--load-restrictor LoadRestrictionsNone`.
    pub(super) fn load(&mut self, scope: &Scope, written: &str, place: FileSpan) -> Option<(&'a TreeFile, PathBuf)> {
        let path = normalized(&scope.folder.join(written));
        let written = written.to_owned();
        if let Some(file) = self.file(&path) {
            if !is_cycle(&scope.folder, std::slice::from_ref(&path)) {
                self.report(FaultKind::OutsideRoot { written }.at(place));
            }
            return Some((file, path));
        }
        if written.starts_with("http://") || written.starts_with("https://") {
            self.log.note_gap(GapKind::Remote { url: written }, place);
        } else if self.is_folder(&path) {
            self.report(FaultKind::ExpectedFile { written }.at(place));
        } else {
            self.report(FaultKind::MissingFile { path, written }.at(place));
        }
        None
    }

    /// The caller records its role, which for a patch depends on its content.
    pub(super) fn load_source(&mut self, scope: &Scope, entry: &Text) -> Option<Source> {
        let (file, path) = self.load(scope, entry, entry.place())?;
        let FileContent::Text(text) = &file.content else {
            self.report(
                FaultKind::NotText {
                    written: entry.to_string(),
                }
                .at(entry.place()),
            );
            return None;
        };
        Some(Source {
            text: MappedText::of_file(file.id, text),
            file: Some((file.id, path)),
        })
    }

    pub(super) fn note_source(&mut self, source: &Source, role: FileRole) {
        if let Some((id, path)) = &source.file {
            self.note_file(*id, path, role);
        }
    }

    pub(super) fn inline_source(&self, yaml: &Text) -> Source {
        let place = yaml.place();
        let written = self
            .texts
            .get(&place.file)
            .and_then(|text| text.get(place.span().range()));
        Source {
            text: MappedText::of_scalar(yaml, written.unwrap_or_default(), place),
            file: None,
        }
    }

    pub(super) fn parse(&self, source: &Source, dialect: Dialect) -> Arc<Parsed> {
        match source.file {
            Some((id, _)) => self.cache.parsed(id, &source.text.text, dialect),
            None => Arc::new(parse(&source.text, dialect)),
        }
    }

    /// The document of a file that configures the build. A blank one is null.
    pub(super) fn load_settings(&mut self, scope: &Scope, entry: &Text) -> Option<Node> {
        let source = self.load_source(scope, entry)?;
        self.note_source(&source, FileRole::Configuration);
        let parsed = self.parse(&source, Dialect::Settings);
        self.report_all(parsed.faults.iter().cloned());
        let document = parsed.documents.first().cloned();
        parsed
            .faults
            .is_empty()
            .then(|| document.unwrap_or_else(|| Node::null(entry.place())))
    }
}
