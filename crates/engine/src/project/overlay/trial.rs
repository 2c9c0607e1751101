//! Builds an overlay again with some fixes applied, and tells which symptoms go and which come.

use std::sync::Arc;

use manifix_diagnostic::{Edit, FileId, FileSpan, Fix, Patch, Place};
use rustc_hash::FxHashMap;

use super::Overlay;
use super::symptoms::{Examination, Symptom, SymptomId};

/// The most builds that are tried for one overlay. Past it, symptoms are reported as they are, and no fix is sure.
const MAX_TRIALS: usize = 48;

pub(super) const BRINGS_FAULT: &str = "The overlay has another fault when it is built with this fix.";
pub(super) const NOT_TRIED: &str = "There are too many fixes in this overlay to verify them all.";

/// The symptoms of an overlay, and which of them have been put down to a cause so far.
pub(super) struct Trials<'o> {
    pub(super) overlay: &'o Overlay<'o>,
    pub(super) examination: &'o Examination,
    is_explained: Vec<bool>,
    count: usize,
}

/// What some fixes do.
pub(super) struct Effect {
    /// The indices of the symptoms that go, in order.
    pub(super) resolved: Vec<usize>,
    /// The errors that come, but for those that a resource file then has by itself. Their places are of before the fixes.
    pub(super) new_errors: Vec<Symptom>,
}

impl<'o> Trials<'o> {
    pub(super) fn new(overlay: &'o Overlay<'o>, examination: &'o Examination) -> Self {
        Self {
            overlay,
            examination,
            is_explained: vec![false; examination.symptoms.len()],
            count: 0,
        }
    }

    /// How many builds have been tried.
    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn explain(&mut self, symptom: usize) {
        self.is_explained[symptom] = true;
    }

    pub(super) fn is_explained(&self, symptom: usize) -> bool {
        self.is_explained[symptom]
    }

    pub(super) fn unexplained(&self) -> impl Iterator<Item = &'o Symptom> {
        let symptoms = self.examination.symptoms.iter().zip(&self.is_explained);
        symptoms.filter_map(|(symptom, is_explained)| (!is_explained).then_some(symptom))
    }

    /// Whether Kustomize fails, so that some symptoms may be hidden until that is mended.
    pub(super) fn is_build_cut_short(&self) -> bool {
        !self.overlay.build.faults.is_empty()
    }

    /// Applies those of `fixes` that do not collide with an earlier one. `None` past [`MAX_TRIALS`].
    pub(super) fn run<'f>(&mut self, fixes: impl IntoIterator<Item = &'f Fix<FileSpan>>) -> Option<Effect> {
        self.count += 1;
        if self.count > MAX_TRIALS {
            return None;
        }
        let mut patches: FxHashMap<FileId, Patch> = FxHashMap::default();
        for edits in fixes
            .into_iter()
            .flat_map(|fix| fix.edits.chunk_by(|a, b| a.span.file == b.span.file))
        {
            let in_file = Vec::from_iter(edits.iter().map(|edit| Edit::replace(edit.span.span(), &edit.text)));
            patches.entry(edits[0].span.file).or_default().add(&in_file);
        }
        let apply = |(&file, patch): (&FileId, &Patch)| (file, Arc::from(patch.apply(self.overlay.text(file))));
        let edited = patches.iter().map(apply).collect();
        let mended = Overlay::new(self.overlay.workspace, self.overlay.project, edited);

        let mut after = Examination::of(&mended, Some((self.overlay, self.examination))).symptoms;
        let source_maps = FxHashMap::from_iter(patches.iter().map(|(&file, patch)| (file, patch.source_map())));
        for symptom in &mut after {
            let place = &mut symptom.diagnostic.span;
            if let Some(source_map) = source_maps.get(&place.file) {
                *place = place.with_span(source_map.nearest_source(place.start));
            }
        }
        Some(compare(&self.examination.symptoms, after))
    }
}

fn compare(before: &[Symptom], after: Vec<Symptom>) -> Effect {
    let key = |symptom: &Symptom| (symptom.id, symptom.diagnostic.span.file);
    let mut unmatched: FxHashMap<(SymptomId, FileId), Vec<usize>> = FxHashMap::default();
    for (index, symptom) in before.iter().enumerate() {
        unmatched.entry(key(symptom)).or_default().push(index);
    }

    // Those that stayed in place are matched first, so that one that moved cannot take their match.
    let mut moved_or_new = Vec::new();
    for symptom in after {
        let alike = unmatched.entry(key(&symptom)).or_default();
        let is_in_place = |&old: &usize| before[old].diagnostic.span.start == symptom.diagnostic.span.start;
        match alike.iter().position(is_in_place) {
            Some(position) => _ = alike.swap_remove(position),
            None => moved_or_new.push(symptom),
        }
    }
    let mut new_errors = Vec::new();
    for symptom in moved_or_new {
        // Faults of one sort have one id, so one in another place is another fault.
        let moved_from = unmatched
            .get_mut(&key(&symptom))
            .filter(|_| !symptom.is_fault())
            .and_then(Vec::pop);
        if moved_from.is_none() && symptom.is_new_error() {
            new_errors.push(symptom);
        }
    }
    let mut resolved: Vec<usize> = unmatched.into_values().flatten().collect();
    resolved.sort_unstable();
    Effect { resolved, new_errors }
}

/// Takes "sure" away from `fix`, if it has that.
pub(super) fn withhold(fix: &mut Fix<FileSpan>, caution: &'static str) {
    if fix.sure {
        fix.sure = false;
        fix.caution = Some(caution);
    }
}
