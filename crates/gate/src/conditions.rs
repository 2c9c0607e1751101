//! What must hold of a text and its patch for the patch to be sure. That it is the clear winner is left to `repair`.

use manifix_check::{Cause, Checker, Finding, migration, slots};
use manifix_diagnostic::{Patch, SourceMap, Span};
use manifix_schema::Schema;
use manifix_yaml::{Node, Value, resolve_plain};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Analysis, is_scalar, parse};
use crate::objection::Objection;
use crate::pairing::Pairing;
use crate::placement::Placement;
use crate::sites::EditSites;
use crate::tokens::{Token, TokenKind};

/// What a patch sets out to do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// To undo a mistake, so that the same keys and values say what their author meant.
    Correction,
    /// To say the same in a newer API version, which has other keys.
    Migration,
}

/// A condition that does not hold.
pub(crate) struct Refusal {
    pub(crate) objection: Objection,
    /// Where, in the text before the patch. `None` if it is about the document as a whole.
    pub(crate) span: Option<Span>,
}

/// Every objection to applying `patch` to `text`.
pub(crate) fn check(checker: &Checker, text: &str, patch: &Patch, sites: &EditSites, purpose: Purpose) -> Vec<Refusal> {
    let old_text = replace_bare_carriage_returns(text);
    let new_text = patch.apply(&old_text);
    let old_documents = parse(&old_text);
    let new_documents = parse(&new_text);
    let before = Analysis::new(checker, &old_text, &old_documents);
    let after = Analysis::new(checker, &new_text, &new_documents);
    let source_map = patch.source_map();
    let mut review = Review {
        schema: checker.schema(),
        purpose,
        before: &before,
        after: &after,
        pairing: &Pairing::new(&before.tokens, &after.tokens, &source_map, sites),
        sections: &sections(&after, &source_map),
        sites,
        source_map,
        refusals: Vec::new(),
    };

    // The order matters, because the user is told the first objection to a fix.
    review.require_result_is_read_in_full();
    review.require_known_kind();
    review.require_whole_object();
    match purpose {
        Purpose::Correction => {
            review.require_no_token_dropped();
            review.require_dropped_keys_were_only_parents();
            review.require_no_token_added();
            review.require_only_names_become_items();
            review.require_new_items_are_single();
            review.require_fields_of_other_releases_stay();
            review.require_unknown_fields_keep_their_values();
            review.require_keys_are_well_placed();
        }
        Purpose::Migration => {
            review.require_values_are_carried_over();
            review.require_same_behaviour();
        }
    }
    review.refusals
}

/// YAML ends a line at a bare carriage return, and the tokenizer does not. A line feed in its place keeps every offset.
fn replace_bare_carriage_returns(text: &str) -> String {
    let parts: Vec<_> = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect();
    parts.join("\r\n")
}

/// One object of a List, or else the whole text. What is wrong in one says nothing against the fixes of another.
#[derive(Clone, Copy)]
struct Section {
    before: Span,
    after: Span,
}

fn sections(after: &Analysis, source_map: &SourceMap) -> Vec<Section> {
    let old_border = |offset: usize| match offset {
        0 | usize::MAX => offset,
        _ => source_map.nearest_source(offset).start,
    };
    let section = |after: Span| Section {
        before: Span::new(old_border(after.start), old_border(after.end)),
        after,
    };
    after.sections().into_iter().map(section).collect()
}

/// Each `require_*` method is one condition, and adds a refusal wherever that does not hold.
struct Review<'a> {
    schema: &'a Schema,
    purpose: Purpose,
    before: &'a Analysis<'a>,
    after: &'a Analysis<'a>,
    pairing: &'a Pairing,
    sections: &'a [Section],
    sites: &'a EditSites,
    /// Leads from the text after the patch to the text before.
    source_map: SourceMap,
    refusals: Vec<Refusal>,
}

impl Review<'_> {
    /// The result parses, and loses no more to duplicate keys than the text did.
    fn require_result_is_read_in_full(&mut self) {
        // In a text that parsed, a syntax error is the doing of a fix near it.
        if let Some(error) = self.after.syntax_error()
            && self.before.parses()
        {
            return self.refuse_at(Objection::LeavesFault, self.source_map.nearest_source(error.span.start));
        }
        if !self.after.parses() || self.after.drops_text() {
            return self.refuse_document(Objection::LeavesFault);
        }
        let mut tokens = self.after.tokens.iter().peekable();
        for &section in self.sections {
            // An empty block scalar suggests that the lines after it were meant as its content.
            let mut has_empty_scalar = false;
            while let Some(token) = tokens.next_if(|token| token.span.start < section.after.end) {
                has_empty_scalar |= token.lacks_its_content();
            }
            let duplicates = self.after.duplicate_keys_in(section.after);
            if has_empty_scalar {
                self.refuse_section(Objection::LeavesFault, section);
            } else if duplicates.len() > self.before.duplicate_keys_in(section.before).len() {
                self.refuse_new_duplicates(duplicates, section);
            }
        }
    }

    /// Blames the fixes that wrote any of the `keys`, or else all those of the section.
    fn refuse_new_duplicates(&mut self, keys: &[Span], section: Section) {
        let refusals_before = self.refusals.len();
        let mut written = keys.to_vec();
        written.retain(|&key| self.source_map.source(key).is_none());
        // A parent that one fix adds can wait for the next round, when another has corrected the one that is there.
        let added: FxHashSet<usize> = self
            .pairing
            .added()
            .map(|new| self.after.tokens[new].span.start)
            .collect();
        if written.iter().any(|key| added.contains(&key.start)) {
            written.retain(|key| added.contains(&key.start));
        }
        for key in written {
            self.refuse_at(Objection::LosesValue, self.source_map.nearest_source(key.start));
        }
        if self.refusals.len() == refusals_before {
            self.refuse_section(Objection::LosesValue, section);
        }
    }

    /// Each object names a known kind, with an `apiVersion` and a `kind` that stood at the top level before.
    fn require_known_kind(&mut self) {
        // A kustomization or a patch is known by its place in an overlay.
        if self.schema.document_type.is_some() {
            return;
        }
        let Self {
            before, after, pairing, ..
        } = *self;
        let is_known = |root: Node| slots::type_of_object(self.schema, root).is_some();
        let was_list = before.roots().any(|root| root.value() == Value::List);
        let lifts_nested_header = pairing
            .pairs()
            .any(|(old, new)| after.tokens[new].is_header_key() && before.tokens[old].parent.is_some());
        // A kind that is only a typo away may be another tool's, unless the body fits it.
        let is_header_value = |new: usize| after.parent_of(&after.tokens[new]).is_some_and(Token::is_header_key);
        let corrects_header = self.purpose == Purpose::Correction && pairing.respelt().any(is_header_value);
        let is_unproven = corrects_header && !after.has_expected_structure();
        if !after.roots().all(is_known) || was_list || lifts_nested_header || is_unproven {
            self.refuse_document(Objection::NotAKnownKind);
        }
    }

    /// The document is no Kustomize or kubectl patch, which is a well-formed part of an object. So the result has all
    /// its required fields, or lacks just one of an object that was plainly damaged.
    fn require_whole_object(&mut self) {
        for &section in self.sections {
            let missing = self.after.count_missing_fields(section.after);
            let may_be_patch = match self.purpose {
                Purpose::Correction => {
                    let tolerated = if self.before.decodes(section.before) { 0 } else { 1 };
                    missing > tolerated
                }
                Purpose::Migration => missing > 0 || self.before.roots().all(has_no_body),
            };
            if may_be_patch {
                self.refuse_section(Objection::MayBePatch, section);
            }
        }
    }

    /// Every token is still there, perhaps respelt. Only a known parent key may go, or a `[]` that has been filled.
    fn require_no_token_dropped(&mut self) {
        let Self {
            before, after, pairing, ..
        } = *self;
        for index in pairing.dropped() {
            let token = &before.tokens[index];
            // An unknown parent may be there to switch its children off, as `disabled:` is.
            let is_known_parent = token.has_children && self.schema.has_field(&token.text);
            // A template leaves `[]` where its user then adds the items.
            let parent_after = token.parent.and_then(|parent| pairing.new_index(parent));
            let is_filled =
                token.is_empty_collection() && parent_after.is_some_and(|key| after.tokens[key].has_children);
            if !is_known_parent && !is_filled {
                self.refuse_at(Objection::to_changing(token.kind), token.span);
            }
        }
    }

    /// A key that held a value was no mere parent, and one whose children get a new parent has been renamed.
    fn require_dropped_keys_were_only_parents(&mut self) {
        let Self {
            before, after, pairing, ..
        } = *self;
        for (old, new) in pairing.pairs() {
            let old = &before.tokens[old];
            let Some(dropped_key) = old.parent.filter(|&parent| pairing.is_dropped(parent)) else {
                continue;
            };
            let has_added_parent = after.tokens[new].parent.is_some_and(|parent| pairing.is_added(parent));
            if old.kind != TokenKind::Key || has_added_parent {
                self.refuse_at(Objection::ChangesKey, before.tokens[dropped_key].span);
            }
        }
    }

    /// No token is new, except a parent key.
    fn require_no_token_added(&mut self) {
        for index in self.pairing.added() {
            let token = &self.after.tokens[index];
            if !token.has_children {
                self.refuse_in_result(Objection::to_changing(token.kind), token.span);
            }
        }
    }

    /// One name means the same as a list of that name. But `ingress: {}` is not `ingress: [{}]`, which lets everything
    /// in, and `required: true` does not name a field.
    fn require_only_names_become_items(&mut self) {
        for (old, new) in self.pairing.pairs() {
            let old = &self.before.tokens[old];
            let becomes_item = old.kind == TokenKind::Value && !old.starts_item && self.after.tokens[new].starts_item;
            if !becomes_item {
                continue;
            }
            let is_name = matches!(resolve_plain(&old.text), Value::Str(_)) && !old.is_empty_collection();
            // `-watch` may be an item already, that only lacks its space.
            let may_have_dash = old.text.starts_with('-') && !old.text.starts_with("--");
            if !is_name || may_have_dash {
                self.refuse_at(Objection::MakesItem, old.span);
            }
        }
    }

    /// Where the first key of a new item comes again, a further item has lost its dash. One dash would merge them all.
    fn require_new_items_are_single(&mut self) {
        for (old, new) in self.pairing.pairs() {
            let (old, new) = (&self.before.tokens[old], &self.after.tokens[new]);
            if new.starts_item && !old.starts_item && !self.after.duplicate_keys_in(new.span).is_empty() {
                self.refuse_at(Objection::LosesValue, old.span);
            }
        }
    }

    /// Such a field may stand just where it was meant to, for another cluster.
    fn require_fields_of_other_releases_stay(&mut self) {
        for &section in self.sections {
            let count_before = self.before.count_fields_of_other_releases(section.before);
            if self.after.count_fields_of_other_releases(section.after) < count_before {
                self.refuse_section(Objection::MovesFieldOfOtherRelease, section);
            }
        }
    }

    /// While a field is still unknown, nothing says what type its value should have.
    fn require_unknown_fields_keep_their_values(&mut self) {
        let mut old_values = FxHashMap::default();
        for entry in self.before.unknown_fields() {
            old_values.insert(entry.key.span().start, entry.value);
        }
        for entry in self.after.unknown_fields() {
            if let Some(old_value) = old_values.get(&self.old_offset(entry.key.span().start))
                && is_scalar(entry.value)
                && old_value.value() != entry.value.value()
            {
                self.refuse_at(Objection::LeavesFault, old_value.span());
            }
        }
    }

    fn require_keys_are_well_placed(&mut self) {
        let placement = Placement::new(self.schema, self.before, self.after, self.pairing);
        for (objection, span) in placement.objections() {
            self.refuse_in_result(objection, span);
        }
    }

    /// A migration renames keys and writes defaults out. But it keeps every value and comment, and edits no anchor.
    fn require_values_are_carried_over(&mut self) {
        let Self {
            before, after, pairing, ..
        } = *self;
        // A value that stood twice may come to stand once, so it is enough that the result has it anywhere.
        let in_result: FxHashSet<_> = after.tokens.iter().map(Token::identity).collect();
        for index in pairing.dropped() {
            let token = &before.tokens[index];
            let is_api_version = before.parent_of(token).is_some_and(|key| key.text == "apiVersion");
            if token.kind != TokenKind::Key && !is_api_version && !in_result.contains(&token.identity()) {
                self.refuse_at(Objection::to_changing(token.kind), token.span);
            }
        }
        for index in pairing.added() {
            let token = &after.tokens[index];
            if token.kind == TokenKind::AliasedLine {
                self.refuse_in_result(Objection::ChangesAliases, token.span);
            }
        }
    }

    /// An object that has changed its version is valid in the new one, and writes out each default that differs.
    fn require_same_behaviour(&mut self) {
        for (old, new) in self.before.objects().into_iter().zip(self.after.objects()) {
            let old_version = api_version(old);
            if old_version == api_version(new) {
                continue;
            }
            let behaves_differently = migration::unavoidable_change(old_version, old).is_some()
                || !migration::changed_defaults(old_version, new).is_empty();
            // A scalar in the wrong quotes says nothing against the new version.
            let is_in_new_object = |error: &Finding| {
                let is_about_quotes = matches!(error.cause, Cause::WrongType { node, .. } if is_scalar(node));
                new.span().contains(error.span) && !is_about_quotes
            };
            if behaves_differently {
                self.refuse_at(Objection::ChangesDefault, old.span());
            } else if self.after.errors_in(new.span()).any(is_in_new_object) {
                self.refuse_at(Objection::LeavesFault, old.span());
            }
        }
        if !self.before.parses() {
            self.refuse_document(Objection::LeavesFault);
        }
    }

    fn refuse_document(&mut self, objection: Objection) {
        self.refusals.push(Refusal { objection, span: None });
    }

    fn refuse_section(&mut self, objection: Objection, section: Section) {
        if self.sections.len() == 1 {
            return self.refuse_document(objection);
        }
        for site in self.sites.touching(section.before) {
            self.refuse_at(objection, site.span);
        }
    }

    /// `span` is in the text before the patch.
    fn refuse_at(&mut self, objection: Objection, span: Span) {
        self.refusals.push(Refusal {
            objection,
            span: Some(span),
        });
    }

    /// `span` is in the text after the patch.
    fn refuse_in_result(&mut self, objection: Objection, span: Span) {
        self.refuse_at(
            objection,
            Span::new(self.old_offset(span.start), self.old_offset(span.end)),
        );
    }

    fn old_offset(&self, new_offset: usize) -> usize {
        self.source_map.nearest_source(new_offset).start
    }
}

fn has_no_body(object: Node) -> bool {
    let mut entries = object.entries();
    entries.all(|entry| matches!(entry.name(), "apiVersion" | "kind" | "metadata"))
}

fn api_version(object: Node<'_>) -> &str {
    object.get("apiVersion").and_then(Node::as_str).unwrap_or_default()
}
