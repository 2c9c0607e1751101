//! What has become of each word of a text. This file holds the whole list of ways in which a word may be respelt.
//!
//! Quotes and white space are not on the list, because `words` reads a scalar as it was typed, without them.

use std::collections::VecDeque;

use manifix_check::spelling::typo_distance;
use manifix_diagnostic::{SourceMap, Span};
use rustc_hash::FxHashMap;

use crate::words::{Role, Word};

/// Words change in the order of the text, so a word's new spelling is among the next few that are new.
const LOOK_AHEAD: usize = 64;

/// Links the words before a patch with those after it, by their indices.
pub(crate) struct Pairing {
    after_of: Vec<Option<usize>>,
    before_of: Vec<Option<usize>>,
    respelt: Vec<(usize, usize)>,
}

impl Pairing {
    pub(crate) fn new(before: &[Word], after: &[Word], source_map: &SourceMap) -> Self {
        let mut pairing = Self {
            after_of: vec![None; before.len()],
            before_of: vec![None; after.len()],
            respelt: Vec::new(),
        };
        pairing.link_words_in_place(before, after, source_map);
        pairing.link_equal_words(before, after);
        pairing.link_respelt_words(before, after);
        pairing
    }

    pub(crate) fn after(&self, before: usize) -> Option<usize> {
        self.after_of[before]
    }

    pub(crate) fn before(&self, after: usize) -> Option<usize> {
        self.before_of[after]
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.after_of
            .iter()
            .enumerate()
            .filter_map(|(old, new)| Some((old, (*new)?)))
    }

    pub(crate) fn respelt(&self) -> impl Iterator<Item = (usize, usize)> {
        self.respelt.iter().copied()
    }

    pub(crate) fn dropped(&self) -> impl Iterator<Item = usize> {
        (0..self.after_of.len()).filter(|&old| self.after_of[old].is_none())
    }

    pub(crate) fn added(&self) -> impl Iterator<Item = usize> {
        (0..self.before_of.len()).filter(|&new| self.before_of[new].is_none())
    }

    fn link(&mut self, old: usize, new: usize) {
        self.after_of[old] = Some(new);
        self.before_of[new] = Some(old);
    }

    fn link_words_in_place(&mut self, before: &[Word], after: &[Word], source_map: &SourceMap) {
        let mut by_place = FxHashMap::default();
        for (old, word) in before.iter().enumerate() {
            by_place.insert((word.span.start, word.role), old);
        }
        for (new, word) in after.iter().enumerate() {
            let origin = source_map.source(Span::empty_at(word.span.start));
            let old = origin.and_then(|origin| by_place.remove(&(origin.start, word.role)));
            if let Some(old) = old.filter(|&old| before[old].text == word.text) {
                self.link(old, new);
            }
        }
    }

    fn link_equal_words(&mut self, before: &[Word], after: &[Word]) {
        let mut unlinked = FxHashMap::<_, VecDeque<usize>>::default();
        for old in self.dropped() {
            unlinked
                .entry((before[old].role, &*before[old].text))
                .or_default()
                .push_back(old);
        }
        for new in Vec::from_iter(self.added()) {
            if let Some(old) = unlinked
                .get_mut(&(after[new].role, &*after[new].text))
                .and_then(VecDeque::pop_front)
            {
                self.link(old, new);
            }
        }
    }

    fn link_respelt_words(&mut self, before: &[Word], after: &[Word]) {
        let mut unlinked: VecDeque<_> = self.added().collect();
        for old in Vec::from_iter(self.dropped()) {
            let is_its_spelling = |&new: &usize| {
                let key = after[new].parent.map_or("", |parent| &after[parent].text);
                is_respelling(&before[old], &after[new], key)
            };
            let found = unlinked.iter().take(LOOK_AHEAD).position(is_its_spelling);
            if let Some(new) = found.and_then(|position| unlinked.remove(position)) {
                self.link(old, new);
                self.respelt.push((old, new));
            }
        }
    }
}

/// Whether `new`, which stands under `key`, can only be `old` written correctly.
fn is_respelling(old: &Word, new: &Word, key: &str) -> bool {
    let (written, meant) = (&*old.text, &*new.text);
    match (old.role, new.role) {
        (Role::Key, Role::Key) => is_typo(written, meant),
        (Role::Value, Role::Value) => match key {
            "kind" => is_typo(written, meant) || differs_in_case(written, meant),
            "apiVersion" => is_mistaken_api_version(written, meant),
            _ => differs_in_case(written, meant) || is_same_binary_unit(written, meant, key),
        },
        // An item that was indented too far, and so was read as more of the one above.
        (Role::RunOn, Role::Value) => written.strip_prefix("- ") == Some(meant),
        _ => false,
    }
}

/// One letter is wrong, lost, extra or swapped, apart from case. A changed start may be a prefix, as in `unprivileged`
/// or `_args`, and a digit or a mark may be how the author switched the field off. A key in capitals, such as `NAME`,
/// may be a variable.
fn is_typo(written: &str, meant: &str) -> bool {
    let start = |name: &str| {
        let mut letters = name.chars().map(|letter| letter.to_ascii_lowercase());
        [letters.next(), letters.next()]
    };
    let ([first, second], [meant_first, meant_second]) = (start(written), start(meant));
    let keeps_its_start =
        first == meant_first || (first == meant_second && second == meant_first && written.len() == meant.len());
    let marks = |name: &str| name.replace(|c: char| c.is_ascii_alphabetic() || c == '-' || c == '_', "");
    let has_trailing_mark = written.ends_with(['-', '_']);
    keeps_its_start
        && written.contains(char::is_lowercase)
        && marks(written) == marks(meant)
        && !has_trailing_mark
        && typo_distance(written, meant).is_some_and(|distance| distance <= 1)
}

/// As `nodeport` and `Node-Port` do from `NodePort`. In a number, case is a unit: `500m` is not `500M`.
fn differs_in_case(written: &str, meant: &str) -> bool {
    written.starts_with(|c: char| c.is_ascii_alphabetic())
        && !written.ends_with(['-', '_', ' '])
        && typo_distance(written, meant) == Some(0)
}

/// As `512mi` and `512 MiB` are `512Mi`. Of a CPU, `500mi` is more likely `500m`.
fn is_same_binary_unit(written: &str, meant: &str, key: &str) -> bool {
    let number = meant.trim_end_matches(char::is_alphabetic);
    let written_unit = written
        .strip_prefix(number)
        .unwrap_or_default()
        .trim_start()
        .trim_end_matches(['b', 'B']);
    let is_binary = !number.is_empty() && meant.ends_with('i');
    is_binary && written_unit.eq_ignore_ascii_case(&meant[number.len()..]) && !key.ends_with("cpu")
}

/// A version of the right group, the core version on a kind of another group, or a typo. Another group's name may be
/// another program's.
fn is_mistaken_api_version(written: &str, meant: &str) -> bool {
    let group = |api_version: &'_ str| api_version.rsplit_once('/').map_or("", |(group, _)| group).to_owned();
    let version = written.rsplit('/').next().unwrap_or_default();
    let is_stable_version = version
        .strip_prefix(['v', 'V'])
        .is_some_and(|number| number.parse::<u8>().is_ok());
    let has_fitting_group = group(written).is_empty() || group(written) == group(meant);
    (is_stable_version && has_fitting_group) || typo_distance(written, meant).is_some_and(|distance| distance <= 1)
}
