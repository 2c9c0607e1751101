//! The conditions on where a key ends up. That the error is gone proves little: it is gone under any parent that takes
//! every key, and under any owner that happens to have a field of that name.

use manifix_check::Cause;
use manifix_check::slots::{self, Slot};
use manifix_diagnostic::Span;
use manifix_schema::Schema;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Objection;
use crate::pairing::Pairing;
use crate::side::{Side, is_scalar};
use crate::words::{Role, Word};

/// Some selectors need this key around their entries, and others refuse it.
const SELECTOR_WRAPPER: &str = "matchLabels";

pub(crate) struct Placement<'a> {
    before: &'a Side<'a>,
    after: &'a Side<'a>,
    pairing: &'a Pairing,
    /// The slot of each key of the result, by the offset at which it starts.
    slots: FxHashMap<usize, Slot>,
    /// The keys of the result, by index, whose maps take any key.
    free_form_maps: FxHashSet<usize>,
}

impl<'a> Placement<'a> {
    pub(crate) fn new(schema: &Schema, before: &'a Side<'a>, after: &'a Side<'a>, pairing: &'a Pairing) -> Self {
        let mut slots = FxHashMap::default();
        for root in after.roots() {
            slots::each_key(schema, root, &mut |key, slot| _ = slots.insert(key.span().start, slot));
        }
        // A field has no place for a list or a map that the server cannot decode there.
        for error in after.errors() {
            if let Cause::WrongType { node, .. } = error.cause
                && let Some(key) = node.key().filter(|_| !is_scalar(node))
            {
                slots.remove(&key.span().start);
            }
        }
        let entries = after
            .words
            .iter()
            .filter(|word| slots.get(&word.span.start) == Some(&Slot::FreeForm));
        let free_form_maps = entries.filter_map(|entry| entry.parent).collect();
        Self {
            before,
            after,
            pairing,
            slots,
            free_form_maps,
        }
    }

    /// Each objection, with its place in the result.
    pub(crate) fn objections(&self) -> Vec<(Objection, Span)> {
        let mut objections = Vec::new();
        let (mut parents_with_keys, mut keys_so_far) = (FxHashSet::default(), FxHashSet::default());
        for (index, new) in self
            .after
            .words
            .iter()
            .enumerate()
            .filter(|(_, word)| word.role == Role::Key)
        {
            let follows_another = !parents_with_keys.insert(new.parent);
            let is_first_of_its_name = keys_so_far.insert((new.parent, &*new.text));
            let may_continue_item_above = new.is_item && follows_another && is_first_of_its_name;
            let old = self.pairing.before(index).map(|old| &self.before.words[old]);
            objections.extend(
                self.objection(old, new, may_continue_item_above)
                    .map(|objection| (objection, new.span)),
            );
        }
        objections
    }

    /// What speaks against the key `old` becoming `new`. Without an `old`, it is a parent that was added.
    fn objection(&self, old: Option<&Word>, new: &Word, may_continue_item_above: bool) -> Option<Objection> {
        let has_moved = old.is_none_or(|old| old.parent.map(|it| self.pairing.after(it)) != new.parent.map(Some));
        if !has_moved && old.is_some_and(|old| old.text == new.text) {
            return None;
        }
        match (self.slots.get(&new.span.start), old) {
            (None, _) => self.after.parses().then_some(Objection::LeavesFault),
            _ if !has_moved => None,
            (Some(Slot::FreeForm), Some(old)) if self.is_entry(old, new) => None,
            (Some(Slot::FreeForm), _) => Some(Objection::HidesField),
            (Some(Slot::Field), None) => None,
            // As an item of its own, the `ports` of a NetworkPolicy's rule are open to everyone.
            (Some(Slot::Field), Some(_)) if may_continue_item_above => Some(Objection::MakesItem),
            (Some(Slot::Field), Some(old)) => {
                let is_doubtful = self.changes_branch(old, new) || self.makes_sense_where_it_is(old, new);
                is_doubtful.then_some(Objection::ChangesOwner)
            }
        }
    }

    /// Whether the text itself shows that the key is an entry of the free-form map that now has it.
    fn is_entry(&self, old: &Word, new: &Word) -> bool {
        let Some(parent) = new.parent else { return false };
        let Some(parent_before) = self.pairing.before(parent) else {
            return self.after.words[parent].text == SELECTOR_WRAPPER && !reads_like_a_field(new);
        };
        let dropped_parent = old.parent.filter(|&index| self.pairing.after(index).is_none());
        if dropped_parent.is_some_and(|index| self.before.words[index].text == SELECTOR_WRAPPER) {
            return true;
        }
        // Otherwise only its indentation may change. A key that lined up as a field may be one that we do not know,
        // unless the map above it is waiting for entries, or its name is one that no field has.
        let parent_was_empty = !self.before.words[parent_before].has_children;
        let was_out_of_line = !self.before.parses() && !reads_like_a_field(new);
        let is_users_own = new.text.contains(['.', '/']) || !new.text.contains(char::is_lowercase);
        self.has_kept_its_line(old, new) && (parent_was_empty || was_out_of_line || is_users_own)
    }

    /// Whether the key goes neither straight up nor straight down. The `namespace` of a reference is not the object's
    /// own. A Pod's `securityContext` and a container's are easily confused, so a parent of the same name will do.
    fn changes_branch(&self, old: &Word, new: &Word) -> bool {
        let (Some(old_parent), Some(new_parent)) = (old.parent, new.parent) else {
            return false;
        };
        let goes_down = ancestors(&self.after.words, new).any(|it| self.pairing.before(it) == Some(old_parent));
        let goes_up = ancestors(&self.before.words, old).any(|it| self.pairing.after(it) == Some(new_parent));
        let has_namesake_parent = self.before.words[old_parent].text == self.after.words[new_parent].text;
        // Where only the indentation changes, the old parent is what the damage made it seem.
        !self.has_kept_its_line(old, new) && !goes_down && !goes_up && !has_namesake_parent
    }

    fn has_kept_its_line(&self, old: &Word, new: &Word) -> bool {
        old.previous_key.map(|index| self.pairing.after(index)) == new.previous_key.map(Some)
    }

    /// Whether the key leaves a map for which its author may well have meant it.
    fn makes_sense_where_it_is(&self, old: &Word, new: &Word) -> bool {
        let old_map = old.parent.and_then(|parent| self.pairing.after(parent));
        let stays_inside = old.parent.is_none() || ancestors(&self.after.words, new).any(|it| Some(it) == old_map);
        let is_under =
            |ending: &str| ancestors(&self.before.words, old).any(|it| self.before.words[it].text.ends_with(ending));
        let makes_sense = match &*new.text {
            "command" | "args" | "env" => is_under("Probe") || is_under("lifecycle"),
            "namespace" | "deprecated" => true,
            _ => false,
        };
        let is_scalar_entry = !old.opens_block && old_map.is_some_and(|map| self.free_form_maps.contains(&map));
        !stays_inside && ((makes_sense && self.before.parses()) || (is_scalar_entry && !reads_like_a_field(new)))
    }
}

/// The indices of the keys that `word` stands under, innermost first.
fn ancestors(words: &[Word], word: &Word) -> impl Iterator<Item = usize> {
    std::iter::successors(word.parent, |&index| words[index].parent)
}

/// Labels and file names are seldom in camel case.
fn reads_like_a_field(key: &Word) -> bool {
    key.text.bytes().all(|byte| byte.is_ascii_alphabetic())
        && key.text.starts_with(char::is_lowercase)
        && key.text.contains(char::is_uppercase)
}
