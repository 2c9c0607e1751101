//! Mends many misspelt keys, missing quotes and misplaced fields in one step, and verifies them all with one rendering.
//!
//! The gate judges the previews in the rendered documents. Then it is enough to know that the edits of the source do just
//! that to the output, and nothing else.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use manifix_diagnostic::{Edit, FileDiagnostic, FileSpan, Fix, Patch};

use super::assessment::Assessment;
use super::candidate::Candidate;
use super::wording::Symptom;
use super::{Mended, Search, certainty, propose};
use crate::project::chart::run::{Chart, Document, Run};

/// Up to this many get a step each, and are weighed against rivals: a block with a wrong `nindent` can pass for a typo or
/// two. With more, one typo hides what mending another brings to light, so that no single step may seem to help.
const MAX_SEPARATE_ERRORS: usize = 3;

/// The candidates of each document of a run, by its index.
type Batch = BTreeMap<usize, Vec<(Candidate, Symptom)>>;

impl Search<'_> {
    /// `None` if the draft is left as it was. `run` is of the draft.
    pub(super) fn mend_batch(&mut self, run: &Run) -> Option<Mended> {
        let diagnostics = run.documents.iter().flat_map(|it| &it.result.checked.diagnostics);
        if diagnostics.filter(|found| found.is_error()).count() <= MAX_SEPARATE_ERRORS {
            return None;
        }
        let draft = self.draft().clone();
        let named_keys = LazyCell::new(|| self.named_keys(run));
        let is_named_key = |place: FileSpan| run.rendering.syntax(place.file).is_none() && named_keys.contains(&place);
        let mut batch = Batch::new();
        for (index, document) in run.documents.iter().enumerate() {
            if document.has_errors() {
                let mut candidates = propose::evident_candidates(&draft, run, document);
                candidates.retain(|(candidate, _)| !is_named_key(candidate.place));
                keep_if_gate_passes(run, document, &mut candidates);
                batch.insert(index, candidates);
            }
        }

        // The second attempt leaves out the documents that did not come out as meant in the first.
        for _ in 0..2 {
            let candidates = distinct(&batch);
            if candidates.len() <= MAX_SEPARATE_ERRORS {
                return None;
            }
            let mut edits: Vec<Edit<FileSpan>> = candidates.iter().flat_map(|(it, _)| it.edits.clone()).collect();
            edits.sort_by_key(|edit| edit.span);
            let edited = draft.with(&edits)?;
            let after = Run::new(self.trials.chart, &[run], &edited.tree, run.values.clone());
            let surprises = not_as_meant(&batch, run, &after)?;
            if !surprises.is_empty() {
                batch.retain(|index, _| surprises.binary_search(index).is_err());
                continue;
            }
            if self.harms_other_values(run, &edits, 0) {
                return None;
            }
            self.edited = Some(edited);
            let mut diagnostics = Vec::new();
            for (candidate, symptom) in candidates {
                diagnostics.push(draft.to_original(with_sure_fix(self.trials.chart, candidate, *symptom)));
            }
            let run = Some(after);
            return Some(Mended { diagnostics, run });
        }
        None
    }
}

/// In a `range`, a preview also changes the rounds that had no error.
fn keep_if_gate_passes(run: &Run, document: &Document, candidates: &mut Vec<(Candidate, Symptom)>) {
    let previews = candidates.iter().map(|(it, _)| it.preview.clone().unwrap_or_default());
    let checker = &document.result.cluster.checker;
    let mut objections = certainty::objections(checker, run.view(document).text, previews).into_iter();
    candidates.retain(|_| objections.next() == Some(None));
}

/// A helper or a `range` prints one word of the source many times.
fn distinct(batch: &Batch) -> Vec<&(Candidate, Symptom)> {
    let mut candidates = Vec::from_iter(batch.values().flatten());
    candidates.sort_by_key(|(candidate, _)| candidate.edits[0].span);
    candidates.dedup_by(|(one, _), (other, _)| one.edits == other.edits);
    candidates
}

/// In order, the indexes of the documents that `after` has otherwise than the previews say. `None` if the runs differ
/// in more than that.
fn not_as_meant(batch: &Batch, before: &Run, after: &Run) -> Option<Vec<usize>> {
    let has_same_faults = before.rendering.faults.len() == after.rendering.faults.len();
    if !has_same_faults || before.documents.len() != after.documents.len() {
        return None;
    }
    let mut surprises = Vec::new();
    for (index, (old, new)) in before.documents.iter().zip(&after.documents).enumerate() {
        let mut patch = Patch::default();
        for (candidate, _) in batch.get(&index).into_iter().flatten() {
            patch.add(candidate.preview.as_deref()?);
        }
        let meant = patch.apply(before.view(old).text);
        if !has_same_data(&meant, after.view(new).text) {
            surprises.push(index);
        }
    }
    Some(surprises)
}

/// `toYaml` sorts its keys, so a respelt one may come out in another place.
fn has_same_data(one: &str, other: &str) -> bool {
    if one == other {
        return true;
    }
    let [one, other] = [one, other].map(Assessment::of_values);
    one.parses() && other.parses() && one.data_but_checksums == other.data_but_checksums
}

fn with_sure_fix(chart: &Chart, candidate: &Candidate, symptom: Symptom) -> FileDiagnostic {
    let mut diagnostic = candidate.to_diagnostic(chart, symptom);
    let fix = Fix::new(candidate.mistake.title(), true, candidate.edits.clone());
    diagnostic.fixes.push(fix);
    diagnostic
}
