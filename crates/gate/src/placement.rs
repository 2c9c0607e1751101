//! The conditions on where a key ends up.
//!
//! That an error is gone proves little. It is gone under any parent that takes every key, and in any object that
//! happens to have a field of that name.

use manifix_check::Cause;
use manifix_check::slots::{self, Slot};
use manifix_diagnostic::Span;
use manifix_schema::Schema;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Analysis, is_scalar};
use crate::objection::Objection;
use crate::pairing::Pairing;
use crate::tokens::{Token, TokenKind};

/// Some selectors need this key around their entries, and others refuse it.
const SELECTOR_WRAPPER: &str = "matchLabels";

/// In its methods, `old` and `new` are the same key before and after the patch.
pub(crate) struct Placement<'a> {
    before: &'a Analysis<'a>,
    after: &'a Analysis<'a>,
    pairing: &'a Pairing,
    /// What the schema makes of each key of the result, by the key's offset. A key that it has no place for is absent.
    slots: FxHashMap<usize, Slot>,
    /// The indices of the result's keys whose maps take any key.
    free_form_maps: FxHashSet<usize>,
}

impl<'a> Placement<'a> {
    pub(crate) fn new(
        schema: &Schema,
        before: &'a Analysis<'a>,
        after: &'a Analysis<'a>,
        pairing: &'a Pairing,
    ) -> Self {
        let mut slots = FxHashMap::default();
        for root in after.roots() {
            slots::each_key(schema, root, &mut |key, slot| {
                slots.insert(key.span().start, slot);
            });
        }
        // A field is no place for a list or a map that the server cannot decode there.
        for error in after.errors() {
            if let Cause::WrongType { node, .. } = error.cause
                && !is_scalar(node)
                && let Some(key) = node.key()
            {
                slots.remove(&key.span().start);
            }
        }
        let mut free_form_maps = FxHashSet::default();
        for token in &after.tokens {
            if slots.get(&token.span.start) == Some(&Slot::FreeForm)
                && let Some(map) = token.parent
            {
                free_form_maps.insert(map);
            }
        }
        Self {
            before,
            after,
            pairing,
            slots,
            free_form_maps,
        }
    }

    /// Each objection, with the span of its key in the result.
    pub(crate) fn objections(&self) -> Vec<(Objection, Span)> {
        let mut objections = Vec::new();
        let mut seen_parents = FxHashSet::default();
        let mut seen_keys = FxHashSet::default();
        for (index, new) in self.after.tokens.iter().enumerate() {
            if new.kind != TokenKind::Key {
                continue;
            }
            // A key that starts an item could as well continue the item above, unless an earlier item has that key.
            let is_first_under_parent = seen_parents.insert(new.parent);
            let is_first_of_its_name = seen_keys.insert((new.parent, &*new.text));
            let may_continue_item = new.starts_item && !is_first_under_parent && is_first_of_its_name;

            let objection = match self.pairing.old_index(index).map(|old| &self.before.tokens[old]) {
                None => self.objection_to_added(new),
                Some(old) if self.has_moved(old, new) => self.objection_to_moved(old, new, may_continue_item),
                Some(old) if old.text != new.text && self.slot(new).is_none() => self.objection_to_unknown(),
                Some(_) => None,
            };
            if let Some(objection) = objection {
                objections.push((objection, new.span));
            }
        }
        objections
    }

    fn slot(&self, new: &Token) -> Option<&Slot> {
        self.slots.get(&new.span.start)
    }

    /// For a key that the patch has touched, and that has no slot. In a result that does not parse, no key has one.
    fn objection_to_unknown(&self) -> Option<Objection> {
        self.after.parses().then_some(Objection::LeavesFault)
    }

    fn objection_to_added(&self, new: &Token) -> Option<Objection> {
        match self.slot(new) {
            None => self.objection_to_unknown(),
            Some(Slot::FreeForm) => Some(Objection::HidesField),
            Some(Slot::Field) => None,
        }
    }

    fn objection_to_moved(&self, old: &Token, new: &Token, may_continue_item: bool) -> Option<Objection> {
        match self.slot(new) {
            None => self.objection_to_unknown(),
            Some(Slot::FreeForm) if self.is_plainly_an_entry(old, new) => None,
            Some(Slot::FreeForm) => Some(Objection::HidesField),
            // As an item of its own, the `ports` of a NetworkPolicy's rule are open to everyone.
            Some(Slot::Field) if may_continue_item => Some(Objection::MakesItem),
            Some(Slot::Field) if self.changes_branch(old, new) || self.leaves_plausible_map(old, new) => {
                Some(Objection::ChangesOwner)
            }
            Some(Slot::Field) => None,
        }
    }

    fn has_moved(&self, old: &Token, new: &Token) -> bool {
        !self.pairing.is_same(old.parent, new.parent)
    }

    /// Whether the key follows the same key as before, so that at most its indentation has changed.
    fn keeps_its_line(&self, old: &Token, new: &Token) -> bool {
        self.pairing.is_same(old.previous_key, new.previous_key)
    }

    /// Whether the text itself shows that the key is an entry of the free-form map that it has moved to.
    fn is_plainly_an_entry(&self, old: &Token, new: &Token) -> bool {
        let Some(map) = new.parent else { return false };
        let Some(map_before) = self.pairing.old_index(map) else {
            return self.after.tokens[map].text == SELECTOR_WRAPPER && !looks_like_field(new);
        };
        if let Some(old_parent) = old.parent
            && self.pairing.is_dropped(old_parent)
            && self.before.tokens[old_parent].text == SELECTOR_WRAPPER
        {
            return true;
        }
        // Otherwise only its indentation may change. A key that lined up as a field may be one that the schema lacks,
        // unless the map above it is waiting for entries, or its name is one that no field has.
        let map_was_empty = !self.before.tokens[map_before].has_children;
        let was_out_of_line = !self.before.parses() && !looks_like_field(new);
        let cannot_be_field = new.text.contains(['.', '/']) || !new.text.contains(char::is_lowercase);
        let is_plain_by_name = cannot_be_field && !may_belong_to_sibling_map(new, &self.after.tokens[map]);
        self.keeps_its_line(old, new) && (map_was_empty || was_out_of_line || is_plain_by_name)
    }

    /// Whether the key goes neither straight up nor straight down the tree. That changes what it is about: the
    /// `namespace` of a reference is not the object's own.
    fn changes_branch(&self, old: &Token, new: &Token) -> bool {
        let (Some(old_parent), Some(new_parent)) = (old.parent, new.parent) else {
            return false;
        };
        // Where only the indentation changes, the old parent is just what the mistake made it seem.
        if self.keeps_its_line(old, new) {
            return false;
        }
        let goes_down = self
            .after
            .ancestors(new)
            .any(|key| self.pairing.old_index(key) == Some(old_parent));
        let goes_up = self
            .before
            .ancestors(old)
            .any(|key| self.pairing.new_index(key) == Some(new_parent));
        // A Pod's `securityContext` and a container's are easily confused.
        let keeps_parent_name = self.before.tokens[old_parent].text == self.after.tokens[new_parent].text;
        !goes_down && !goes_up && !keeps_parent_name
    }

    /// Whether the key leaves a map for which its author may well have meant it.
    fn leaves_plausible_map(&self, old: &Token, new: &Token) -> bool {
        let Some(old_parent) = old.parent else { return false };
        let old_map = self.pairing.new_index(old_parent);
        let stays_inside = self.after.ancestors(new).any(|key| Some(key) == old_map);
        if stays_inside {
            return false;
        }
        let was_under = |suffix: &str| {
            let mut keys = self.before.ancestors(old);
            keys.any(|key| self.before.tokens[key].text.ends_with(suffix))
        };
        // People expect these keys in places that do not have them. Moved, they would apply to something else.
        let is_expected_there = match &*new.text {
            "command" | "args" | "env" => was_under("Probe") || was_under("lifecycle"),
            "namespace" | "deprecated" => true,
            _ => false,
        };
        let was_in_free_form_map = old_map.is_some_and(|map| self.free_form_maps.contains(&map));
        let may_be_label = was_in_free_form_map && !old.opens_block && !looks_like_field(new);
        (is_expected_there && self.before.parses()) || may_be_label
    }
}

/// Whether a key that follows `labels` may be an annotation whose own parent was lost, or the other way round.
fn may_belong_to_sibling_map(key: &Token, map: &Token) -> bool {
    let is_recommended_label = key.text.starts_with("app.kubernetes.io/");
    match &*map.text {
        "labels" => key.text.contains('/') && !is_recommended_label,
        "annotations" => is_recommended_label,
        _ => false,
    }
}

/// Whether the key is in camel case, which labels and file names seldom are.
fn looks_like_field(key: &Token) -> bool {
    key.text.bytes().all(|byte| byte.is_ascii_alphabetic())
        && key.text.starts_with(char::is_lowercase)
        && key.text.contains(char::is_uppercase)
}
