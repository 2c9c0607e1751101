//! The whole pipeline for one document: parse, check, classify, repair, gate.

use std::sync::{Arc, Mutex, PoisonError};

use manifix_check::{Checker, Content, Finding, Summary, list};
use manifix_diagnostic::{Diagnostic, RuleCode, Severity, Span};
use manifix_yaml::{Document, Node};

use super::{ObjectCounts, second_look, substitution};
use crate::Role;
use crate::cluster::Cluster;
use crate::memo::Memo;

/// What one document shows by itself. Its spans count from its own start, so it still holds when the document moves.
pub(crate) struct CheckedDocument {
    pub(crate) content: Content,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) summary: Summary,
    pub(crate) objects: ObjectCounts,
}

/// The results for the documents of one file, so that a keystroke costs only the document that it is in.
#[derive(Default)]
pub(crate) struct DocumentCache(Mutex<Option<(Arc<Cluster>, Memo<CheckedDocument>)>>);

impl DocumentCache {
    pub(super) fn check(&self, cluster: &Arc<Cluster>, documents: &[&str], role: Role) -> Vec<Arc<CheckedDocument>> {
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Results hold only for the cluster that they were judged by.
        cached.take_if(|(judged_by, _)| !Arc::ptr_eq(judged_by, cluster));
        let (_, memo) = cached.get_or_insert_with(|| (cluster.clone(), Memo::default()));
        memo.get_all(documents.iter().copied(), |document| {
            check_document(&cluster.checker, document, role)
        })
    }
}

/// Whether the findings of a document are worth the search for their causes, which takes far longer than the check.
type NeedsRepair = fn(&str, &[Finding]) -> bool;

pub(crate) fn check_document(checker: &Checker, document: &str, role: Role) -> CheckedDocument {
    check_document_with(checker, document, role, |_, _| true)
}

pub(crate) fn check_document_with(
    checker: &Checker,
    document: &str,
    role: Role,
    needs_repair: NeedsRepair,
) -> CheckedDocument {
    if role != Role::Found {
        return check_as_written(checker, document, role, needs_repair);
    }
    let mut checked = match substitution::without_braces(document) {
        Some(copy) => {
            let mut checked = check_as_written(checker, &copy, role, needs_repair);
            substitution::drop_fixes_that_copy_placeholders(&mut checked.diagnostics);
            checked
        }
        None => check_as_written(checker, document, role, needs_repair),
    };
    let mut errors = checked.diagnostics.iter().filter(|found| found.is_error());
    if errors.any(|error| substitution::is_about_action(document, error)) {
        return CheckedDocument::empty(Content::Template);
    }
    for diagnostic in &mut checked.diagnostics {
        if diagnostic.code == RuleCode::Placeholder {
            manifix_check::excuse_placeholder(document, diagnostic);
        }
    }
    checked
}

fn check_as_written(checker: &Checker, document: &str, role: Role, needs_repair: NeedsRepair) -> CheckedDocument {
    let parsed = Document::parse(document, Span::new(0, document.len()));
    if role == Role::Found && parsed.is_err() && substitution::has_placeholder_line(document) {
        return CheckedDocument::empty(Content::Template);
    }
    let findings = checker.check(&parsed);
    let classified = checker.classify(document, &parsed, &findings);
    let content = classified.content;
    let mut checked = CheckedDocument::empty(content);
    if role == Role::Found && content.is_skipped_in_folders() {
        return checked;
    }
    if let Some(cause) = classified.explanation {
        checked.diagnostics.push(cause);
        return checked;
    }

    checked.diagnostics = if content == Content::Encrypted || !needs_repair(document, &findings) {
        findings.iter().map(Finding::to_diagnostic).collect()
    } else {
        manifix_repair::diagnose(checker, document, findings)
    };
    second_look::review(checker, document, content, &mut checked.diagnostics);
    match &parsed {
        Ok(parsed) => {
            checked.summary = Summary::of(parsed);
            checked.summary.explain_monitor_ports(&mut checked.diagnostics);
            if role == Role::Found && is_flux_object(parsed) {
                // Only the catalogue makes a warning of a missing field.
                let may_be_patched_in = |found: &Diagnostic| found.code == RuleCode::MissingField && !found.is_error();
                checked.diagnostics.retain(|found| !may_be_patched_in(found));
            }
            checked.objects = count_objects(checker, parsed, &checked.diagnostics);
        }
        Err(_) => checked.objects.checked = 1,
    }
    checked
}

/// In a repository, a parent Kustomization often patches `interval`, `prune` or `sourceRef` into such an object.
fn is_flux_object(document: &Document) -> bool {
    let api_version = document.root().and_then(|root| root.get("apiVersion")?.as_str());
    api_version.is_some_and(|api_version| api_version.contains(".toolkit.fluxcd.io/"))
}

impl CheckedDocument {
    fn empty(content: Content) -> Self {
        Self {
            content,
            diagnostics: Vec::new(),
            summary: Summary::default(),
            objects: ObjectCounts::default(),
        }
    }
}

fn count_objects(checker: &Checker, document: &Document, diagnostics: &[Diagnostic]) -> ObjectCounts {
    let notes = diagnostics
        .iter()
        .filter(|found| found.severity == Severity::Info || found.code == RuleCode::Placeholder);
    let mut note_starts: Vec<usize> = notes.map(|note| note.span.start).collect();
    note_starts.sort();

    let mut counts = ObjectCounts::default();
    for object in list::objects(document) {
        let next_note = note_starts.get(note_starts.partition_point(|&start| start < object.span().start));
        let has_note = next_note.is_some_and(|&start| start < object.span().end);
        let header = |name| object.get(name).and_then(Node::as_str).unwrap_or_default();
        if !has_note {
            counts.checked += 1;
        } else if checker.schema().kind(header("apiVersion"), header("kind")).is_some() {
            counts.partly_checked += 1;
        } else {
            counts.not_checked += 1;
        }
    }
    counts
}
