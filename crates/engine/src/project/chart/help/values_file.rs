//! Completion and hover on the keys of a values file. It goes by indentation, so the file need not parse.

use manifix_assist::answer::{Completion, CompletionKind, Completions, Hover};
use manifix_diagnostic::{Files, Span};
use manifix_yaml::{Spacing, emit};

use super::super::usage::{KeyPath, KeyTree, Step, Usage};
use super::{LoadedChart, as_snippet, completion};

/// What one line starts with.
struct Line<'a> {
    /// The column of each dash.
    dashes: Vec<usize>,
    /// The column of what follows the dashes.
    column: usize,
    /// Without its quotes. `None` if the line has no colon yet.
    key: Option<&'a str>,
    /// What follows the key, or else the dashes.
    rest: &'a str,
}

/// The line of the cursor, and the keys around it.
struct Position<'a> {
    line: Line<'a>,
    /// Where the key or the word of `line` starts in the file.
    start: usize,
    parent: KeyPath,
    siblings: Vec<&'a str>,
}

pub(super) fn hover(chart: &LoadedChart, offset: usize) -> Option<Hover> {
    let text = chart.workspace.text(chart.file);
    let position = Position::of(text, offset)?;
    let key = position.line.key?;
    let span = Span::new(0, key.len()).shifted(position.start + text[position.start..].find(key)?);
    let usage = Usage::of(&[&chart.rendering]);
    let is_known = trees_at(&usage.keys, &position.parent)
        .iter()
        .any(|tree| tree.key(key).is_some());
    (is_known && span.range().contains(&offset)).then(|| Hover {
        range: span.into(),
        path: String::new(),
        field: chart.describe_value(key, &position.parent.key(key)),
    })
}

pub(super) fn complete(chart: &LoadedChart, offset: usize) -> Option<Completions> {
    let text = chart.workspace.text(chart.file);
    let position = Position::of(text, offset)?;
    let word = position.line.key.unwrap_or(position.line.rest.trim_end());
    let span = Span::new(0, word.len()).shifted(position.start);
    let is_plain_word = text.get(span.range()) == Some(word) && !word.contains([' ', '#', '{', '[', '"', '\'']);
    if !is_plain_word || !span.contains(Span::empty_at(offset)) {
        return None;
    }

    let usage = Usage::of(&[&chart.rendering]);
    let mut keys = Vec::new();
    for tree in trees_at(&usage.keys, &position.parent) {
        keys.extend(tree.keys().filter(|(key, _)| !position.siblings.contains(key)));
    }
    keys.sort_by_key(|&(key, tree)| (tree.default.is_none(), key));
    keys.dedup_by_key(|&mut (key, _)| key);
    let spacing = Spacing::of(text);
    let items = keys.into_iter().map(|(key, tree)| {
        let summary = chart.describe_value(key, &position.parent.key(key));
        let item = completion(CompletionKind::Key, summary);
        with_ending(item, tree, &position.line, spacing)
    });
    Some(Completions {
        range: span.into(),
        items: items.collect(),
    })
}

/// Adds the colon if the line has none, and for a map the next line.
fn with_ending(item: Completion, tree: &KeyTree, line: &Line, spacing: Spacing) -> Completion {
    let key = emit::string(&item.label);
    let escaped = as_snippet(&key);
    let (insert, snippet) = if line.key.is_some() {
        (key, escaped)
    } else if tree.has_keys() {
        let own_indentation = line.dashes.first().copied().unwrap_or(line.column);
        let margin = " ".repeat(line.column + spacing.step);
        (
            format!("{key}:{}{margin}", spacing.newline),
            format!("{escaped}:\n{}", &margin[own_indentation..]),
        )
    } else {
        (format!("{key}: "), format!("{escaped}: "))
    };
    Completion {
        insert,
        snippet,
        ..item
    }
}

fn trees_at<'t>(root: &'t KeyTree, path: &KeyPath) -> Vec<&'t KeyTree> {
    let mut trees = vec![root];
    for step in &path.0 {
        trees = match step {
            Step::Key(key) => trees.iter().flat_map(|tree| tree.matching(key)).collect(),
            Step::Each | Step::Computed => trees.iter().filter_map(|tree| tree.each()).collect(),
        };
    }
    trees
}

impl<'a> Position<'a> {
    /// `None` inside the text of a value.
    fn of(text: &'a str, offset: usize) -> Option<Self> {
        let (before, _) = text.split_at_checked(offset)?;
        let mark_length = text.len() - text.trim_start_matches('\u{feff}').len();
        let line_start = before.rfind('\n').map_or(mark_length, |at| at + 1);
        let mut own_and_later = text[line_start..].lines();
        let line = Line::read(own_and_later.next().unwrap_or_default());
        let earlier = || data_lines(text[mark_length..line_start].lines().rev());

        let mut siblings = Vec::new();
        if line.dashes.is_empty() {
            siblings.extend(keys_in_column(earlier(), line.column));
        }
        let later = data_lines(own_and_later).take_while(|other| other.first_column() >= line.column);
        siblings.extend(keys_in_column(later, line.column));
        Some(Self {
            start: line_start + line.column,
            parent: parent_of(&line, earlier())?,
            siblings,
            line,
        })
    }
}

/// `earlier` are the lines above `line`, the nearest first.
fn parent_of<'a>(line: &Line, earlier: impl Iterator<Item = Line<'a>>) -> Option<KeyPath> {
    let mut steps = vec![Step::Each; line.dashes.len()];
    let mut column = line.first_column();
    // A list may be indented no further than its key.
    let mut is_at_dash = !line.dashes.is_empty();
    for above in earlier {
        if above.column < column || (is_at_dash && above.column == column) {
            let takes_children = above
                .rest
                .split(" #")
                .next()?
                .split_whitespace()
                .all(|word| word.starts_with('&'));
            if !takes_children {
                return None;
            }
            steps.extend(above.key.map(|key| Step::Key(key.into())));
            column = above.column;
            is_at_dash = false;
        }
        for &dash in above.dashes.iter().rev() {
            if dash < column {
                steps.push(Step::Each);
                column = dash;
                is_at_dash = true;
            }
        }
    }
    steps.reverse();
    Some(KeyPath(steps))
}

/// Up to the line that ends their map, or starts it with a dash.
fn keys_in_column<'a>(lines: impl Iterator<Item = Line<'a>>, column: usize) -> Vec<&'a str> {
    let mut keys = Vec::new();
    for line in lines {
        keys.extend(line.key.filter(|_| line.column == column));
        if line.first_column() < column {
            break;
        }
    }
    keys
}

/// Up to the edge of the document.
fn data_lines<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Line<'a>> {
    let in_document = lines.take_while(|line| !line.starts_with("---"));
    let has_data = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    in_document.filter(has_data).map(Line::read)
}

impl<'a> Line<'a> {
    fn read(line: &'a str) -> Self {
        let mut content = line.trim_start_matches(' ');
        let mut dashes = Vec::new();
        while let Some(after_dash) = content.strip_prefix("- ") {
            dashes.push(line.len() - content.len());
            content = after_dash.trim_start_matches(' ');
        }
        let colon = content.find(": ").or_else(|| content.strip_suffix(':').map(str::len));
        Self {
            dashes,
            column: line.len() - content.len(),
            key: colon.map(|colon| content[..colon].trim_matches(['"', '\''])),
            rest: colon.map_or(content, |colon| &content[colon + 1..]),
        }
    }

    fn first_column(&self) -> usize {
        self.dashes.first().copied().unwrap_or(self.column)
    }
}
