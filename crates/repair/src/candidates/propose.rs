//! Says which candidates are tried for each cause. Of candidates that tie, the one that is proposed first wins.

use manifix_check::{Cause, Finding};
use manifix_schema::TypeId;
use manifix_yaml::{Entry, Node};

use super::candidate::{Candidate, Context};
use super::{
    duplicates, former_fields, go_value, migrate, missing, name_value, relocate, remove, scalar, shape, spelling,
};
use crate::costs;

/// `all_findings` are those of the whole document.
pub(super) fn for_finding(cx: &Context, finding: &Finding, all_findings: &[Finding]) -> Vec<Candidate> {
    match &finding.cause {
        // These candidates are too speculative to offer unchecked.
        Cause::UnknownField { .. } | Cause::NotAmong { .. } if !cx.checker.has_budget() => Vec::new(),
        Cause::UnknownField { entry, parent } => for_unknown_field(cx, *entry, *parent, all_findings),
        Cause::FieldOfOtherRelease { entry, parent } => for_field_of_other_release(cx, *entry, *parent),
        Cause::WrongType { node, expected } => for_wrong_type(cx, *node, *expected),
        Cause::MissingField { parent, path, values } => missing::candidates(cx, *parent, path, values),
        Cause::NotAmong { node, choices } => spelling::correct_value(cx, *node, choices),
        Cause::OutdatedVersion { root, kind } => migrate::to_replacement(cx, *root, kind),
        Cause::Excluded { entry } => Vec::from_iter(remove::field(cx, *entry)),
        Cause::DuplicateKey { lost, kept } => Vec::from_iter(duplicates::resolve(cx, *lost, *kept)),
        Cause::SplitItem { item } => Vec::from_iter(remove::dash(cx, *item)),
        Cause::Syntax | Cause::ValidationRule | Cause::Expression | Cause::Other => Vec::new(),
    }
}

fn for_unknown_field(cx: &Context, entry: Entry, parent: TypeId, all_findings: &[Finding]) -> Vec<Candidate> {
    if let Some(rewrite) = former_fields::rewrite(cx, entry, parent) {
        return vec![rewrite];
    }
    let mut candidates = relocate::unknown_field(cx, entry, parent);
    let cheapest_move = candidates.iter().map(|candidate| candidate.cost).min();
    candidates.extend(spelling::correct_key(cx, entry, parent));
    candidates.extend(spelling::rename_to_related_field(cx, entry, parent, cheapest_move));
    candidates.extend(spelling::correct_comment_marker(entry));
    candidates.extend(name_value::from_item(cx, entry, parent));
    for other in all_findings {
        if let Cause::MissingField { parent, path, .. } = &other.cause {
            candidates.extend(relocate::to_missing_field(cx, entry, *parent, path));
        }
    }
    candidates.extend(migrate::to_other_versions(cx, entry));
    if candidates.is_empty() {
        candidates.extend(spelling::correct_case_of_misplaced_key(cx, entry));
    }
    candidates
}

/// The author may as well have meant that other release. So the finding keeps its message, and a move is a guess.
fn for_field_of_other_release(cx: &Context, entry: Entry, parent: TypeId) -> Vec<Candidate> {
    let mut moves = relocate::unknown_field(cx, entry, parent);
    for candidate in &mut moves {
        candidate.diagnostic = None;
        candidate.needs_review = true;
    }
    moves
}

fn for_wrong_type(cx: &Context, node: Node, expected: TypeId) -> Vec<Candidate> {
    if let Some(rewrite) = go_value::rewrite(cx, node) {
        return vec![rewrite];
    }
    let mut candidates = scalar::candidates(cx, node, expected);
    candidates.extend(shape::candidates(cx, node, expected));
    candidates.extend(name_value::from_map(cx, node, expected));
    candidates.extend(spelling::correct_key_of_map(cx, node));

    let moves = relocate::out_of_free_form_map(cx, node);
    if !moves.is_empty() {
        for candidate in &mut candidates {
            candidate.cost += costs::KEEP_MOVABLE_ENTRY;
        }
    }
    candidates.extend(moves);
    candidates
}
