//! Finds the mistakes in the text of a kustomization.

use std::sync::Arc;

use manifix_diagnostic::{Diagnostic, Edit, FileId, Fix, Patch, RuleCode, Severity, Span};
use manifix_kustomize::Kustomization;
use manifix_yaml::{Document, Node, Style, split_documents};

use super::{reviewed, search};
use crate::Workspace;
use crate::project::overlay::schema::KUSTOMIZATION;

/// What `file` says once its mistakes are mended. Its patches are patches and its bases are bases even before that, and
/// a fix can be tried only if the host has read them.
pub(crate) fn kustomization_as_meant(workspace: &Workspace, file: FileId) -> Arc<Kustomization> {
    let text = &workspace.file(file).text;
    let as_written = workspace.cache.renderers.kustomize.kustomization(file, text);
    if as_written.faults.is_empty() {
        return as_written;
    }
    let mut patch = Patch::default();
    for fix in diagnose(text).iter().filter_map(|mistake| mistake.fixes.first()) {
        patch.add(&fix.edits);
    }
    let mended = Kustomization::read(file, &patch.apply(text).into());
    if mended.tree.is_some() {
        Arc::new(mended)
    } else {
        as_written
    }
}

pub(super) fn diagnose(text: &str) -> Vec<Diagnostic> {
    let checker = &KUSTOMIZATION.checker;
    // Kustomize reads the first document that is not blank.
    let is_blank = |span: Span| Document::parse(text, span).is_ok_and(|document| document.root().is_none());
    let Some(span) = split_documents(text).into_iter().find(|&span| !is_blank(span)) else {
        return Vec::new();
    };
    let document = span.of(text);
    let mut diagnostics = search(checker, document);
    for bare_path in bare_paths(document) {
        diagnostics.retain(|other| other.span != bare_path.span);
        diagnostics.push(bare_path);
    }
    reviewed(checker, text, span, diagnostics)
}

/// Kustomize 4 took a path by itself under `patches`.
fn bare_paths(document: &str) -> Vec<Diagnostic> {
    let parsed = Document::parse(document, Span::new(0, document.len()));
    let patches = parsed.as_ref().ok().and_then(|parsed| parsed.root()?.get("patches"));
    let is_path = |item: &Node| item.as_str().is_some_and(|text| !text.contains([':', '\n']));
    let mut diagnostics = Vec::new();
    for item in patches.into_iter().flat_map(Node::items).filter(is_path) {
        let message = "An item of `patches` is a map, so the name of a file needs `path:` before it.".to_owned();
        let mut diagnostic = Diagnostic::new(Severity::Error, RuleCode::WrongType, item.span(), message);
        let span = item.span();
        let edits = if patches.is_some_and(|list| list.style() == Style::Flow) {
            vec![Edit::insert(span.start, "{path: "), Edit::insert(span.end, "}")]
        } else {
            vec![Edit::insert(span.start, "path: ")]
        };
        diagnostic.fixes.push(Fix::new("Add `path:`".to_owned(), true, edits));
        diagnostics.push(diagnostic);
    }
    diagnostics
}
