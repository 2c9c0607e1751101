//! What a chart's text tells of how its keys are spelt, and where its templates look for them.

use manifix_check::Finding;
use manifix_check::spelling::is_within_distance;
use manifix_diagnostic::{Edit, RuleCode, Span};
use manifix_helm::Rendering;
use manifix_helm::template::Source;
use manifix_yaml::outline::{self, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::candidate::{Candidate, Mistake, Support, replace};
use super::super::costs::{self, Cost};
use super::{Scene, suspects};
use crate::project::chart::draft::Draft;

/// What stands for the parent of a key at the top level of the values.
const ROOT: &str = "Values";
/// The most labels of one document that are compared with each other.
const MAX_LABELS: usize = 100;
/// A file that is longer than this is data, and says little of how keys are spelt.
const MAX_PROSE_BYTES: usize = 512 << 10;

/// A line of a values file that starts with a key.
pub(super) struct Key<'a> {
    pub(super) name: &'a str,
    pub(super) span: Span,
    pub(super) column: usize,
    /// Indexes of the key that it is under, and of the one before it there.
    pub(super) parent: Option<usize>,
    pub(super) previous: Option<usize>,
}

/// The keys of a values file, going by indentation alone.
pub(super) struct Keys<'a>(pub(super) Vec<Key<'a>>);

impl<'a> Keys<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let mut keys: Vec<Key> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for line in outline::structural_lines(text) {
            let shape = Shape::read(line.content);
            let Some(name) = shape.key else { continue };
            let column = line.indent.len() + shape.body;
            let mut previous = None;
            while let Some(closed) = open.pop_if(|open| keys[*open].column >= column) {
                previous = Some(closed);
            }
            keys.push(Key {
                name: name.of(line.content),
                span: name.shifted(line.content_span().start),
                column,
                parent: open.last().copied(),
                previous,
            });
            open.push(keys.len() - 1);
        }
        Self(keys)
    }

    /// The names from the top level down to the key at `index`.
    pub(super) fn path(&self, index: Option<usize>) -> Vec<&'a str> {
        let upwards = std::iter::successors(index, |&index| self.0[index].parent);
        let mut path: Vec<&str> = upwards.map(|index| self.0[index].name).collect();
        path.reverse();
        path
    }

    pub(super) fn name_of(&self, index: Option<usize>) -> &'a str {
        index.map_or(ROOT, |index| self.0[index].name)
    }
}

/// The fields that follow each field anywhere in the templates, such as `tag` after `image`. Unlike what a rendering
/// has read, that takes in the blocks that are switched off.
pub(super) struct Mentions<'a>(FxHashMap<&'a str, FxHashSet<&'a str>>);

impl<'a> Mentions<'a> {
    pub(super) fn of(draft: &Draft, rendering: &'a Rendering) -> Self {
        let mut followers: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
        let files = draft.tree.files_under("".as_ref());
        for syntax in files.filter_map(|(_, file)| rendering.syntax(file.id)) {
            let pipelines = syntax.actions().into_iter().filter_map(|action| action.pipeline);
            let commands = pipelines.flat_map(|pipeline| pipeline.all_commands());
            for operand in commands.flat_map(|command| &command.operands) {
                for pair in operand.fields.windows(2) {
                    followers.entry(&pair[0].text).or_default().insert(&pair[1].text);
                }
            }
        }
        Self(followers)
    }

    pub(super) fn has(&self, parent: &str, key: &str) -> bool {
        self.0.get(parent).is_some_and(|followers| followers.contains(key))
    }

    pub(super) fn under(&self, parent: &str) -> impl Iterator<Item = &'a str> {
        self.0.get(parent).into_iter().flatten().copied()
    }

    /// How many of `keys` stand where the templates look for them.
    pub(super) fn count_in(&self, keys: &Keys) -> usize {
        let is_mentioned = |key: &&Key| self.has(keys.name_of(key.parent), key.name);
        keys.0.iter().filter(is_mentioned).count()
    }
}

/// The cost of changing `written` to `meant`. Of two spellings, the one that the chart has more often is the right one.
pub(super) fn cost_of_respelling(draft: &Draft, written: &str, meant: &str) -> Cost {
    let count = |word: &str| -> usize {
        let texts = draft
            .tree
            .files_under("".as_ref())
            .filter_map(|(_, file)| file.content.text());
        let prose = texts.filter(|text| text.len() <= MAX_PROSE_BYTES);
        prose.map(|text| count_word(text, word)).sum()
    };
    match count(written).cmp(&count(meant)) {
        std::cmp::Ordering::Less => costs::SLIP - costs::EVIDENCE,
        std::cmp::Ordering::Equal => costs::SLIP,
        std::cmp::Ordering::Greater => costs::SLIP + costs::AGAINST_EVIDENCE,
    }
}

fn count_word(text: &str, word: &str) -> usize {
    let is_whole = |&(start, _): &(usize, &str)| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + word.len()..].starts_with(char::is_alphanumeric)
    };
    text.match_indices(word).filter(is_whole).count()
}

/// For a selector that misses its own Pods: each label whose key is nearly that of another.
pub(super) fn misspelt_labels(scene: &Scene, findings: &[Finding]) -> Vec<Candidate> {
    if findings
        .iter()
        .all(|finding| finding.rule.code != RuleCode::SelectorMismatch)
    {
        return Vec::new();
    }
    let mut labels = Vec::new();
    for (index, line) in scene.lines.iter().enumerate() {
        let Some(key) = Shape::read(line.content).key else {
            continue;
        };
        let parent = suspects::parent_key(&scene.lines, index, line.indent.len());
        if matches!(parent.as_deref(), Some("labels" | "matchLabels")) && labels.len() < MAX_LABELS {
            labels.push(key.shifted(line.content_span().start));
        }
    }

    let text = scene.document.text;
    let mut candidates = Vec::new();
    for &span in &labels {
        let written = span.of(text);
        let is_near = |other: &&str| *other != written && is_within_distance(written, other, 2);
        let Some(meant) = labels.iter().map(|other| other.of(text)).find(is_near) else {
            continue;
        };
        let pieces: Vec<_> = scene.document.pieces_in(span).map(|piece| piece.source()).collect();
        let [Source::Copied { span: place, .. }] = pieces[..] else {
            continue;
        };
        let cost = cost_of_respelling(scene.draft, written, meant);
        let mistake = Mistake::MisspeltKey {
            written: written.to_owned(),
            meant: meant.to_owned(),
        };
        let candidate = Candidate::new(mistake, place, vec![replace(place, meant)], cost);
        candidates.push(
            candidate
                .with_support(Support::Guess)
                .with_preview(vec![Edit::replace(span, meant)]),
        );
    }
    candidates
}
