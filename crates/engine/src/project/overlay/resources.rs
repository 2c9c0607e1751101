//! Judges the files under `resources`. Each keeps its own diagnostics and fixes, as far as they hold for the output.

use std::collections::BTreeMap;

use manifix_check::Content;
use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, Fix, RuleCode, Severity};
use manifix_kustomize::FileRole;
use rustc_hash::{FxHashMap, FxHashSet};

use super::symptoms::Symptom;
use super::trial::{BRINGS_FAULT, NOT_TRIED, Trials, withhold};
use crate::project::results::FileVerdict;

/// Faults of the way in which YAML is written, which no output shows.
const FAULTS_OF_TEXT: [RuleCode; 3] = [
    RuleCode::DroppedContent,
    RuleCode::DuplicateKey,
    RuleCode::MissingSeparator,
];

/// Marks the faults in resource files as explained, where the file's own verdict stands for them.
pub(super) fn account_for_faults(trials: &mut Trials) {
    for (index, symptom) in trials.examination.symptoms.iter().enumerate() {
        let file = symptom.diagnostic.span.file;
        if !symptom.is_fault() || !trials.overlay.has_role(file, FileRole::Resource) {
            continue;
        }
        let own = &trials.overlay.workspace.analysis(file).report;
        let is_accounted_for = match own.skipped {
            Some(content) => content == Content::Template,
            None => symptom.diagnostic.code == RuleCode::Syntax || own.diagnostics.iter().any(stops_reading),
        };
        if is_accounted_for {
            trials.explain(index);
        }
    }
}

/// Whether the object may have lost its `kind`, its name or its shape to this error.
fn stops_reading(diagnostic: &FileDiagnostic) -> bool {
    let is_structural = matches!(
        diagnostic.code,
        RuleCode::Syntax
            | RuleCode::UnknownField
            | RuleCode::WrongType
            | RuleCode::MissingField
            | RuleCode::MergeConflict
    );
    diagnostic.is_error() && (is_structural || is_named_cause(diagnostic))
}

fn is_named_cause(diagnostic: &FileDiagnostic) -> bool {
    manifix_repair::RULES.iter().any(|rule| rule.code == diagnostic.code)
}

/// The verdict on each resource file that is a manifest. The symptoms that those stand for are marked as explained.
pub(super) fn verdicts(trials: &mut Trials) -> FxHashMap<FileId, FileVerdict> {
    let overlay = trials.overlay;
    let mut verdicts = BTreeMap::new();
    for file in overlay
        .build
        .files
        .iter()
        .filter(|file| file.role == FileRole::Resource)
    {
        let own = &overlay.workspace.analysis(file.id).report;
        if own.skipped.is_none() {
            let verdict = FileVerdict {
                diagnostics: own.diagnostics.clone(),
                objects: own.objects,
                ..FileVerdict::default()
            };
            verdicts.insert(file.id, verdict);
        }
    }
    let mut diagnostics = Vec::from_iter(verdicts.values_mut().flat_map(|verdict| verdict.diagnostics.drain(..)));
    if diagnostics.iter().any(|own| own.severity != Severity::Info) {
        let output = OutputView::of(trials);
        diagnostics.retain(|own| output.still_has(own));
        take_over_faults(trials, &mut diagnostics);
        explain_consequences(trials, &diagnostics);
        verify_sure_fixes(trials, &mut diagnostics);
    }
    for (index, symptom) in trials.examination.symptoms.iter().enumerate() {
        if symptom.inherited_from.is_some() {
            trials.explain(index);
        }
    }
    for diagnostic in diagnostics {
        let verdict = verdicts.entry(diagnostic.span.file).or_default();
        verdict.diagnostics.push(diagnostic);
    }
    verdicts.into_iter().collect()
}

/// What the output has kept of the findings of resource files.
struct OutputView {
    /// By where each built object starts in its file.
    objects: BTreeMap<(FileId, usize), ObjectView>,
    surviving: FxHashSet<FileSpan>,
    outgrown: FxHashSet<FileSpan>,
    /// A remote resource or a plugin adds to the build, and takes no local object out of it. A fault may.
    has_all_local_objects: bool,
}

#[derive(Default)]
struct ObjectView {
    end: usize,
    has_surviving_finding: bool,
    has_placeholder: bool,
    /// It is encrypted, say, so that its findings are not compared.
    is_opaque: bool,
}

impl OutputView {
    fn of(trials: &Trials) -> Self {
        let build = &trials.overlay.build;
        let mut objects: BTreeMap<_, ObjectView> = BTreeMap::new();
        for (object, document) in build.objects.iter().zip(&trials.examination.documents) {
            let view = objects
                .entry((object.document.file, object.document.start))
                .or_default();
            view.end = object.document.end;
            let Some(checked) = document.as_ref().map(|document| &document.checked) else {
                view.is_opaque = true;
                continue;
            };
            view.is_opaque |= checked.content != Content::Manifest;
            view.has_placeholder |= checked
                .diagnostics
                .iter()
                .any(|found| found.code == RuleCode::Placeholder);
        }
        let surviving = FxHashSet::from_iter(trials.unexplained().filter_map(|symptom| symptom.inherited_from));
        for place in &surviving {
            if let Some((_, view)) = objects.range_mut(..=(place.file, place.start)).next_back() {
                view.has_surviving_finding = true;
            }
        }
        // What a broken patch was to supply is missing only until that patch is mended.
        let inherited = trials
            .examination
            .symptoms
            .iter()
            .filter_map(|symptom| symptom.inherited_from);
        Self {
            objects,
            outgrown: inherited.chain(trials.examination.outgrown.iter().copied()).collect(),
            surviving,
            has_all_local_objects: build.faults.is_empty(),
        }
    }

    fn still_has(&self, own: &FileDiagnostic) -> bool {
        if own.severity == Severity::Info || FAULTS_OF_TEXT.contains(&own.code) || self.surviving.contains(&own.span) {
            return true;
        }
        let place = own.span;
        let before = self
            .objects
            .range((place.file, 0)..=(place.file, place.start))
            .next_back();
        let Some((_, object)) = before.filter(|(_, object)| place.start <= object.end) else {
            // Unless a fault has lost its object, that has been deleted or is only local configuration.
            return !self.has_all_local_objects;
        };
        if own.code == RuleCode::Placeholder {
            return object.is_opaque || object.has_placeholder;
        }
        // The cause that `repair` names need not be on the line of any finding.
        let is_outgrown = self.outgrown.contains(&place) && !is_named_cause(own);
        object.is_opaque || (object.has_surviving_finding && !is_outgrown)
    }
}

/// Where kubectl only warrants a warning and Kustomize fails, as on a duplicate key, the warning becomes the error.
fn take_over_faults(trials: &mut Trials, diagnostics: &mut [FileDiagnostic]) {
    for (index, symptom) in trials.examination.symptoms.iter().enumerate() {
        let fault = &symptom.diagnostic;
        if !symptom.is_fault() || !fault.is_error() || trials.is_explained(index) {
            continue;
        }
        let is_same = |own: &&mut FileDiagnostic| {
            let is_missing_separator = own.code == RuleCode::MissingSeparator && fault.code == RuleCode::DuplicateKey;
            own.span.file == fault.span.file
                && (is_missing_separator || (own.span, own.code) == (fault.span, fault.code))
        };
        if let Some(own) = diagnostics.iter_mut().find(is_same) {
            own.severity = Severity::Error;
            if own.code == fault.code {
                own.message.clone_from(&fault.message);
                own.labels.clone_from(&fault.labels);
            }
            trials.explain(index);
        }
    }
}

/// A patch cannot find its way in an object that is wrongly indented. That is no fault of the patch.
fn explain_consequences(trials: &mut Trials, diagnostics: &[FileDiagnostic]) {
    let errors = diagnostics.iter().filter(|own| own.is_error());
    let fixes: Vec<_> = errors.filter_map(|own| own.fixes.first()).collect();
    if fixes.is_empty() || !trials.unexplained().any(Symptom::is_new_error) {
        return;
    }
    if let Some(effect) = trials.run(fixes).filter(|effect| effect.new_errors.is_empty()) {
        for index in effect.resolved {
            trials.explain(index);
        }
    }
}

/// A fix that is right for a file can still take away what a patch looks for in it.
fn verify_sure_fixes(trials: &mut Trials, diagnostics: &mut [FileDiagnostic]) {
    if caution_against(trials, diagnostics).is_none() {
        return;
    }
    for of_file in diagnostics.chunk_by_mut(|a, b| a.span.file == b.span.file) {
        if let Some(caution) = caution_against(trials, of_file) {
            for fix in of_file.iter_mut().flat_map(|own| &mut own.fixes) {
                withhold(fix, caution);
            }
        }
    }
}

fn caution_against(trials: &mut Trials, diagnostics: &[FileDiagnostic]) -> Option<&'static str> {
    let fixes = diagnostics.iter().flat_map(|own| &own.fixes);
    let sure_fixes: Vec<&Fix<FileSpan>> = fixes.filter(|fix| fix.sure).collect();
    if sure_fixes.is_empty() {
        return None;
    }
    match trials.run(sure_fixes) {
        None => Some(NOT_TRIED),
        Some(effect) if effect.new_errors.is_empty() || trials.is_build_cut_short() => None,
        Some(_) => Some(BRINGS_FAULT),
    }
}
