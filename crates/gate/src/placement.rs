//! The conditions on where a key ends up.
//!
//! That an error is gone proves little. It is gone under any parent that takes every key, and in any object that
//! happens to have a field of that name.

use manifix_check::Cause;
use manifix_check::slots::{self, Slot};
use manifix_diagnostic::Span;
use manifix_schema::{Schema, TypeId};
use manifix_yaml::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Analysis, is_scalar};
use crate::objection::Objection;
use crate::pairing::Pairing;
use crate::tokens::{Token, TokenKind};

/// Some selectors need this key around their entries, and others refuse it.
const SELECTOR_WRAPPER: &str = "matchLabels";

/// The key under which a CRD's schema names the fields of an object.
const PROPERTIES: &str = "properties";

/// In its methods, `old` and `new` are the same key before and after the patch.
pub(crate) struct Placement<'a> {
    schema: &'a Schema,
    before: &'a Analysis<'a>,
    after: &'a Analysis<'a>,
    pairing: &'a Pairing,
    /// What the schema makes of each key of the result, by the key's offset. A key that it has no place for is absent.
    slots: FxHashMap<usize, Slot>,
    /// The type of each such key's value.
    value_types: FxHashMap<usize, TypeId>,
    /// The indices of the result's keys whose maps take any key.
    free_form_maps: FxHashSet<usize>,
    /// The offsets of the keys before the patch that a newer CRD than the catalogue's may have just where they stand.
    newer_fields: FxHashSet<usize>,
    /// Those of the keys in a CRD that may be properties of the object that they stand in.
    bare_properties: FxHashSet<usize>,
}

impl<'a> Placement<'a> {
    pub(crate) fn new(
        schema: &'a Schema,
        before: &'a Analysis<'a>,
        after: &'a Analysis<'a>,
        pairing: &'a Pairing,
    ) -> Self {
        let mut slots = FxHashMap::default();
        let mut value_types = FxHashMap::default();
        for root in after.roots() {
            slots::each_key(schema, root, &mut |key, slot, value_type| {
                slots.insert(key.span().start, slot);
                value_types.insert(key.span().start, value_type);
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
            schema,
            before,
            after,
            pairing,
            slots,
            value_types,
            free_form_maps,
            newer_fields: newer_fields(before),
            bare_properties: bare_properties(before),
        }
    }

    /// Each objection, with the span of its key in the result.
    pub(crate) fn objections(&self) -> Vec<(Objection, Span)> {
        let mut objections = Vec::new();
        let mut seen_parents = FxHashSet::default();
        let mut seen_keys = FxHashSet::default();
        let mut maps_with_entries = FxHashSet::default();
        for (index, new) in self.after.tokens.iter().enumerate() {
            if new.kind != TokenKind::Key {
                continue;
            }
            // A key that starts an item could as well continue the item above, unless an earlier item has that key.
            let is_first_under_parent = seen_parents.insert(new.parent);
            let is_first_of_its_name = seen_keys.insert((new.parent, &*new.text));
            let may_continue_item = new.starts_item && !is_first_under_parent && is_first_of_its_name;

            // An item after the entries of a map may be all that is left of a list whose key was lost.
            let old = self.pairing.old_index(index).map(|old| &self.before.tokens[old]);
            let was_item = old.is_some_and(|old| old.starts_item);
            if is_first_under_parent && !was_item {
                maps_with_entries.insert(new.parent);
            }
            let may_be_field = new.text.chars().all(char::is_alphanumeric);
            let joins_entries = was_item && may_be_field && maps_with_entries.contains(&new.parent);

            let objection = match old {
                Some(_) if joins_entries && self.slot(new) == Some(&Slot::FreeForm) => Some(Objection::HidesField),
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
            Some(Slot::Field) if self.carries_off_newer_field(old, new) => Some(Objection::MayBeNewerField),
            Some(Slot::Field) if self.changes_branch(old, new) || self.leaves_plausible_map(old, new) => {
                Some(Objection::ChangesOwner)
            }
            Some(Slot::Field) if self.is_captured(old, new) => Some(Objection::ChangesOwner),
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

    /// Whether the key was a field where it stood, and a block beside it has moved and taken it along.
    fn is_captured(&self, old: &Token, new: &Token) -> bool {
        let (Some(old_parent), Some(new_parent)) = (old.parent, new.parent) else {
            return false;
        };
        let (Some(old_map), Some(block)) = (self.pairing.new_index(old_parent), self.pairing.old_index(new_parent))
        else {
            return false;
        };
        let block = &self.before.tokens[block];
        let stood_beside = block.parent == old.parent && block.has_children;
        let old_map_type = self.value_types.get(&self.after.tokens[old_map].span.start);
        let was_field = old_map_type.is_some_and(|&map_type| slots::has_field(self.schema, map_type, &old.text));
        stood_beside && was_field && self.has_moved(block, &self.after.tokens[new_parent])
    }

    /// A slip of indentation or a lost parent explains itself. A key that stands lines away from its place does not.
    fn carries_off_newer_field(&self, old: &Token, new: &Token) -> bool {
        let keeps_old_map = old.parent.is_some_and(|map| !self.pairing.is_dropped(map));
        let had_new_map = new.parent.is_some_and(|map| self.pairing.old_index(map).is_some());
        self.newer_fields.contains(&old.span.start) && keeps_old_map && had_new_map && !self.keeps_its_line(old, new)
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
        // In a CRD every level takes the same keywords, and any name as a property.
        let was_among_properties = self.before.tokens[old_parent].text == PROPERTIES && !self.keeps_its_line(old, new);
        let may_be_of_this_schema = was_among_properties || self.bare_properties.contains(&old.span.start);
        (is_expected_there && self.before.parses()) || may_be_label || may_be_of_this_schema
    }
}

/// The offsets of the keys that only the catalogue refuses, but for those whose name is required elsewhere.
fn newer_fields(analysis: &Analysis) -> FxHashSet<usize> {
    let mut missing = FxHashSet::default();
    for error in analysis.errors() {
        if let Cause::MissingField { path, .. } = &error.cause {
            missing.insert(path.as_str());
        }
    }
    let mut offsets = FxHashSet::default();
    for error in analysis.errors().filter(|error| error.caveat.is_some()) {
        if let Cause::UnknownField { entry, .. } = error.cause
            && !missing.contains(entry.name())
        {
            offsets.insert(entry.key.span().start);
        }
    }
    offsets
}

/// The offsets of the unknown keys in a schema of `type: object` that says nothing else of what the object holds.
fn bare_properties(analysis: &Analysis) -> FxHashSet<usize> {
    const CONTENTS: [&str; 3] = [
        PROPERTIES,
        "additionalProperties",
        "x-kubernetes-preserve-unknown-fields",
    ];
    let mut lacks_contents_by_map = FxHashMap::default();
    let mut offsets = FxHashSet::default();
    for entry in analysis.unknown_fields() {
        let Some(map) = entry.key.parent() else { continue };
        let lacks_contents = lacks_contents_by_map.entry(map.span().start).or_insert_with(|| {
            let is_object = map.get("type").and_then(Node::as_str) == Some("object");
            is_object && CONTENTS.iter().all(|key| map.get(key).is_none())
        });
        if *lacks_contents {
            offsets.insert(entry.key.span().start);
        }
    }
    offsets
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
