//! Finds what has become of each token of a text after a patch.

use std::collections::VecDeque;

use manifix_diagnostic::{SourceMap, Span};
use rustc_hash::FxHashMap;

use crate::respelling::is_respelling;
use crate::sites::EditSites;
use crate::tokens::Token;

/// A token's new spelling is looked for among this many unpaired tokens, which keeps pairing from taking quadratic
/// time. Tokens change in the order of the text, so it is seldom further. If it is, the token counts as dropped.
const MAX_LOOK_AHEAD: usize = 64;

/// Pairs the old tokens, from before a patch, with the new ones. A token is known by its index.
pub(crate) struct Pairing {
    old_to_new: Vec<Option<usize>>,
    new_to_old: Vec<Option<usize>>,
    /// The new tokens whose text differs from that of their old ones.
    respelt: Vec<usize>,
}

/// Old and new tokens that may be paired with each other, in the order of the text.
#[derive(Clone, Default)]
struct Unpaired {
    dropped: Vec<usize>,
    added: VecDeque<usize>,
}

impl Pairing {
    pub(crate) fn new(before: &[Token], after: &[Token], source_map: &SourceMap, sites: &EditSites) -> Self {
        let mut pairing = Self {
            old_to_new: vec![None; before.len()],
            new_to_old: vec![None; after.len()],
            respelt: Vec::new(),
        };
        // Each pass takes what the ones before it have left, and has weaker evidence.
        pairing.pair_unmoved(before, after, source_map);
        // Many fixes may drop and add the same word, so those of each fix are paired with each other first.
        let mut by_fix = vec![Unpaired::default(); sites.fix_count];
        for old in pairing.dropped() {
            if let Some(fix) = sites.nearest_fix(before[old].span) {
                by_fix[fix].dropped.push(old);
            }
        }
        for new in pairing.added() {
            if let Some(fix) = sites.nearest_fix(source_map.nearest_source(after[new].span.start)) {
                by_fix[fix].added.push_back(new);
            }
        }
        for unpaired in by_fix {
            pairing.pair_changed(before, after, unpaired);
        }
        let rest = Unpaired {
            dropped: pairing.dropped().collect(),
            added: pairing.added().collect(),
        };
        pairing.pair_changed(before, after, rest);
        pairing
    }

    pub(crate) fn new_index(&self, old: usize) -> Option<usize> {
        self.old_to_new[old]
    }

    pub(crate) fn old_index(&self, new: usize) -> Option<usize> {
        self.new_to_old[new]
    }

    pub(crate) fn is_dropped(&self, old: usize) -> bool {
        self.new_index(old).is_none()
    }

    pub(crate) fn is_added(&self, new: usize) -> bool {
        self.old_index(new).is_none()
    }

    /// Whether the two are paired with each other, or both are absent.
    pub(crate) fn is_same(&self, old: Option<usize>, new: Option<usize>) -> bool {
        match (old, new) {
            (Some(old), Some(new)) => self.new_index(old) == Some(new),
            (None, None) => true,
            _ => false,
        }
    }

    /// The old index and the new index of each pair.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.old_to_new.len()).filter_map(|old| Some((old, self.new_index(old)?)))
    }

    pub(crate) fn respelt(&self) -> impl Iterator<Item = usize> {
        self.respelt.iter().copied()
    }

    pub(crate) fn dropped(&self) -> impl Iterator<Item = usize> {
        (0..self.old_to_new.len()).filter(|&old| self.is_dropped(old))
    }

    pub(crate) fn added(&self) -> impl Iterator<Item = usize> {
        (0..self.new_to_old.len()).filter(|&new| self.is_added(new))
    }

    fn pair(&mut self, old: usize, new: usize) {
        self.old_to_new[old] = Some(new);
        self.new_to_old[new] = Some(old);
    }

    /// Pairs equal tokens that start at the same place.
    fn pair_unmoved(&mut self, before: &[Token], after: &[Token], source_map: &SourceMap) {
        let mut by_start = FxHashMap::default();
        for (old, token) in before.iter().enumerate() {
            by_start.insert((token.span.start, token.kind), old);
        }
        for (new, token) in after.iter().enumerate() {
            let Some(origin) = source_map.source(Span::empty_at(token.span.start)) else {
                continue;
            };
            let old = by_start.remove(&(origin.start, token.kind));
            if let Some(old) = old
                && before[old].text == token.text
            {
                self.pair(old, new);
            }
        }
    }

    fn pair_changed(&mut self, before: &[Token], after: &[Token], mut unpaired: Unpaired) {
        self.pair_moved(before, after, &unpaired);
        unpaired.dropped.retain(|&old| self.is_dropped(old));
        unpaired.added.retain(|&new| self.is_added(new));
        self.pair_respelt(before, after, unpaired);
    }

    /// Pairs equal tokens wherever they are, in the order of the text.
    fn pair_moved(&mut self, before: &[Token], after: &[Token], unpaired: &Unpaired) {
        let mut by_identity = FxHashMap::<_, VecDeque<usize>>::default();
        for &old in &unpaired.dropped {
            by_identity.entry(before[old].identity()).or_default().push_back(old);
        }
        for &new in &unpaired.added {
            let Some(equal_tokens) = by_identity.get_mut(&after[new].identity()) else {
                continue;
            };
            if let Some(old) = equal_tokens.pop_front() {
                self.pair(old, new);
            }
        }
    }

    fn pair_respelt(&mut self, before: &[Token], after: &[Token], Unpaired { dropped, mut added }: Unpaired) {
        for old in dropped {
            let is_its_spelling = |&new: &usize| {
                let key = after[new].parent.map_or("", |parent| &after[parent].text);
                is_respelling(&before[old], &after[new], key)
            };
            let Some(position) = added.iter().take(MAX_LOOK_AHEAD).position(is_its_spelling) else {
                continue;
            };
            let new = added[position];
            added.remove(position);
            self.pair(old, new);
            self.respelt.push(new);
        }
    }
}
