//! Makes the edits that copy, remove, replace and insert whole entries of a parsed document.
//!
//! It decides which comments go with an entry. A method returns `None` for a layout that it cannot edit safely.

use manifix_diagnostic::{Edit, Span};
use manifix_yaml::outline::Shape;
use manifix_yaml::{Entry, Node, Spacing, Style, Value, emit};

use crate::fragment::Fragment;

/// Where in a block map or list to insert. In flow style it is always the end.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum InsertAt {
    Start,
    End,
}

/// What to do with a key whose last entry is removed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EmptyParent {
    Keep,
    Remove,
}

#[derive(Clone, Copy)]
pub(crate) struct Splicer<'a> {
    pub(crate) text: &'a str,
    pub(crate) spacing: Spacing,
}

impl<'a> Splicer<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text,
            spacing: Spacing::of(text),
        }
    }

    pub(crate) fn column(&self, offset: usize) -> usize {
        offset - line_start(self.text, offset)
    }

    /// A line end, and the spaces up to `column`.
    pub(crate) fn line_break(&self, column: usize) -> String {
        [self.spacing.newline, &" ".repeat(column)].concat()
    }

    /// What stands before `offset` on its line.
    fn line_prefix(&self, offset: usize) -> &'a str {
        &self.text[line_start(self.text, offset)..offset]
    }

    /// Whether only indentation comes before `offset`. The first key of a list item has a dash before it.
    pub(crate) fn starts_line(&self, offset: usize) -> bool {
        self.line_prefix(offset).trim_ascii().is_empty()
    }

    /// Where the lines start of what is at `offset`, with the comments above it. After a dash, that is `offset` itself.
    pub(crate) fn block_start(&self, offset: usize) -> usize {
        if self.starts_line(offset) {
            start_of_comments_above(self.text, offset)
        } else {
            offset
        }
    }

    /// The offset past the last line of `node`, and past the comments after it that are deeper than `column`.
    pub(crate) fn block_end(&self, node: Node, column: usize) -> usize {
        let content_end = self.text[..node.span().end].trim_ascii_end().len();
        let mut end = next_line(self.text, content_end);
        for _ in 0..trailing_blank_lines(node) {
            end = next_line(self.text, end);
        }
        while comment_column(&self.text[end..]).is_some_and(|comment| comment > column) {
            end = next_line(self.text, end);
        }
        end
    }

    /// The whole lines of consecutive entries in a block map, comments included.
    fn lines_of(&self, entries: &[Entry]) -> Option<Span> {
        let first_key = entries.first()?.key.span().start;
        let start = if self.starts_line(first_key) {
            start_of_comments_above(self.text, first_key)
        } else {
            line_start(self.text, first_key)
        };
        let end = self.block_end(entries.last()?.value, self.column(first_key));
        Some(Span::new(start, end))
    }

    /// A copy of consecutive entries, with their comments. `new_name` replaces the key of the first.
    pub(crate) fn copy(&self, entries: &[Entry], new_name: Option<&str>) -> Option<Fragment> {
        let Entry { key, value } = *entries.first()?;
        let key_text = match new_name {
            Some(name) => self.replace_string(key, name).text,
            None => key.source().to_owned(),
        };
        let entries_end = entries.last()?.span().end;
        let inline = || format!("{key_text}{}", &self.text[key.span().end..entries_end]);

        if key.parent()?.style() == Style::Flow {
            let flow = inline();
            // Several entries, or several lines, can only go between other braces.
            let is_one_line = entries.len() == 1 && !flow.contains('\n');
            return Some(Fragment {
                lines: if is_one_line { vec![flow.clone()] } else { Vec::new() },
                flow: Some(flow),
            });
        }

        let lines = self.lines_of(entries)?;
        let comments = &self.text[lines.start..line_start(self.text, key.span().start)];
        let block = format!("{comments}{key_text}{}", &self.text[key.span().end..lines.end]);
        let has_flow_syntax = value.style() == Style::Plain && value.source().contains([',', '[', ']', '{', '}']);
        let fits_between_braces = !block.contains('#') && block.trim_end().lines().count() == 1 && !has_flow_syntax;
        Some(Fragment {
            lines: dedent(&block, self.column(key.span().start)),
            flow: fits_between_braces.then(inline),
        })
    }

    /// A copy of what is under an entry's key, led by the comments above and beside that key.
    pub(crate) fn copy_children(&self, entry: Entry) -> Option<Fragment> {
        let is_block_collection = |node: Node| node.style() == Style::Block && is_collection(node);
        if !is_block_collection(entry.value) || !entry.key.parent().is_some_and(is_block_collection) {
            return None;
        }
        let whole = self.lines_of(&[entry])?;
        let key = entry.key.span();
        let children_start = next_line(self.text, key.end);
        let beside_key = self.text[key.end..children_start].trim_start_matches([':', ' ', '\t']);
        let beside_key = beside_key.trim_end();
        // An anchor or a tag would be lost.
        if !beside_key.is_empty() && !beside_key.starts_with('#') {
            return None;
        }

        let mut lines = Vec::new();
        let above_key = &self.text[whole.start..line_start(self.text, key.start)];
        for comment in above_key.lines().map(str::trim_start).chain([beside_key]) {
            if !comment.is_empty() {
                lines.push(comment.to_owned());
            }
        }
        let children = &self.text[children_start..whole.end];
        lines.extend(dedent(children, self.column(entry.value.span().start)));
        Some(Fragment { lines, flow: None })
    }

    /// Removes consecutive entries, with their comments.
    pub(crate) fn remove(&self, entries: &[Entry], empty_parent: EmptyParent) -> Option<Edit> {
        let start = entries.first()?.key.span().start;
        let last = entries.last()?;
        let map = entries[0].key.parent()?;
        let is_flow = map.style() == Style::Flow;
        let follows_dash = !self.starts_line(start);
        // These removals reach to a neighbour. They could take a `<<` along, which is not among the entries.
        if (is_flow || follows_dash) && !map.entries().all(|entry| is_written_in(entry, map)) {
            return None;
        }
        let mut key_offsets = map.entries().map(|entry| entry.key.span().start);
        let next_key = key_offsets.find(|&key| key > last.key.span().start);

        if is_flow {
            // One comma goes too: the one after the entries or, at the end of the map, the one before.
            let previous = map.entries().rfind(|entry| entry.key.span().start < start);
            let span = match (next_key, previous) {
                (Some(next_key), _) => Span::new(start, next_key),
                (None, Some(previous)) => Span::new(previous.span().end, last.span().end),
                (None, None) => Span::new(start, last.span().end),
            };
            let has_comment = span.of(self.text).contains(" #");
            return (!has_comment).then(|| Edit::delete(span));
        }

        let mut lines = self.lines_of(entries)?;
        if follows_dash && let Some(next_key) = next_key {
            // The dash passes to the next entry, whose comments then stand above the dash.
            let comments = &self.text[lines.end..line_start(self.text, next_key)];
            let dash = &self.text[lines.start..start];
            return Some(Edit::replace(
                Span::new(lines.start, next_key),
                [comments, dash].concat(),
            ));
        }
        let empties_map = next_key.is_none() && map.entries().len() == entries.len();
        if empties_map
            && empty_parent == EmptyParent::Remove
            && let Some(parent_key) = map.key()
        {
            let key_line = line_start(self.text, parent_key.span().start);
            let is_alone_on_line =
                self.text[key_line..lines.start].trim().strip_suffix(':') == Some(parent_key.source());
            if is_alone_on_line {
                lines.start = key_line;
            }
        }
        Some(Edit::delete(lines))
    }

    /// Puts `fragment` in the place of an entry and of its comments.
    pub(crate) fn replace(&self, entry: Entry, fragment: &Fragment) -> Option<Edit> {
        if entry.key.parent()?.style() == Style::Flow {
            return Some(Edit::replace(entry.span(), fragment.flow.as_ref()?));
        }
        let start = entry.key.span().start;
        let column = self.column(start);
        let old = self.lines_of(&[entry])?;
        let mut new_text = fragment.block_text(column, self.spacing.newline);
        if !self.starts_line(start) {
            let dash = &self.text[old.start..start];
            new_text.replace_range(..column, dash);
        }
        let old_end = old.start + old.of(self.text).trim_end().len();
        Some(Edit::replace(Span::new(old.start, old_end), new_text))
    }

    /// Like [`Self::replace`], but the entry's comments stay above the fragment. Its value must be a short scalar.
    pub(crate) fn replace_keeping_comments(&self, entry: Entry, mut fragment: Fragment) -> Option<Edit> {
        let mut lines = Vec::new();
        for line in self.copy(&[entry], None)?.lines {
            if let Some(comment) = comment_of(line.trim_start()) {
                lines.push(comment.to_owned());
            }
        }
        lines.append(&mut fragment.lines);
        fragment.lines = lines;
        self.replace(entry, &fragment)
    }

    /// Replaces a string or a key, keeping its kind of quotes.
    pub(crate) fn replace_string(&self, node: Node, text: &str) -> Edit {
        let written = match node.source().as_bytes().first() {
            Some(b'"') => emit::quoted(text),
            Some(b'\'') if !text.contains(['\'', '\n']) => format!("'{text}'"),
            _ => emit::string(text),
        };
        Edit::replace(node.span(), written)
    }

    /// Adds entries to a map, or items to a block list. A key with no value counts as an empty map.
    pub(crate) fn insert(&self, target: Node, fragment: &Fragment, at: InsertAt) -> Option<Vec<Edit>> {
        if target.style() == Style::Alias {
            return None;
        }
        let is_in_block = target.parent().is_some_and(|parent| parent.style() == Style::Block);
        let is_empty_map = matches!(target.value(), Value::Null | Value::Map) && target.is_empty();
        if is_in_block
            && is_empty_map
            && let Some(key) = target.key()
        {
            return self.fill_empty_value(key, target, fragment);
        }
        let edit = match (target.style(), target.value()) {
            (Style::Block, Value::Map | Value::List) => self.insert_in_block(target, fragment, at)?,
            (Style::Flow, Value::Map) => self.insert_in_flow_map(target, fragment.flow.as_ref()?),
            _ => return None,
        };
        Some(vec![edit])
    }

    /// Adds entries at the end of `path` below `target`, creating the parents that are not there.
    pub(crate) fn insert_under(
        &self,
        target: Node,
        path: &[&str],
        fragment: Fragment,
        at: InsertAt,
    ) -> Option<Vec<Edit>> {
        if let Some((key, rest)) = path.split_first()
            && let Some(child) = target.entry(key)
        {
            return self.insert_under(child.value, rest, fragment, at);
        }
        self.insert(target, &fragment.inside(path, self.spacing), at)
    }

    /// Writes `fragment` on the lines below `key`, and deletes a `{}` or `null` that stands beside it.
    fn fill_empty_value(&self, key: Node, value: Node, fragment: &Fragment) -> Option<Vec<Edit>> {
        let span = value.span();
        let mut edits = Vec::new();
        if !span.is_empty() {
            let after_colon = self.text[..span.start].trim_ascii_end().len();
            edits.push(Edit::delete(Span::new(after_colon, span.end)));
        }
        let column = self.column(key.span().start) + self.spacing.step;
        edits.push(self.insert_lines(next_line(self.text, span.end), fragment, column)?);
        Some(edits)
    }

    fn insert_in_block(&self, collection: Node, fragment: &Fragment, at: InsertAt) -> Option<Edit> {
        let start = collection.span().start;
        let column = self.column(start);
        // Nothing can go before an entry that shares its line with a dash.
        let offset = if at == InsertAt::Start && self.starts_line(start) {
            start_of_comments_above(self.text, start)
        } else {
            self.block_end(collection, column)
        };
        self.insert_lines(offset, fragment, column)
    }

    fn insert_in_flow_map(&self, map: Node, entries: &str) -> Edit {
        let Some(last) = map.entries().rfind(|&entry| is_written_in(entry, map)) else {
            return Edit::insert(map.span().start + "{".len(), entries);
        };
        let last_key = last.key.span().start;
        let gap = if self.starts_line(last_key) {
            [self.spacing.newline, self.line_prefix(last_key)].concat()
        } else {
            " ".into()
        };
        Edit::insert(last.span().end, format!(",{gap}{entries}"))
    }

    /// Inserts whole lines at `offset`, which is the start of a line or the end of the text.
    fn insert_lines(&self, mut offset: usize, fragment: &Fragment, column: usize) -> Option<Edit> {
        // Blank lines after a block scalar might become part of it, so it goes below them.
        if fragment.ends_in_block_scalar() {
            for line in self.text[offset..].split_inclusive('\n') {
                if !line.ends_with('\n') || !line.trim_ascii().is_empty() {
                    break;
                }
                offset += line.len();
            }
        }
        let newline = self.spacing.newline;
        let lines = fragment.block_text(column, newline);
        if lines.is_empty() {
            return None;
        }
        let follows_unended_line = offset == self.text.len() && !self.text.ends_with('\n');
        let text = if follows_unended_line {
            [newline, &lines].concat()
        } else {
            [&lines, newline].concat()
        };
        Some(Edit::insert(offset, text))
    }

    /// Joins the two ends of a move into one list of edits.
    pub(crate) fn combine_move(&self, removal: Edit, insertion: Vec<Edit>) -> Vec<Edit> {
        let newline = self.spacing.newline;
        let removes_whole_lines = removal.text.is_empty() && self.starts_line(removal.span.start);
        let mut edits = insertion;
        for edit in &mut edits {
            let touches_removal = edit.span.is_empty() && removal.span.contains(edit.span);
            // The insertion starts by ending the text's last line. If that line is removed, there is none to end.
            if removes_whole_lines && touches_removal && edit.text.starts_with(newline) {
                edit.text.drain(..newline.len());
            }
        }
        edits.push(removal);
        edits
    }

    /// Inserts `---` above the line of `offset`, and above that line's comments.
    pub(crate) fn separator_above(&self, offset: usize) -> Edit {
        let above_comments = start_of_comments_above(self.text, offset);
        Edit::insert(above_comments, format!("---{}", self.spacing.newline))
    }
}

/// The one edit that turns `old` into `new`, leaving their common start and end alone.
pub(crate) fn minimal_edit(old: &str, new: &str) -> Edit {
    let prefix = common_length(old.chars(), new.chars());
    let suffix = common_length(old[prefix..].chars().rev(), new[prefix..].chars().rev());
    Edit::replace(Span::new(prefix, old.len() - suffix), &new[prefix..new.len() - suffix])
}

/// The length in bytes of the characters that both start with.
fn common_length(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
    let common = left.zip(right).take_while(|(left, right)| left == right);
    common.map(|(c, _)| c.len_utf8()).sum()
}

/// The comment on a line, which is given without its indentation.
pub(crate) fn comment_of(content: &str) -> Option<&str> {
    let after_value = content[Shape::read(content).value.end..].trim_start();
    after_value.starts_with('#').then_some(after_value)
}

/// Whether the entry is written in `map`, and not merged in from elsewhere by `<<`.
pub(crate) fn is_written_in(entry: Entry, map: Node) -> bool {
    entry.key.parent() == Some(map)
}

pub(crate) fn is_collection(node: Node) -> bool {
    matches!(node.value(), Value::Map | Value::List)
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

fn next_line(text: &str, offset: usize) -> usize {
    match text[offset..].find('\n') {
        Some(newline) => offset + newline + 1,
        None => text.len(),
    }
}

fn leading_spaces(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The column of the comment that `text` starts with, if it starts with one.
fn comment_column(text: &str) -> Option<usize> {
    let column = leading_spaces(text);
    text[column..].starts_with('#').then_some(column)
}

/// The lines of `text`, each with up to `columns` of its spaces removed.
fn dedent(text: &str, columns: usize) -> Vec<String> {
    text.lines()
        .map(|line| line[leading_spaces(line).min(columns)..].to_owned())
        .collect()
}

/// The start of the comments right above the line of `offset` and level with it. Without any, the start of that line.
fn start_of_comments_above(text: &str, offset: usize) -> usize {
    let own_line = line_start(text, offset);
    let column = leading_spaces(&text[own_line..]);
    let mut start = own_line;
    while start > 0 {
        let above = line_start(text, start - 1);
        if comment_column(&text[above..]) != Some(column) {
            return start;
        }
        start = above;
    }
    // Comments that reach up to the top are about the whole document.
    own_line
}

/// If `node` ends in a block scalar, how many lines that look blank are part of it: those that `|+` keeps, and those
/// that have spaces past its margin.
fn trailing_blank_lines(node: Node) -> usize {
    if node.style() != Style::Block {
        return 0;
    }
    if let Some(item) = node.items().next_back() {
        return trailing_blank_lines(item);
    }
    if let Some(entry) = node.entries().next_back() {
        return trailing_blank_lines(entry.value);
    }
    let Some(text) = node.as_str() else { return 0 };
    let content = text.trim_ascii_end();
    let lines = text[content.len()..].lines().count();
    // The first of those lines is only the end of the last line that has content.
    if content.is_empty() {
        lines
    } else {
        lines.saturating_sub(1)
    }
}
