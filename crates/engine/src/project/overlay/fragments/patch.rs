//! Finds the mistakes in the text of a patch, by the schema of its target. The text need not parse.

use manifix_check::{Cause, Checker, Finding, is_encrypted};
use manifix_diagnostic::{Diagnostic, FileSpan, Place, SourceMap, Span};
use manifix_kustomize::{PatchUse, Selector};
use manifix_schema::{Kind, Schema};
use manifix_yaml::outline::{self, Line, Shape};
use manifix_yaml::{Document, Value};

use super::{reviewed, search};
use crate::project::documents::RenderedDocument;
use crate::project::overlay::symptoms::{Symptom, SymptomId};
use crate::project::overlay::{Overlay, schema};

/// One document of a strategic merge patch, or one operation of a JSON patch.
struct Piece {
    span: Span,
    checker: Checker,
}

/// The whole of a patch file, or the lines of a literal block. `None` for a patch between quotes, or in a chart.
pub(super) fn lines_of(overlay: &Overlay, patch: &PatchUse) -> Option<FileSpan> {
    let (_, whole) = patch.source.source_map.parts().next()?;
    if patch.file.is_some() {
        return Some(whole);
    }
    let written = overlay.text_at(whole);
    let header_length = written.strip_prefix('|').and(written.find('\n'))? + 1;
    Some(whole.with_span(Span::new(whole.start + header_length, whole.end)))
}

/// `documents` are those of the overlay's objects, and `text` is that of `patch`.
pub(super) fn diagnose(
    overlay: &Overlay,
    documents: &[Option<RenderedDocument>],
    patch: &PatchUse,
    text: &str,
) -> Vec<Diagnostic> {
    if is_encrypted(text) {
        return Vec::new();
    }
    let built_in = overlay.workspace.built_in.checker.schema();
    let find_kind = |written: &WrittenKind| {
        let mut objects = overlay.build.objects.iter().zip(documents);
        let is_target = |gvk| patch.targets.is_empty() || patch.targets.iter().any(|target| target.gvk == gvk);
        let found = objects.find(|(object, _)| object.id.gvk.kind == written.name && is_target(object.id.gvk.clone()));
        let Some((object, Some(document))) = found else {
            return written.find_in(built_in);
        };
        let schema = document.cluster.checker.schema();
        Some((schema, schema.kind(&object.id.gvk.api_version(), &written.name)?))
    };
    let diagnose_all = |pieces: Vec<Piece>| {
        let found = pieces
            .iter()
            .flat_map(|Piece { span, checker }| reviewed(checker, text, *span, search(checker, span.of(text))));
        Vec::from_iter(found)
    };
    let diagnostics = diagnose_all(pieces(overlay, patch, text, find_kind));
    let whole = Span::new(0, text.len());
    if diagnostics.is_empty() && is_list(text) && Document::parse(text, whole).is_err() {
        // Each operation is in order, so it is their dashes that are out of line.
        let checker = schema::of_operations(None, "");
        return diagnose_all(vec![Piece { span: whole, checker }]);
    }
    diagnostics
}

/// What the server would refuse in the patches whose objects are not at hand, if those are of a built-in kind.
pub(in crate::project::overlay) fn symptoms_of_unapplied_patches(overlay: &Overlay) -> Vec<Symptom> {
    let mut symptoms = Vec::new();
    if overlay.build.gaps.is_empty() && !overlay.lacks_its_objects() {
        return symptoms;
    }
    let built_in = overlay.workspace.built_in.checker.schema();
    for patch in overlay.build.patches.iter().filter(|patch| patch.targets.is_empty()) {
        let Some(place) = lines_of(overlay, patch) else {
            continue;
        };
        let text = overlay.text_at(place);
        if is_encrypted(text) {
            continue;
        }
        for Piece { span, checker } in pieces(overlay, patch, text, |written| written.find_in(built_in)) {
            let parsed = Document::parse(text, span);
            for finding in checker.check(&parsed).iter().filter(|finding| reaches_server(finding)) {
                let diagnostic = SourceMap::of_copy(place).map_diagnostic(finding.to_diagnostic());
                symptoms.extend(diagnostic.map(|diagnostic| Symptom {
                    id: SymptomId::Finding(finding.id()),
                    diagnostic,
                    inherited_from: None,
                }));
            }
        }
    }
    symptoms
}

/// Whether the fault would be in the output, whatever the object is like. A scalar may take the quotes of the one that
/// it replaces, or be a placeholder.
fn reaches_server(finding: &Finding) -> bool {
    match finding.cause {
        Cause::UnknownField { entry, .. } => {
            // Kustomize ignores the further fields of an operation.
            let is_in_operation = entry.key.parent().is_some_and(|map| map.get("op").is_some());
            !entry.value.is_null() && !entry.name().starts_with('$') && !is_in_operation
        }
        Cause::WrongType { node, .. } => {
            let is_directive = node.get("$patch").is_some();
            matches!(node.value(), Value::Map | Value::List) && !is_directive
        }
        _ => false,
    }
}

/// The kind that a patch is for, as far as it or its `target` says.
struct WrittenKind {
    name: String,
    group: Option<String>,
}

impl WrittenKind {
    fn find_in<'s>(&self, schema: &'s Schema) -> Option<(&'s Schema, &'s Kind)> {
        let has_group = |kind: &Kind| self.group.as_deref().is_none_or(|group| group == kind.group());
        let kinds = schema
            .served_kinds()
            .filter(|kind| kind.name == self.name && has_group(kind));
        let mut preferred = kinds.filter(|kind| kind.replacement.is_none());
        // The versions of a kind may have different fields, and nothing says which one is meant.
        match (preferred.next(), preferred.next()) {
            (Some(only), None) => Some((schema, only)),
            _ => None,
        }
    }

    fn of_target(overlay: &Overlay, patch: &PatchUse) -> Option<Self> {
        if let Some(target) = patch.targets.first() {
            return Some(Self {
                name: target.gvk.kind.clone(),
                group: Some(target.gvk.group.clone()),
            });
        }
        let selector = selector_of(overlay, patch)?;
        Some(Self {
            name: selector.kind?.to_string(),
            group: selector.group.map(|group| group.to_string()),
        })
    }

    fn of_header(document: &str) -> Option<Self> {
        let api_version = outermost_value(document, "apiVersion");
        let group = api_version.map(|written| written.rsplit_once('/').map_or("", |(group, _)| group));
        Some(Self {
            name: outermost_value(document, "kind")?.to_owned(),
            group: group.map(str::to_owned),
        })
    }
}

/// The name of the kind that the `target` of `patch` selects.
pub(in crate::project::overlay) fn target_kind(overlay: &Overlay, patch: &PatchUse) -> Option<String> {
    WrittenKind::of_target(overlay, patch).map(|kind| kind.name)
}

fn selector_of(overlay: &Overlay, patch: &PatchUse) -> Option<Selector> {
    let kustomization = overlay.kustomization(patch.entry.file)?;
    let mut entries = kustomization.patches.iter().chain(&kustomization.patches_json6902);
    entries.find(|entry| entry.place == patch.entry)?.target.clone()
}

fn pieces<'s>(
    overlay: &Overlay,
    patch: &PatchUse,
    text: &str,
    find_kind: impl Fn(&WrittenKind) -> Option<(&'s Schema, &'s Kind)>,
) -> Vec<Piece> {
    let target = patch
        .has_target
        .then(|| WrittenKind::of_target(overlay, patch))
        .flatten();
    let mut pieces = Vec::new();
    for document in documents(text) {
        if is_list(document.of(text)) {
            let kind = target.as_ref().and_then(&find_kind);
            for span in operations(document.of(text)) {
                let span = span.shifted(document.start);
                let path = outermost_value(span.of(text), "path").unwrap_or_default();
                let checker = schema::of_operations(kind.filter(|_| !path.is_empty()), path);
                pieces.push(Piece { span, checker });
            }
            continue;
        }
        let header = WrittenKind::of_header(document.of(text));
        let written = match (&target, &header) {
            (Some(target), Some(header)) if target.name == header.name && target.group.is_none() => Some(header),
            _ => target.as_ref().or(header.as_ref()),
        };
        let checker = schema::of_strategic_patch(written.and_then(&find_kind));
        pieces.push(Piece {
            span: document,
            checker,
        });
    }
    pieces
}

/// The parts between the separators, which in an inline patch are indented.
fn documents(text: &str) -> Vec<Span> {
    let margin = outline::lines(text)
        .find(Line::has_data)
        .map_or(0, |line| line.indent.len());
    let mut documents = Vec::new();
    let mut start = 0;
    for line in outline::lines(text) {
        if line.indent.len() <= margin && line.content.split_whitespace().next() == Some("---") {
            documents.push(Span::new(start, line.start));
            start = line.end;
        }
    }
    documents.push(Span::new(start, text.len()));
    documents.retain(|document| outline::lines(document.of(text)).any(|line| line.has_data()));
    documents
}

pub(in crate::project::overlay) fn is_list(text: &str) -> bool {
    let first_line = outline::lines(text).find(|line| line.has_data() && line.content != "---");
    first_line.is_some_and(|line| line.content.starts_with(['-', '[']))
}

/// The lines of each item of a list. A list between brackets stays whole.
pub(in crate::project::overlay) fn operations(text: &str) -> Vec<Span> {
    let mut starts = Vec::new();
    let mut margin = None;
    for line in outline::structural_lines(text) {
        let is_outermost = line.indent.len() <= *margin.get_or_insert(line.indent.len());
        if starts.is_empty() {
            starts.push(0);
        } else if line.content.starts_with("- op:") || (is_outermost && line.content.starts_with("- path:")) {
            starts.push(line.start);
        }
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(&start, end)| Span::new(start, end))
        .collect()
}

/// The value of the least indented line that has this key.
pub(in crate::project::overlay) fn outermost_value<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    let entries = outline::structural_lines(text).filter_map(|line| {
        let shape = Shape::read(line.content);
        let value = shape.value.of(line.content).trim_matches(['"', '\'']);
        (shape.key?.of(line.content) == key).then_some((line.indent.len() + shape.body, value))
    });
    entries.min_by_key(|&(column, _)| column).map(|(_, value)| value)
}
