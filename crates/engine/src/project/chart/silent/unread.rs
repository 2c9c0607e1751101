//! Finds the keys of a values file that the chart never reads, and that nearly match one that it does.

use manifix_diagnostic::Fix;
use manifix_diagnostic::wording::{backticked, list};
use manifix_yaml::{Document, Entry, Node, Style, Value};

use super::super::usage::{KeyPath, KeyTree, Reach};
use super::MAX_WARNINGS;
use super::edits::Editor;
use super::findings::Suspect;
use super::near_miss::{Level, Mistake, NearMiss, near_misses};
use super::rules::UNREAD_VALUE;

/// How many unread keys of one document are compared with the chart's. The rest are passed over.
const MAX_COMPARED_KEYS: usize = 1000;

const MAX_FIXES: usize = 3;

pub(super) struct Typo {
    /// The key that it is directly under.
    pub(super) parent: Option<String>,
    pub(super) written: String,
    pub(super) meant: String,
}

/// A chart's own `values.yaml` is not the user's. There, a key is not known merely because it is written.
pub(super) fn check(document: &Document, keys: &KeyTree, is_users: bool) -> Vec<Suspect> {
    let mut search = Search {
        editor: Editor::new(document.text()),
        is_users,
        levels: Vec::new(),
        compared_keys: 0,
        found: Vec::new(),
    };
    if let Some(root) = document.root() {
        search.visit(root, KeyPath::default(), vec![keys], Reach::Named);
    }
    search.found
}

struct Search<'a> {
    editor: Editor<'a>,
    is_users: bool,
    /// The maps around the present key, from the root inwards.
    levels: Vec<Level<'a>>,
    compared_keys: usize,
    found: Vec<Suspect>,
}

impl<'a> Search<'a> {
    /// `trees` speak of `node`, and `outer_reach` is the widest of the values around it.
    fn visit(&mut self, node: Node<'a>, path: KeyPath, trees: Vec<&'a KeyTree>, outer_reach: Reach) {
        let reach = trees.iter().map(|tree| tree.reach).fold(outer_reach, Reach::max);
        if reach == Reach::Whole || trees.is_empty() || node.style() == Style::Alias {
            return;
        }
        for item in node.items() {
            let item_trees = trees.iter().filter_map(|tree| tree.each()).collect();
            self.visit(item, path.each(), item_trees, reach);
        }
        if node.value() != Value::Map {
            return;
        }
        self.levels.push(Level {
            map: node,
            path: path.clone(),
            trees: trees.clone(),
            reach,
        });
        // An entry that comes through `<<` may be meant for another of the maps that share it.
        for entry in node.entries().filter(|entry| entry.key.parent() == Some(node)) {
            let matching = trees.iter().flat_map(|tree| tree.matching(entry.name()));
            let known: Vec<&KeyTree> = matching.filter(|tree| self.is_users || tree.is_read).collect();
            if known.is_empty() {
                self.compare(entry, &path);
            } else {
                self.visit(entry.value, path.key(entry.name()), known, reach);
            }
        }
        self.levels.pop();
    }

    fn compare(&mut self, entry: Entry<'a>, parent: &KeyPath) {
        self.compared_keys += 1;
        if self.compared_keys > MAX_COMPARED_KEYS || self.found.len() == MAX_WARNINGS || has_anchor(entry) {
            return;
        }
        let misses = near_misses(entry, &self.levels, self.is_users);
        let Some(best) = misses.first() else { return };
        let targets: Vec<String> = misses.iter().map(|miss| self.target_of(miss)).collect();
        let message = message(best.mistake, &parent.key(entry.name()), entry.name(), &targets);
        let mut diagnostic = UNREAD_VALUE.diagnostic(entry.key.span(), message);
        for (miss, target) in misses.iter().zip(&targets).take(MAX_FIXES) {
            let edits = self.editor.relocate(entry, self.levels[miss.level].map, &miss.keys);
            let title = title(miss, entry.name(), target);
            diagnostic
                .fixes
                .extend(edits.map(|edits| Fix::new(title, false, edits)));
        }
        let typo = matches!(best.mistake, Mistake::Typo(_)).then(|| Typo {
            parent: entry
                .key
                .parent()
                .and_then(Node::key)
                .and_then(Node::as_str)
                .map(str::to_owned),
            written: entry.name().to_owned(),
            meant: best.keys[0].clone(),
        });
        self.found.push(Suspect { diagnostic, typo });
    }

    fn target_of(&self, miss: &NearMiss) -> String {
        let base = self.levels[miss.level].path.clone();
        miss.keys.iter().fold(base, |path, key| path.key(key)).to_string()
    }
}

/// Such an entry has its effect wherever its alias is.
fn has_anchor(entry: Entry) -> bool {
    let written = entry.span().of(entry.key.document().text());
    let mut words = written.split_ascii_whitespace();
    words.any(|word| word.starts_with('&') && !word.starts_with("&&"))
}

fn message(mistake: Mistake, path: &KeyPath, name: &str, targets: &[String]) -> String {
    if mistake == Mistake::Dotted {
        let name = backticked(name);
        return format!("{name} is one key here, which the chart never reads. Dots nest keys only after `--set`.");
    }
    let path = backticked(&path.to_string());
    let meant = list(targets.iter().map(String::as_str), "or");
    format!("The chart never reads {path}, so it has no effect. Did you mean {meant}?")
}

fn title(miss: &NearMiss, name: &str, target: &str) -> String {
    let name = backticked(name);
    match miss.mistake {
        Mistake::Dotted => format!("Write {name} as nested keys"),
        Mistake::Typo(_) | Mistake::OtherName => format!("Rename {name} to {}", backticked(&miss.keys[0])),
        Mistake::Indentation | Mistake::Depth(_) => format!("Move {name} to {}", backticked(target)),
    }
}
