//! Renames, moves and merges the entries of a values file by splicing its text. Each gives `None` for a layout that it
//! cannot keep, and where a value would be lost.

use manifix_diagnostic::{Edit, Span};
use manifix_yaml::{Entry, Node, Spacing, Style, Value, emit};

#[derive(Clone, Copy)]
pub(super) struct Editor<'a> {
    text: &'a str,
    spacing: Spacing,
}

impl<'a> Editor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let spacing = Spacing::of(text);
        Self { text, spacing }
    }

    /// Puts the value of `entry` under `keys`, which start in the map `base`. Maps that are there already are used.
    pub(super) fn relocate(self, entry: Entry, base: Node, keys: &[String]) -> Option<Vec<Edit>> {
        let (first, rest) = keys.split_first()?;
        let Some(existing) = base.entry(first) else {
            return self.add_to(base, keys, entry);
        };
        // Through `<<`, it is written in another map.
        if existing.key.parent() != Some(base) {
            return None;
        }
        if rest.is_empty() {
            return self.merge(entry, existing);
        }
        if is_block_map(existing.value) {
            return self.relocate(entry, existing.value, rest);
        }
        let lines = self.lines_at(self.column(existing.key) + self.spacing.step, rest, entry)?;
        let mut edits = self.fill(existing, lines)?;
        edits.push(self.take_out(entry, existing.key)?);
        Some(edits)
    }

    /// Moves what is under `from` into `into`, and removes `from`.
    pub(super) fn merge(self, from: Entry, into: Entry) -> Option<Vec<Edit>> {
        let mut edits = Vec::new();
        self.merge_values(from.value, into, &mut edits)?;
        edits.push(self.remove(with_emptied_parents(from, into.key))?);
        Some(edits)
    }

    /// Leaves the comments above it.
    pub(super) fn remove(self, entry: Entry) -> Option<Edit> {
        self.lines_of(entry).map(Edit::delete)
    }

    fn merge_values(self, from: Node, into: Entry, edits: &mut Vec<Edit>) -> Option<()> {
        if from.to_json() == into.value.to_json() {
            return Some(());
        }
        if !is_block_map(from) {
            return None;
        }
        let last = last_entry(into.value).filter(|_| is_block_map(into.value));
        let column = last.map_or(self.column(into.key) + self.spacing.step, |last| self.column(last.key));
        let mut lines = String::new();
        for entry in from.entries() {
            if entry.key.parent() != Some(from) {
                return None;
            }
            match into.value.entry(entry.name()) {
                Some(existing) if last.is_some() && existing.key.parent() == Some(into.value) => {
                    self.merge_values(entry.value, existing, edits)?;
                }
                Some(_) => return None,
                None => lines += &self.lines_at(column, &[entry.name().to_owned()], entry)?,
            }
        }
        match last {
            _ if lines.is_empty() => {}
            Some(last) => self.append_after(last, lines, edits),
            None => edits.extend(self.fill(into, lines)?),
        }
        Some(())
    }

    /// `map` lacks the first of `keys`.
    fn add_to(self, map: Node, keys: &[String], entry: Entry) -> Option<Vec<Edit>> {
        if entry.key.parent() == Some(map) {
            return self.rewrite_in_place(entry, keys);
        }
        if !is_block_map(map) {
            return None;
        }
        // What is indented too far stays on its line, or as near to it as it can.
        let holder = map.entries().find(|other| other.span().contains(entry.key.span()));
        let neighbour = holder.or_else(|| last_entry(map))?;
        let lines = self.lines_at(self.column(neighbour.key), keys, entry)?;
        let mut edits = vec![self.take_out(entry, map)?];
        self.append_after(neighbour, lines, &mut edits);
        Some(edits)
    }

    fn rewrite_in_place(self, entry: Entry, keys: &[String]) -> Option<Vec<Edit>> {
        if let [name] = keys {
            let is_quoted = entry.key.style() == Style::Quoted;
            let written = if is_quoted {
                emit::quoted(name)
            } else {
                emit::string(name)
            };
            return Some(vec![Edit::replace(entry.key.span(), written)]);
        }
        let lines = self.lines_at(self.column(entry.key), keys, entry)?;
        Some(vec![Edit::replace(
            self.with_comments_above(self.lines_of(entry)?),
            lines,
        )])
    }

    /// Puts `lines` under an entry that has nothing after its key, or only `{}`.
    fn fill(self, entry: Entry, lines: String) -> Option<Vec<Edit>> {
        let mut edits = Vec::new();
        if entry.value.source() == "{}" {
            let start = self.text[..entry.value.span().start].trim_end_matches(' ').len();
            edits.push(Edit::delete(Span::new(start, entry.value.span().end)));
        } else if !entry.value.source().is_empty() {
            return None;
        }
        if entry.key.parent()?.style() != Style::Block {
            return None;
        }
        self.append_after(entry, lines, &mut edits);
        Some(edits)
    }

    fn append_after(self, entry: Entry, mut lines: String, edits: &mut Vec<Edit>) {
        let end = self.end_of(entry);
        if let Some(earlier) = edits.iter_mut().find(|edit| edit.span == Span::empty_at(end)) {
            earlier.text += &lines;
            return;
        }
        if !self.text[..end].ends_with('\n') {
            lines.insert_str(0, self.spacing.newline);
        }
        edits.push(Edit::insert(end, lines));
    }

    /// Takes away an entry that moves to `destination`, with the comments above it.
    fn take_out(self, entry: Entry, destination: Node) -> Option<Edit> {
        let outermost = with_emptied_parents(entry, destination);
        if outermost != entry {
            return self.remove(outermost);
        }
        Some(Edit::delete(self.with_comments_above(self.lines_of(entry)?)))
    }

    /// The value of `entry` under `keys`, of which the first is at `column`. The comments above it come along.
    fn lines_at(self, column: usize, keys: &[String], entry: Entry) -> Option<String> {
        let Spacing { step, newline, .. } = self.spacing;
        let own_lines = self.lines_of(entry)?;
        let (last, parents) = keys.split_last()?;
        let mut lines = String::new();
        for (depth, key) in parents.iter().enumerate() {
            lines += &format!("{}{}:{newline}", " ".repeat(column + depth * step), emit::string(key));
        }

        let old_column = self.column(entry.key);
        let key = if last == entry.name() {
            entry.key.source().to_owned()
        } else {
            emit::string(last)
        };
        let before_key = &self.text[self.with_comments_above(own_lines).start..entry.key.span().start];
        let moved = [before_key, &key, &self.text[entry.key.span().end..own_lines.end]].concat();
        let margin = " ".repeat(column + parents.len() * step);
        for line in moved.split_inclusive('\n') {
            if line.trim_end_matches(['\r', '\n']).is_empty() {
                lines += line;
            } else {
                lines += &margin;
                lines += &line[indentation(line).min(old_column)..];
            }
        }
        if !lines.ends_with('\n') {
            lines += newline;
        }
        Some(lines)
    }

    /// Its whole lines. `None` if something else is on the first, such as a dash.
    fn lines_of(self, entry: Entry) -> Option<Span> {
        let key_start = entry.key.span().start;
        let start = self.line_start(key_start);
        let starts_line = indentation(&self.text[start..key_start]) == key_start - start;
        (starts_line && is_block_map(entry.key.parent()?)).then(|| Span::new(start, self.end_of(entry)))
    }

    /// `lines`, with the comments directly above them that are indented alike. One that opens the file is its title.
    fn with_comments_above(self, lines: Span) -> Span {
        let column = indentation(lines.of(self.text));
        let mut start = lines.start;
        for line in self.text[..lines.start].split_inclusive('\n').rev() {
            if indentation(line) != column || !line[column..].starts_with('#') {
                return Span::new(start, lines.end);
            }
            start -= line.len();
        }
        lines
    }

    /// The start of the line after it.
    fn end_of(self, entry: Entry) -> usize {
        let mut last = entry.value;
        while last.style() == Style::Block
            && let Some(inner) = last_entry(last).map(|inner| inner.value).or(last.items().next_back())
        {
            last = inner;
        }
        let written = last.key().filter(|_| last.source().is_empty()).unwrap_or(last);
        let end = self.text[..written.span().end].trim_ascii_end().len();
        self.text[end..].find('\n').map_or(self.text.len(), |at| end + at + 1)
    }

    fn column(self, key: Node) -> usize {
        key.span().start - self.line_start(key.span().start)
    }

    /// After the byte order mark, on the first line.
    fn line_start(self, offset: usize) -> usize {
        let mark_length = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        self.text[..offset].rfind('\n').map_or(mark_length, |at| at + 1)
    }
}

/// The outermost entry that holds nothing but `entry`. Left empty, it would be a null, which removes the defaults.
fn with_emptied_parents<'a>(mut entry: Entry<'a>, destination: Node) -> Entry<'a> {
    while let Some(map) = entry.key.parent()
        && let Some(key) = map.key()
        && map.entries().len() == 1
        && !map.span().contains(destination.span())
    {
        entry = Entry { key, value: map };
    }
    entry
}

fn is_block_map(node: Node) -> bool {
    node.value() == Value::Map && node.style() == Style::Block
}

/// The one that is written last. Those that come through `<<` are not written in `map`.
fn last_entry(map: Node<'_>) -> Option<Entry<'_>> {
    let own = map.entries().filter(|entry| entry.key.parent() == Some(map));
    own.max_by_key(|entry| entry.key.span().start)
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
