//! Takes the findings of each built object to where its values were written.
//!
//! It goes by the checker's findings, and not by what `repair` makes of them: the output is sorted and indented anew,
//! so its layout says nothing of the user's.

use std::rc::Rc;
use std::sync::Arc;

use manifix_check::{Cause, Content, Finding, FindingId};
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileId, FileSpan, Fix, Label, Place, RuleCode, Severity, Span};
use manifix_kustomize::{BuiltObject, FileRole};
use manifix_schema::Schema;
use manifix_yaml::{Document, Node, split_documents};
use rustc_hash::FxHashMap;

use super::symptoms::{Symptom, SymptomId};
use super::{Overlay, blame, suggestions};
use crate::cluster::Cluster;
use crate::project::documents::RenderedDocument;

pub(super) struct OutputCheck<'o> {
    overlay: &'o Overlay<'o>,
    pub(super) symptoms: Vec<Symptom>,
    pub(super) outgrown: Vec<FileSpan>,
    document_spans: FxHashMap<FileId, Vec<Span>>,
    /// By document and cluster, so that a List is checked once and not for each item.
    own_findings: FxHashMap<(FileSpan, *const Cluster), Rc<[OwnFinding]>>,
}

/// A finding in a document of a resource file, as that is written.
#[derive(Clone, Copy)]
struct OwnFinding {
    id: FindingId,
    code: RuleCode,
    place: FileSpan,
}

impl<'o> OutputCheck<'o> {
    pub(super) fn new(overlay: &'o Overlay<'o>) -> Self {
        Self {
            overlay,
            symptoms: Vec::new(),
            outgrown: Vec::new(),
            document_spans: FxHashMap::default(),
            own_findings: FxHashMap::default(),
        }
    }

    pub(super) fn add(&mut self, object: &BuiltObject, document: &RenderedDocument) {
        let shown = &document.checked.diagnostics;
        for note in shown.iter().filter(|found| found.code == RuleCode::Placeholder) {
            self.add_placeholder(object, note);
        }
        if document.checked.content != Content::Manifest || shown.iter().all(|found| found.severity == Severity::Info) {
            return;
        }
        // Thousands of objects may have findings, and their source maps would be a third of a check's memory.
        let object = &object.with_own_source_map();
        let text = &*object.yaml.text;
        let parsed = Document::parse(text, Span::new(0, text.len()));
        let root = parsed.as_ref().ok().and_then(Document::root);
        let mut unmatched = self.own_findings(object, &document.cluster);
        for finding in document.cluster.checker.check(&parsed) {
            let Some(severity) = severity_of(&finding, shown) else {
                continue;
            };
            // The overlay that takes a Component in gives it its namespace.
            if self.overlay.lacks_its_objects() && is_missing_namespace(&finding) {
                continue;
            }
            let mut diagnostic = self.placed(object, &finding, severity);
            let inherited_from = take_match(&mut unmatched, &finding, diagnostic.span);
            if let (None, Some(root)) = (inherited_from, root) {
                self.point_at_overlay(
                    object,
                    document.cluster.checker.schema(),
                    root,
                    &finding,
                    &mut diagnostic,
                );
            }
            self.symptoms.push(Symptom {
                id: SymptomId::Finding(finding.id()),
                diagnostic,
                inherited_from,
            });
        }
        self.outgrown.extend(unmatched.iter().map(|own| own.place));
    }

    /// A resource file notes its own placeholders.
    fn add_placeholder(&mut self, object: &BuiltObject, note: &Diagnostic) {
        let place = origin_of(self.overlay, object, note.span);
        if self.overlay.is_kustomization_or_patch(place.file) {
            self.symptoms.push(Symptom {
                id: SymptomId::Placeholder,
                diagnostic: Diagnostic::new(note.severity, note.code, place, note.message.clone()),
                inherited_from: None,
            });
        }
    }

    fn own_findings(&mut self, object: &BuiltObject, cluster: &Arc<Cluster>) -> Vec<OwnFinding> {
        let file = object.document.file;
        if !self.overlay.has_role(file, FileRole::Resource) {
            return Vec::new();
        }
        let text = self.overlay.text(file);
        let spans = self.document_spans.entry(file).or_insert_with(|| split_documents(text));
        let next = spans.partition_point(|span| span.start <= object.document.start);
        let Some(&span) = spans[..next].last() else {
            return Vec::new();
        };
        let key = (FileSpan::new(file, span), Arc::as_ptr(cluster));
        let findings = self.own_findings.entry(key).or_insert_with(|| {
            let parsed = Document::parse(text, span);
            let as_own = |finding: &Finding| OwnFinding {
                id: finding.id(),
                code: finding.rule.code,
                place: FileSpan::new(file, finding.span),
            };
            cluster.checker.check(&parsed).iter().map(as_own).collect()
        });
        let is_in_object = |own: &OwnFinding| object.document.span().contains(Span::empty_at(own.place.start));
        findings.iter().copied().filter(is_in_object).collect()
    }

    fn placed(&self, object: &BuiltObject, finding: &Finding, severity: Severity) -> FileDiagnostic {
        let found = finding.to_diagnostic();
        let place = origin_of(self.overlay, object, found.span);
        let mut diagnostic = Diagnostic::new(severity, found.code, place, found.message);
        for Label { span, message } in found.labels {
            let span = origin_of(self.overlay, object, span);
            diagnostic.labels.push(Label { span, message });
        }
        let fixes = found.fixes.into_iter();
        diagnostic.fixes = fixes.map_while(|fix| self.lowered(object, fix)).collect();
        diagnostic
    }

    /// A fix that rewrites values which stand in the output just as they were written. It has not been through the gate.
    fn lowered(&self, object: &BuiltObject, fix: Fix) -> Option<Fix<FileSpan>> {
        let is_as_written = |span: Span| {
            let source = object.yaml.source_map.source(span);
            !span.is_empty() && source.is_some_and(|source| self.overlay.text_at(source) == span.of(&object.yaml.text))
        };
        let mut edits = fix.edits.iter();
        if !edits.all(|edit| is_as_written(edit.span) && !edit.text.contains('\n')) {
            return None;
        }
        let mut lowered = object.yaml.source_map.map_fix(fix)?;
        lowered.sure = false;
        lowered.edits.sort_by_key(|edit| edit.span);
        Some(lowered)
    }

    /// For a finding that the object's own file does not have.
    fn point_at_overlay(
        &self,
        object: &BuiltObject,
        schema: &Schema,
        root: Node,
        finding: &Finding,
        diagnostic: &mut FileDiagnostic,
    ) {
        let overlay = self.overlay;
        if overlay.has_role(diagnostic.span.file, FileRole::Resource) {
            blame::move_to_overlay(overlay, object, root, finding, diagnostic);
        } else if let Cause::UnknownField { entry, parent } = finding.cause {
            // The key may be the last step of an operation's `path`.
            let fields = schema.object(parent);
            let names = fields
                .into_iter()
                .flat_map(|object| &object.fields)
                .map(|field| &*field.name);
            diagnostic.fixes = suggestions::near_segments(overlay, diagnostic.span, entry.name(), names);
        }
    }
}

/// The key or the value that `span` of the object's text starts with, where it was written.
fn origin_of(overlay: &Overlay, object: &BuiltObject, span: Span) -> FileSpan {
    let source_map = &object.yaml.source_map;
    let is_same_text = |&source: &FileSpan| overlay.text_at(source) == span.of(&object.yaml.text);
    let first_part = || {
        let mut parts = source_map.parts();
        let found = parts.find(|(part, _)| span.start < part.end);
        found.map_or(object.document, |(_, origin)| origin)
    };
    overlay.first_line(source_map.source(span).filter(is_same_text).unwrap_or_else(first_part))
}

fn is_missing_namespace(finding: &Finding) -> bool {
    matches!(&finding.cause, Cause::MissingField { path, .. } if path == "namespace")
}

/// The severity that `finding` has among the diagnostics that are `shown` for its document. `None` if it is excused.
fn severity_of(finding: &Finding, shown: &[Diagnostic]) -> Option<Severity> {
    if finding.rule.code == RuleCode::Placeholder || finding.severity() == Severity::Info {
        return None;
    }
    if finding.severity() == Severity::Error {
        return Some(Severity::Error);
    }
    // What rests on the catalogue alone is an error if `repair` can name its cause.
    let same_place = shown.iter().find(|found| found.span.start == finding.span.start);
    match same_place {
        Some(found) if finding.is_error() => Some(found.severity),
        None if finding.is_error() && matches!(finding.cause, Cause::MissingField { .. }) => None,
        _ => Some(Severity::Warning),
    }
}

/// Takes out of `own` the finding that has become `finding`, whose origin is `place`. Gives its place.
fn take_match(own: &mut Vec<OwnFinding>, finding: &Finding, place: FileSpan) -> Option<FileSpan> {
    let id = finding.id();
    let is_here = |own: &OwnFinding| own.place.file == place.file && own.place.start == place.start;
    let is_in_same_file = |own: &OwnFinding| own.place.file == place.file;
    // A prefix changes what is said of a name, and sorting changes which key a list item starts with.
    let position = own.iter().position(|own| own.id == id && is_here(own));
    let position = position.or_else(|| own.iter().position(|own| own.code == finding.rule.code && is_here(own)));
    let position = position.or_else(|| own.iter().position(|own| own.id == id));
    let position = position.or_else(|| {
        let is_alike = |own: &OwnFinding| own.code == finding.rule.code && is_in_same_file(own);
        own.iter()
            .position(is_alike)
            .filter(|_| !matches!(finding.cause, Cause::MissingField { .. }))
    });
    Some(own.remove(position?).place)
}
