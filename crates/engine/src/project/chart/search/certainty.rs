//! Decides whether an edit of a chart may be applied without review.

use manifix_check::{Checker, Content};
use manifix_diagnostic::{Diagnostic, Edit, FileSpan, Fix, RuleCode, Severity, Span};
use manifix_helm::RenderedTemplate;

use super::effect::{Effect, Trials};
use crate::project::chart::draft::Draft;
use crate::project::chart::run::{Run, installed};

pub(super) const MAY_HARM_OTHER_USES: &str = "The chart uses this text elsewhere too, and that comes out differently.";
pub(super) const LEAVES_ERRORS: &str = "The output is still at fault afterwards.";
const CHANGES_WORDS: &str = "It changes what the chart prints by more than its layout.";

/// The text of one document, before and after an edit.
struct DocumentChange<'a> {
    before: &'a str,
    after: &'a str,
}

/// What the gate has against the change to each document that had errors. `effect` is on `run`.
pub(super) fn objection_of_gate(trials: &mut Trials, run: &Run, effect: &Effect) -> Option<&'static str> {
    for change in &effect.changes {
        let before = change.index.before.map(|index| &run.rendering.templates[index]);
        let after = change.index.after.map(|index| &effect.rendering.templates[index]);
        // What did not render has no text to compare.
        let Some(before) = before.filter(|before| before.is_complete) else {
            continue;
        };
        let Some(documents) = after.and_then(|after| changed_documents(before, after)) else {
            return Some(CHANGES_WORDS);
        };
        for document in documents {
            if trials.assess_document(run, document.before).errors > 0
                && let Some(objection) = review(trials, run, &document)
            {
                return Some(objection);
            }
        }
    }
    None
}

fn review(trials: &Trials, run: &Run, document: &DocumentChange) -> Option<&'static str> {
    let Some(edits) = word_edits(document.before, document.after) else {
        return Some(CHANGES_WORDS);
    };
    let chart = trials.chart;
    let cluster = chart
        .workspace
        .cluster_for_rendered(chart.project.file, &run.crds, document.after);
    objections(&cluster.checker, document.before, [edits])[0]
}

/// What the gate has against each of the `fixes` of one rendered document.
pub(super) fn objections(
    checker: &Checker,
    document: &str,
    fixes: impl IntoIterator<Item = Vec<Edit>>,
) -> Vec<Option<&'static str>> {
    let mut diagnostics = Vec::new();
    for edits in fixes {
        let mut diagnostic = Diagnostic::new(Severity::Error, RuleCode::Syntax, Span::default(), String::new());
        diagnostic.fixes.push(Fix::new(String::new(), true, edits));
        diagnostics.push(diagnostic);
    }
    manifix_gate::review(checker, document, Content::Manifest, &mut diagnostics);
    diagnostics.iter().map(|found| found.fixes[0].caution).collect()
}

/// Whether `effect` changes the data of more than `allowed` documents that had no errors, or adds to any errors.
pub(super) fn harms(trials: &mut Trials, run: &Run, effect: &Effect, allowed: usize) -> bool {
    let mut changed = 0;
    for change in &effect.changes {
        let Some(before) = change.index.before.map(|index| &run.rendering.templates[index]) else {
            continue;
        };
        if change.assessment.after.errors > change.assessment.before.errors {
            return true;
        }
        if !before.is_complete {
            continue;
        }
        let after = change.index.after.map(|index| &effect.rendering.templates[index]);
        let Some(documents) = after.and_then(|after| changed_documents(before, after)) else {
            changed += 1;
            continue;
        };
        for document in documents {
            let before = trials.assess_document(run, document.before);
            let after = trials.assess_document(run, document.after);
            if before.errors == 0 && before.data_but_checksums != after.data_but_checksums {
                changed += 1;
            }
        }
    }
    changed > allowed
}

/// As [`harms`], with each of `others`. Those are runs of `original`, which `edits` are in too.
pub(super) fn harms_other_values<'r>(
    trials: &mut Trials,
    original: &Draft,
    others: impl Iterator<Item = &'r Run>,
    edits: &[Edit<FileSpan>],
    allowed: usize,
) -> bool {
    for other in others {
        let effect = trials.effect_of(original, other, edits);
        if effect.is_none_or(|effect| harms(trials, other, &effect, allowed)) {
            return true;
        }
    }
    false
}

/// Whether a checksum comes out differently, so that even white space bears on the data.
pub(super) fn changes_checksum(effect: &Effect) -> bool {
    let mut assessments = effect.changes.iter().map(|change| change.assessment);
    assessments.any(|pair| {
        pair.before.errors == 0
            && pair.before.data != pair.after.data
            && pair.before.data_but_checksums == pair.after.data_but_checksums
    })
}

/// `None` if documents have come or gone.
fn changed_documents<'a>(before: &'a RenderedTemplate, after: &'a RenderedTemplate) -> Option<Vec<DocumentChange<'a>>> {
    let texts = |template: &'a RenderedTemplate| -> Vec<&'a str> {
        let manifests = installed(template);
        manifests
            .map(|manifest| manifest.span.of(template.output.text()))
            .collect()
    };
    let (before, after) = (texts(before), texts(after));
    if before.len() != after.len() {
        return None;
    }
    let pairs = before.into_iter().zip(after);
    let changed = pairs.filter(|(before, after)| before != after);
    Some(
        changed
            .map(|(before, after)| DocumentChange { before, after })
            .collect(),
    )
}

/// The edits that lead from one text to the other, line by line. `None` if lines have come or gone.
fn word_edits(before: &str, after: &str) -> Option<Vec<Edit>> {
    let has_content = |line: &manifix_yaml::outline::Line| !line.content.is_empty();
    let old_lines: Vec<_> = manifix_yaml::outline::lines(before).filter(has_content).collect();
    let new_lines: Vec<_> = manifix_yaml::outline::lines(after).filter(has_content).collect();
    if old_lines.len() != new_lines.len() {
        return spacing_edits(before, after);
    }
    let mut edits = Vec::new();
    for (old, new) in old_lines.iter().zip(&new_lines) {
        if old.indent != new.indent {
            edits.push(Edit::replace(
                Span::new(old.start, old.content_span().start),
                new.indent,
            ));
        }
        if old.content != new.content {
            edits.push(changed_words(old.content_span(), old.content, new.content));
        }
    }
    Some(edits)
}

/// Replaces the stretch of whole words in which `old`, the text at `span`, differs from `new`.
fn changed_words(span: Span, old: &str, new: &str) -> Edit {
    let is_end_of_word = |c: char| c == ' ' || c == ':';
    let equal_words = old
        .split_inclusive(is_end_of_word)
        .zip(new.split_inclusive(is_end_of_word));
    let prefix: usize = equal_words
        .take_while(|(a, b)| a == b)
        .map(|(word, _)| word.len())
        .sum();
    let (old, new) = (&old[prefix..], &new[prefix..]);
    let suffix = old
        .find(':')
        .map(|colon| &old[colon..])
        .filter(|rest| new.ends_with(rest));
    let suffix = suffix.map_or(0, str::len);
    Edit::replace(
        Span::new(span.start + prefix, span.end - suffix),
        &new[..new.len() - suffix],
    )
}

/// `None` unless the texts differ only in their white space.
fn spacing_edits(before: &str, after: &str) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    let (mut old, mut new) = (before, after);
    loop {
        let (old_rest, new_rest) = (old.trim_ascii_start(), new.trim_ascii_start());
        let old_space = Span::new(before.len() - old.len(), before.len() - old_rest.len());
        let new_space = &new[..new.len() - new_rest.len()];
        if old_space.of(before) != new_space {
            edits.push(Edit::replace(old_space, new_space));
        }
        let Some(next) = old_rest.chars().next() else {
            return new_rest.is_empty().then_some(edits);
        };
        old = &old_rest[next.len_utf8()..];
        new = new_rest.strip_prefix(next)?;
    }
}
