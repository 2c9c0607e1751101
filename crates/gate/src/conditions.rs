//! What must hold of a text and its patch for the patch to be sure. That it is the clear winner, repair has said.

use manifix_check::{Cause, Checker, Finding, migration, slots};
use manifix_diagnostic::{Patch, SourceMap, Span};
use manifix_schema::Schema;
use manifix_yaml::{Document, Entry, Node, Value, resolve_plain};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Objection;
use crate::pairing::Pairing;
use crate::placement::Placement;
use crate::side::{Side, is_scalar, parse};
use crate::words::{Role, Word};

/// What a patch sets out to do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Claim {
    /// To undo a mistake, so that the same words say what their author meant.
    Mend,
    /// To say the same in a newer API version, which takes other words.
    Migration,
}

pub(crate) struct Refusal {
    pub(crate) objection: Objection,
    /// Where, in the text before. `None` if it is about the document as a whole.
    pub(crate) place: Option<Span>,
}

struct Review<'a> {
    schema: &'a Schema,
    /// Leads from the text after the patch to the text before.
    source_map: SourceMap,
    before: Side<'a>,
    after: Side<'a>,
    refusals: Vec<Refusal>,
}

/// Every objection to applying `patch` to `text`.
pub(crate) fn refusals(checker: &Checker, text: &str, patch: &Patch, claim: Claim) -> Vec<Refusal> {
    // YAML ends a line at a bare carriage return too. This keeps every offset.
    let text = &text
        .split("\r\n")
        .map(|part| part.replace('\r', "\n"))
        .collect::<Vec<_>>()
        .join("\r\n");
    let patched = patch.apply(text);
    let (parsed_before, parsed_after) = (parse(text), parse(&patched));
    let before = Side::new(checker, text, &parsed_before);
    let after = Side::new(checker, &patched, &parsed_after);
    let source_map = patch.source_map();
    let pairing = Pairing::new(&before.words, &after.words, &source_map);
    let mut review = Review {
        schema: checker.schema(),
        source_map,
        before,
        after,
        refusals: Vec::new(),
    };
    review.result_reads_whole();
    review.document_is_ours(&pairing, claim);
    review.document_is_no_patch(claim);
    match claim {
        Claim::Mend => {
            review.words_are_conserved(&pairing);
            review.values_keep_their_meaning(&pairing);
            review.other_releases_fields_stay();
            review.unknown_fields_keep_their_values();
            let placement = Placement::new(review.schema, &review.before, &review.after, &pairing);
            for (objection, span) in placement.objections() {
                review.refuse_in_result(objection, span);
            }
        }
        Claim::Migration => {
            review.values_are_carried_over(&pairing);
            review.behaviour_is_kept();
        }
    }
    review.refusals
}

impl Review<'_> {
    /// The result parses, and loses no more to duplicate keys than the text did. A text with nothing in it says that
    /// the lines after it were meant as that text.
    fn result_reads_whole(&mut self) {
        let is_read_whole = |parsed: &Result<Document, _>| parsed.as_ref().is_ok_and(|it| it.dropped().is_none());
        let has_empty_block = self.after.words.iter().any(Word::is_empty_text);
        if !self.after.documents.iter().all(is_read_whole) || has_empty_block {
            self.refuse(Objection::LeavesFault, None);
        } else if self.after.duplicate_keys() > self.before.duplicate_keys() {
            self.refuse(Objection::LosesValue, None);
        }
    }

    /// Each object names a known kind, with an `apiVersion` and a `kind` that stood at the top before.
    fn document_is_ours(&mut self, pairing: &Pairing, claim: Claim) {
        let names_known_kinds = self
            .after
            .roots()
            .all(|root| slots::type_of_object(self.schema, root).is_some());
        let was_list = self.before.roots().any(|root| root.value() == Value::List);
        let takes_header_from_below = pairing.pairs().any(|(old, new)| {
            let (old, new) = (&self.before.words[old], &self.after.words[new]);
            new.is_header_key() && old.parent.is_some()
        });
        let has_new_header = pairing.respelt().any(|(_, new)| {
            let key = self.after.words[new].parent.map(|parent| &self.after.words[parent]);
            key.is_some_and(Word::is_header_key)
        });
        let is_unfit = has_new_header && claim == Claim::Mend && !self.after.has_known_fields();
        if !names_known_kinds || was_list || takes_header_from_below || is_unfit {
            self.refuse(Objection::NotAKnownKind, None);
        }
    }

    /// A patch is a well-formed part of an object. So the result must be whole, or lack just one field of an object
    /// that was plainly damaged. A migration may add to an object only if that is whole.
    fn document_is_no_patch(&mut self, claim: Claim) {
        let tolerated = if claim == Claim::Migration || self.before.decodes() {
            0
        } else {
            1
        };
        let is_bare_header = |root: Node| {
            root.entries()
                .all(|it| matches!(it.name(), "apiVersion" | "kind" | "metadata"))
        };
        let migrates_nothing = claim == Claim::Migration && self.before.roots().all(is_bare_header);
        if self.after.missing_fields() > tolerated || migrates_nothing {
            self.refuse(Objection::MayBePatch, None);
        }
    }

    /// Every word is still there, as `pairing` allows it to be written, and none is new. Only a parent may come or go.
    fn words_are_conserved(&mut self, pairing: &Pairing) {
        for index in pairing.dropped() {
            let word = &self.before.words[index];
            // An unknown parent may be there to switch its children off, as `disabled:` is.
            let is_known_parent = word.has_children && self.schema.has_field(&word.text);
            // A template leaves `[]` where its user then adds the items.
            let parent_after = word
                .parent
                .and_then(|parent| pairing.after(parent))
                .map(|it| &self.after.words[it]);
            let is_filled_in = word.is_empty_collection() && parent_after.is_some_and(|parent| parent.has_children);
            if !is_known_parent && !is_filled_in {
                self.refuse(word.role.objection(), Some(word.span));
            }
        }
        // A key that held a value was no mere parent, and one that gives way to another has been renamed.
        for (old, new) in pairing.pairs() {
            let (old, new) = (&self.before.words[old], &self.after.words[new]);
            let Some(dropped) = old.parent.filter(|&parent| pairing.after(parent).is_none()) else {
                continue;
            };
            let has_new_parent = new.parent.is_some_and(|parent| pairing.before(parent).is_none());
            if old.role != Role::Key || has_new_parent {
                self.refuse(Objection::ChangesKey, Some(self.before.words[dropped].span));
            }
        }
        for index in pairing.added() {
            let word = &self.after.words[index];
            if !word.has_children {
                self.refuse_in_result(word.role.objection(), word.span);
            }
        }
    }

    /// One name is a list of one name. But `ingress: {}` is not `ingress: [{}]`, which lets everything in, and
    /// `required: true` does not name a field.
    fn values_keep_their_meaning(&mut self, pairing: &Pairing) {
        for (old, new) in pairing.pairs() {
            let (old, new) = (&self.before.words[old], &self.after.words[new]);
            let is_name = matches!(resolve_plain(&old.text), Value::Str(_)) && !old.is_empty_collection();
            if old.role == Role::Value && new.is_item && !old.is_item && !is_name {
                self.refuse(Objection::MakesItem, Some(old.span));
            }
        }
    }

    /// Such a field may stand just where it was meant to, for another cluster.
    fn other_releases_fields_stay(&mut self) {
        let is_of_other_release = |finding: &&Finding| matches!(finding.cause, Cause::FieldOfOtherRelease { .. });
        let [were, are] =
            [&self.before, &self.after].map(|side| side.findings.iter().filter(is_of_other_release).count());
        if are < were {
            self.refuse(Objection::MovesFieldOfOtherRelease, None);
        }
    }

    /// While a field is still unknown, nothing says what type its value should have.
    fn unknown_fields_keep_their_values(&mut self) {
        let were: FxHashMap<_, _> = unknown_fields(&self.before)
            .map(|it| (it.key.span().start, it.value))
            .collect();
        let retyped = unknown_fields(&self.after).filter_map(|entry| {
            let was = were.get(&self.source_map.nearest_source(entry.key.span().start).start)?;
            let is_retyped = is_scalar(entry.value) && was.value() != entry.value.value();
            is_retyped.then(|| Refusal {
                objection: Objection::LeavesFault,
                place: Some(was.span()),
            })
        });
        self.refusals.extend(retyped);
    }

    /// A migration renames keys and writes defaults out, but it keeps every value and comment.
    fn values_are_carried_over(&mut self, pairing: &Pairing) {
        let kept: FxHashSet<_> = self.after.words.iter().map(|word| (word.role, &*word.text)).collect();
        let mut refusals = Vec::new();
        for word in pairing.dropped().map(|index| &self.before.words[index]) {
            let is_version = word
                .parent
                .is_some_and(|parent| self.before.words[parent].text == "apiVersion");
            if word.role != Role::Key && !is_version && !kept.contains(&(word.role, &*word.text)) {
                refusals.push(Refusal {
                    objection: word.role.objection(),
                    place: Some(word.span),
                });
            }
        }
        let new_shared = pairing
            .added()
            .map(|index| &self.after.words[index])
            .filter(|it| it.role == Role::Shared);
        let new_shared: Vec<_> = new_shared.map(|word| word.span).collect();
        self.refusals.extend(refusals);
        new_shared
            .into_iter()
            .for_each(|span| self.refuse_in_result(Objection::ChangesAliases, span));
    }

    /// An object that has changed its version is valid in the new one, and spells out each default that differs.
    fn behaviour_is_kept(&mut self) {
        let mut refusals = Vec::new();
        for (old, new) in self.before.objects().into_iter().zip(self.after.objects()) {
            let version = |object: Node<'_>| {
                object
                    .get("apiVersion")
                    .and_then(Node::as_str)
                    .unwrap_or_default()
                    .to_owned()
            };
            let (old_version, new_version) = (version(old), version(new));
            if old_version == new_version {
                continue;
            }
            let has_changed = migration::unavoidable_change(&old_version, old).is_some()
                || !migration::changed_defaults(&old_version, new).is_empty();
            // A scalar in the wrong quotes says nothing against the new version.
            let is_at_fault = |error: &Finding| {
                let is_quoting = matches!(error.cause, Cause::WrongType { node, .. } if is_scalar(node));
                new.span().contains(error.span) && !is_quoting
            };
            if has_changed {
                refusals.push(Refusal {
                    objection: Objection::ChangesDefault,
                    place: Some(old.span()),
                });
            } else if self.after.errors().any(is_at_fault) {
                refusals.push(Refusal {
                    objection: Objection::LeavesFault,
                    place: Some(old.span()),
                });
            }
        }
        self.refusals.extend(refusals);
        if !self.before.parses() {
            self.refuse(Objection::LeavesFault, None);
        }
    }

    fn refuse(&mut self, objection: Objection, place: Option<Span>) {
        self.refusals.push(Refusal { objection, place });
    }

    fn refuse_in_result(&mut self, objection: Objection, span: Span) {
        let place = Span::new(
            self.source_map.nearest_source(span.start).start,
            self.source_map.nearest_source(span.end).start,
        );
        self.refuse(objection, Some(place));
    }
}

fn unknown_fields<'s>(side: &'s Side) -> impl Iterator<Item = Entry<'s>> {
    side.findings.iter().filter_map(|finding| match finding.cause {
        Cause::UnknownField { entry, .. } => Some(entry),
        _ => None,
    })
}
