//! Finds the keys of a chart that an unread key may have been meant for.

use manifix_check::spelling::typo_distance;
use manifix_yaml::{Entry, Node, Value};

use super::super::usage::{GLOBAL, KeyPath, KeyTree, Reach, Shape, Step};

/// How many parents a key may lack.
const MAX_MISSING_PARENTS: usize = 2;

/// A key with more dots is not taken for a path.
const MAX_DOTS: usize = 12;

/// So many maps have these that finding one at another depth says nothing.
const COMMON_KEYS: [&str; 5] = ["enabled", "create", "name", "type", GLOBAL];

/// One map of a values file, with what the chart knows of it.
pub(super) struct Level<'a> {
    pub(super) map: Node<'a>,
    pub(super) path: KeyPath,
    pub(super) trees: Vec<&'a KeyTree>,
    pub(super) reach: Reach,
}

pub(super) struct NearMiss {
    pub(super) mistake: Mistake,
    /// The index of the level that `keys` start in.
    pub(super) level: usize,
    pub(super) keys: Vec<String>,
}

/// The likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mistake {
    /// `image.tag` as one key.
    Dotted,
    /// It belongs to the entry above it.
    Indentation,
    /// By this many letters, apart from case.
    Typo(usize),
    /// By this many levels.
    Depth(usize),
    /// A word is left off or added, as in `replicas` for `replicaCount`.
    OtherName,
}

/// Those of the likeliest mistake. `entry` is in the last of `levels`.
pub(super) fn near_misses(entry: Entry, levels: &[Level], is_users: bool) -> Vec<NearMiss> {
    let own_index = levels.len() - 1;
    let own = &levels[own_index];
    let mut misses = Vec::new();
    for tree in &own.trees {
        misses.extend(dotted(entry.name(), tree).map(|keys| NearMiss {
            mistake: Mistake::Dotted,
            level: own_index,
            keys,
        }));
        for (name, candidate) in tree.keys() {
            let mistake = misspelling(entry, name, candidate, own, is_users);
            misses.extend(mistake.map(|mistake| NearMiss {
                mistake,
                level: own_index,
                keys: vec![name.to_owned()],
            }));
        }
    }
    // Globals are often shared with charts that are not here.
    let is_global = own.path.0.contains(&Step::Key(GLOBAL.into()));
    if is_users && own.reach == Reach::Named && !is_global {
        misses.extend(at_other_depths(entry, levels));
    }

    let likeliest = misses.iter().map(|miss| miss.mistake).min();
    misses.retain(|miss| Some(miss.mistake) == likeliest);
    misses.sort_by(|a, b| (a.level, &a.keys).cmp(&(b.level, &b.keys)));
    misses.dedup_by(|a, b| a.level == b.level && a.keys == b.keys);
    misses
}

/// The keys that `name` stands for, if it is a path from `tree`.
fn dotted(name: &str, mut tree: &KeyTree) -> Option<Vec<String>> {
    if !(1..=MAX_DOTS).contains(&name.matches('.').count()) {
        return None;
    }
    let mut keys = Vec::new();
    let mut rest = name;
    let mut takes_any_key = false;
    // The chart's own keys may have dots, as `grafana.ini` has, so the longest is tried first.
    while let Some((key, child)) = prefixes(rest, keys.is_empty()).find_map(|key| Some((key, tree.key(key)?))) {
        keys.push(key.to_owned());
        let Some(after) = rest[key.len()..].strip_prefix('.') else {
            return Some(keys);
        };
        let may_be_map = matches!(child.default, None | Some(Shape::Map | Shape::Unset));
        takes_any_key = may_be_map && (takes_any_key || child.reach != Reach::Named || child.each().is_some());
        rest = after;
        tree = child;
    }
    // The dots of an annotation or a label are its own.
    if rest.contains('/') {
        keys.push(rest.to_owned());
    } else {
        keys.extend(rest.split('.').map(str::to_owned));
    }
    takes_any_key.then_some(keys)
}

/// What is before each dot of `path`, the longest first. Unless `must_be_shorter`, all of it comes before those.
fn prefixes(path: &str, must_be_shorter: bool) -> impl Iterator<Item = &str> {
    let whole = (!must_be_shorter).then_some(path);
    whole
        .into_iter()
        .chain(path.rmatch_indices('.').map(|(at, _)| &path[..at]))
}

fn misspelling(entry: Entry, meant: &str, candidate: &KeyTree, level: &Level, is_users: bool) -> Option<Mistake> {
    let written = entry.name();
    let is_wanted = is_users || (candidate.is_read && candidate.reach != Reach::AbsentSubchart);
    if !is_wanted {
        return None;
    }
    let mistake = match typo_distance(written, meant) {
        _ if written == meant => return None,
        Some(distance @ 0..=2) => Mistake::Typo(distance),
        Some(_) if differs_by_a_word(written, meant) => Mistake::OtherName,
        None if has_same_stem(written, meant) => Mistake::OtherName,
        _ => return None,
    };
    if mistake > Mistake::Typo(1) && are_opposites(written, meant) {
        return None;
    }
    let digits = |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "");
    // `_enabled` is how people switch a key off, and `server2` is not a typo of `server1`.
    if written.starts_with(['_', '.']) || digits(written) != digits(meant) || !fits(entry.value, candidate) {
        return None;
    }
    let is_taken = level.map.entry(meant).is_some();
    let is_slight = mistake <= Mistake::Typo(1);
    let differs_in_number = written.trim_end_matches('s') == meant.trim_end_matches('s');
    let is_likely = match level.reach {
        Reach::AbsentSubchart | Reach::Whole => is_slight && candidate.is_condition && !is_taken,
        Reach::MissingHelper => is_slight && !differs_in_number && !is_taken,
        Reach::Named if is_users => is_slight || !is_taken,
        Reach::Named => is_slight && !is_taken,
    };
    is_likely.then_some(mistake)
}

/// As `pullPolicy` and `imagePullPolicy` do.
fn differs_by_a_word(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(str::to_lowercase);
    let is_edge_of = |part: &str, whole: &str| whole.starts_with(part) || whole.ends_with(part);
    is_edge_of(&one, &other) || is_edge_of(&other, &one)
}

/// A rename would turn the meaning of the value round.
fn are_opposites(one: &str, other: &str) -> bool {
    const PAIRS: [(&str, &str); 11] = [
        ("min", "max"),
        ("ingress", "egress"),
        ("include", "exclude"),
        ("internal", "external"),
        ("enable", "disable"),
        ("", "disable"),
        ("", "skip"),
        ("", "anti"),
        ("", "no"),
        ("", "un"),
        ("", "in"),
    ];
    let [one, other] = [one, other].map(str::to_lowercase);
    let turns_into = |from: &str, to: &str| {
        let mut turned = PAIRS.iter().map(|(word, opposite)| from.replacen(word, opposite, 1));
        turned.any(|turned| turned == to)
    };
    turns_into(&one, &other) || turns_into(&other, &one)
}

/// As `replicas` and `replicaCount` have.
fn has_same_stem(one: &str, other: &str) -> bool {
    let is_stem_of = |plural: &str, longer: &str| {
        let rest = plural.strip_suffix('s').and_then(|stem| longer.strip_prefix(stem));
        matches!(rest, Some("Count" | "List"))
    };
    is_stem_of(one, other) || is_stem_of(other, one)
}

/// The same key further in, or further out.
fn at_other_depths(entry: Entry, levels: &[Level]) -> Vec<NearMiss> {
    let own_index = levels.len() - 1;
    let own = &levels[own_index];
    let name = entry.name();
    let is_common = COMMON_KEYS.contains(&name);
    let is_place = |tree: &KeyTree| tree.key(name).is_some_and(|found| fits(entry.value, found));
    let mut misses = Vec::new();
    let mut add = |mistake: Mistake, level: usize, mut keys: Vec<String>| {
        keys.push(name.to_owned());
        if is_free(levels[level].map, &keys, entry) {
            misses.push(NearMiss { mistake, level, keys });
        }
    };

    let above = keys_above(entry, own.map);
    let mut parents: Vec<(Vec<String>, &KeyTree)> = own.trees.iter().map(|&tree| (Vec::new(), tree)).collect();
    for depth in 1..=MAX_MISSING_PARENTS {
        parents = parents.iter().flat_map(|(keys, tree)| children(keys, tree)).collect();
        for (keys, _) in parents.iter().filter(|(_, tree)| is_place(tree)) {
            if above.starts_with(keys) {
                add(Mistake::Indentation, own_index, keys.clone());
            } else if !is_common && !keys.iter().any(|key| key == GLOBAL) {
                add(Mistake::Depth(depth), own_index, keys.clone());
            }
        }
    }
    if is_common {
        return misses;
    }
    for (index, outer) in levels[..own_index].iter().enumerate().rev() {
        let between = &own.path.0[outer.path.0.len()..];
        let Some(between) = names(between) else { break };
        if between.len() == 1 && outer.trees.iter().any(|tree| is_place(tree)) {
            add(Mistake::Depth(1), index, Vec::new());
        }
        // A parent is missing further out, as when a subchart's values lack its name.
        for (keys, tree) in outer.trees.iter().flat_map(|tree| children(&[], tree)) {
            let inner = between.iter().try_fold(tree, |tree, key| tree.key(key));
            if keys != [GLOBAL] && inner.is_some_and(is_place) {
                add(Mistake::Depth(2), index, [keys, between.clone()].concat());
            }
        }
    }
    misses
}

fn children<'t>(keys: &[String], tree: &'t KeyTree) -> Vec<(Vec<String>, &'t KeyTree)> {
    let maps = tree.keys().filter(|(_, child)| child.has_keys());
    maps.map(|(key, child)| ([keys, &[key.to_owned()]].concat(), child))
        .collect()
}

/// `None` if the way goes through a list.
fn names(steps: &[Step]) -> Option<Vec<String>> {
    let name = |step: &Step| match step {
        Step::Key(key) => Some(key.to_string()),
        Step::Each | Step::Computed => None,
    };
    steps.iter().map(name).collect()
}

/// The keys that are still open on the line above `entry`, from `map` inwards.
fn keys_above(entry: Entry, mut map: Node) -> Vec<String> {
    let start = entry.key.span().start;
    let mut keys = Vec::new();
    loop {
        let earlier = map.entries().filter(|other| other.key.span().start < start);
        let Some(last) = earlier.max_by_key(|other| other.key.span().start) else {
            return keys;
        };
        keys.push(last.name().to_owned());
        map = last.value;
    }
}

/// Whether the file has nothing at `keys` yet, or a map that `entry` can join.
fn is_free(map: Node, keys: &[String], entry: Entry) -> bool {
    let existing = keys.iter().try_fold(map, |node, key| node.get(key));
    existing.is_none_or(|existing| existing.value() == Value::Map && entry.value.value() == Value::Map)
}

/// Whether `value` is of the sort that the chart expects under that key.
fn fits(value: Node, key: &KeyTree) -> bool {
    let default = key.default.filter(|&shape| shape != Shape::Unset);
    let is_scalar_key = matches!(default, Some(Shape::Scalar | Shape::Switch));
    match value.value() {
        Value::Null => true,
        Value::List => {
            let wants_maps = key.each().is_some_and(KeyTree::has_keys);
            let has_scalars = value.items().any(|item| item.value() != Value::Map);
            !(is_scalar_key || key.keys().next().is_some() || (wants_maps && has_scalars))
        }
        Value::Map => {
            let takes_any_key = key.reach != Reach::Named || key.each().is_some();
            let has_known_key = value.entries().any(|entry| key.key(entry.name()).is_some());
            !is_scalar_key && default != Some(Shape::List) && (takes_any_key || has_known_key || value.is_empty())
        }
        Value::Bool(_) => matches!(default, None | Some(Shape::Switch)) && !key.has_keys(),
        _ => (default.is_none() || default == Some(Shape::Scalar)) && !key.has_keys(),
    }
}
