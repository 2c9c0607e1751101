//! Guards the values that a template asks for by name. If that template is switched off, no rendering shows the harm of
//! an edit to one.

use manifix_diagnostic::{Edit, FileId, FileSpan, Span};
use manifix_yaml::{Document, Node, Value, split_documents};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Search;
use crate::project::chart::run::Run;
use crate::project::chart::usage::{KeyPath, KeyTree, Usage};

/// What a template relies on.
#[derive(PartialEq, Eq, Hash)]
struct NamedValue {
    /// The items of a list are not told apart.
    path: Vec<String>,
    /// Whether it is `false` or `0`. In quotes, either would pass a condition.
    is_off: bool,
}

/// For each of a file's named values, the keys that it is written under.
type NamedValues = FxHashMap<NamedValue, Vec<Span>>;

impl Search<'_> {
    /// Whether `edits` rename, move or switch such a value. `run` is of the draft.
    pub(super) fn changes_named_value(&self, run: &Run, edits: &[Edit<FileSpan>]) -> bool {
        for in_file in edits.chunk_by(|a, b| a.span.file == b.span.file) {
            let file = in_file[0].span.file;
            let Some(keys) = self.keys_read_from(run, file) else {
                continue;
            };
            let Some(edited) = self.draft().with(in_file) else {
                return true;
            };
            let before = named_values(self.draft().text(file), keys);
            let after = named_values(edited.text(file), keys);
            let count_after = |value| after.get(value).map_or(0, Vec::len);
            if before.iter().any(|(value, keys)| count_after(value) < keys.len()) {
                return true;
            }
        }
        false
    }

    /// The keys of all such values in the draft, which `run` is of.
    pub(super) fn named_keys(&self, run: &Run) -> FxHashSet<FileSpan> {
        let mut places = FxHashSet::default();
        for file in run.rendering.values_files.iter().map(|values| values.file) {
            if let Some(keys) = self.keys_read_from(run, file) {
                let spans = named_values(self.draft().text(file), keys).into_values().flatten();
                places.extend(spans.map(|span| FileSpan::new(file, span)));
            }
        }
        places
    }

    /// `None` if `file` is not a values file of `run`.
    fn keys_read_from(&self, run: &Run, file: FileId) -> Option<&KeyTree> {
        let values = run.rendering.values_files.iter().find(|values| values.file == file)?;
        let usage = self.usage.get_or_init(|| {
            let renderings = Vec::from_iter(self.original_runs.iter().map(|run| &*run.rendering));
            Usage::of(&renderings)
        });
        usage.keys.at(&KeyPath::from(&values.path))
    }
}

fn named_values(text: &str, keys: &KeyTree) -> NamedValues {
    let mut found = NamedValues::default();
    for span in split_documents(text) {
        let parsed = Document::parse(text, span);
        if let Some(root) = parsed.as_ref().ok().and_then(Document::root) {
            collect(root, &[keys], &[], &mut found);
        }
    }
    found
}

/// `trees` speak of `node`, which is at `path`.
fn collect(node: Node, trees: &[&KeyTree], path: &[String], found: &mut NamedValues) {
    if trees.is_empty() {
        return;
    }
    let item_trees = Vec::from_iter(trees.iter().filter_map(|tree| tree.each()));
    for item in node.items() {
        collect(item, &item_trees, path, found);
    }
    for entry in node.entries() {
        let name = entry.name();
        let path = [path, &[name.to_owned()]].concat();
        let inner_trees = Vec::from_iter(trees.iter().flat_map(|tree| tree.matching(name)));
        collect(entry.value, &inner_trees, &path, found);
        if trees.iter().any(|tree| tree.key(name).is_some_and(|key| key.is_read)) {
            let is_off = matches!(entry.value.value(), Value::Bool(false) | Value::Int(0));
            found
                .entry(NamedValue { path, is_off })
                .or_default()
                .push(entry.key.span());
        }
    }
}
