//! Repairs a document with many faults part by part, so that the time grows only as the document does.
//!
//! The search checks the whole text for each candidate of each fault, and compares whole repairs. That suits a few
//! faults. With more, each item of a List, each container and each entry of a long map is repaired by itself:
//!
//! 1. The likeliest layout of the whole text is applied, so that it parses and its tree can be trusted.
//! 2. `members.rs` finds the text of each entry and item in this *laid-out* text.
//! 3. `plan.rs` gives each fault to a *part*, which is a member that has only a few.
//! 4. `excerpt.rs` cuts the document down to one part and its surroundings.
//! 5. `laid_out.rs` puts the part's lines back as they were written, runs the usual search on the excerpt, and moves
//!    the diagnostics to the document.
//!
//! A List that does not parse is first cut into its items (`broken_list.rs`). The gate still judges every fix in
//! the whole document.

pub(crate) mod broken_list;
mod excerpt;
mod laid_out;
mod members;
mod plan;
mod shifts;

use manifix_check::list;
use manifix_diagnostic::{Diagnostic, Patch, Span};
use manifix_yaml::{Document, Entry, Node};

use crate::checker::CandidateChecker;
use crate::cleanup;
use crate::search::{self, MAX_FAULTS_AT_ONCE};
use crate::splice::Splicer;
use laid_out::LaidOut;
use members::{Member, is_object};
use plan::{Fault, FaultKind, Part};
use shifts::Shifts;

/// A member with more faults than this is divided, unless it is a whole object.
const MAX_FAULTS_OF_MEMBER: usize = 4;
/// Only this many faults of one document are searched for fixes. The others get theirs once these are mended.
const MAX_SEARCHED_FAULTS: usize = 100_000;

/// Whether `text` is a List in which it is plain where each object starts and ends, so that no layout need be tried.
pub(crate) fn is_plain_list(text: &str) -> bool {
    // This test only saves time.
    if !text.contains("List") {
        return false;
    }
    let parsed = Document::parse(text, Span::new(0, text.len()));
    let Some(root) = parsed.as_ref().ok().and_then(Document::root) else {
        return false;
    };
    let has_only_objects = list::items_of(root).is_some_and(|items| items.items().all(is_object));
    has_only_objects && list::count_stray_keys(root) == 0 && root.document().overwritten().all(is_below_root)
}

fn is_below_root((lost, _kept): (Entry, Entry)) -> bool {
    lost.key.parent().and_then(Node::parent).is_some()
}

/// The diagnostics of `text`, whose likeliest layout undoes the `layout` mistakes. `None` if it has no parts.
pub(crate) fn diagnose(checker: &CandidateChecker, text: &str, layout: &[Diagnostic]) -> Option<Vec<Diagnostic>> {
    if cleanup::has_unusual_line_breaks(text) {
        return None;
    }
    let mut patch = Patch::default();
    let mut undone = Vec::new();
    for mistake in layout {
        if mistake.fixes.first().is_some_and(|fix| patch.add(&fix.edits)) {
            undone.push(mistake);
        }
    }
    let laid_out = patch.apply(text);
    let whole = Span::new(0, laid_out.len());
    let parsed = Document::parse(&laid_out, whole);
    let root = parsed
        .as_ref()
        .ok()
        .filter(|parsed| parsed.dropped().is_none())?
        .root()?;
    let mut root = Member::new(Splicer::new(&laid_out), whole, root);

    let shifts = Shifts::of(&patch);
    let mut faults = Vec::new();
    for mistake in undone {
        let start = Span::empty_at(shifts.laid_out(mistake.span.start));
        let edited = mistake.fixes[0]
            .edits
            .iter()
            .map(|edit| shifts.get(shifts.index_of(edit.span)).laid_out);
        faults.push(Fault {
            span: edited.fold(start, Span::cover),
            kind: FaultKind::Layout(mistake),
        });
    }
    let findings = checker.check(&parsed);
    let mut unsearched = Vec::new();
    for finding in &findings {
        if search::may_have_repair(finding) && faults.len() < MAX_SEARCHED_FAULTS {
            root.mark(finding);
            faults.push(Fault {
                span: finding.span,
                kind: FaultKind::Finding(finding),
            });
        } else {
            unsearched.push(finding);
        }
    }
    faults.sort_by_key(|fault| fault.span);

    let mut rest = Part::of(&root, faults);
    let parts = rest.divide();
    if parts.is_empty() {
        return None;
    }
    let document = LaidOut {
        checker,
        written: text,
        text: &laid_out,
        to_written: patch.source_map(),
        shifts,
        root: &root,
    };
    let mut diagnostics = Vec::with_capacity(findings.len());
    repair_divided(&document, &rest, parts, &mut diagnostics);
    diagnostics.extend(unsearched.into_iter().filter_map(|finding| document.as_found(finding)));
    Some(diagnostics)
}

/// Repairs `part` at once if it has few faults, and otherwise divides it.
fn repair(document: &LaidOut, mut part: Part, diagnostics: &mut Vec<Diagnostic>) {
    let max_faults = if part.is_object() {
        MAX_FAULTS_AT_ONCE
    } else {
        MAX_FAULTS_OF_MEMBER
    };
    if part.is_row || part.faults.len() <= max_faults {
        let mut outcome = document.search(&part);
        if outcome.is_complete {
            return diagnostics.append(&mut outcome.diagnostics);
        }
    }
    let parts = part.divide();
    repair_divided(document, &part, parts, diagnostics);
}

/// `rest` has the faults that none of its `parts` took.
fn repair_divided(document: &LaidOut, rest: &Part, parts: Vec<Part>, diagnostics: &mut Vec<Diagnostic>) {
    if !rest.faults.is_empty() {
        diagnostics.append(&mut document.search(rest).diagnostics);
    }
    for part in parts {
        repair(document, part, diagnostics);
    }
}
