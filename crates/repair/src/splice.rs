//! Cuts entries out of a parsed document and puts them in elsewhere. It owns the attachment of comments, and
//! refuses, with `None`, a layout that it cannot handle.

use manifix_diagnostic::{Edit, Span};
use manifix_yaml::outline::Shape;
use manifix_yaml::{Entry, Node, Spacing, Style, Value, emit};

use crate::fragment::Fragment;

/// The one edit that turns `old` into `new`, leaving their common ends alone.
pub(crate) fn difference(old: &str, new: &str) -> Edit {
    let common = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs
            .take_while(|(a, b)| a == b)
            .map(|(a, _)| a.len_utf8())
            .sum::<usize>()
    };
    let prefix = common(&mut old.chars().zip(new.chars()));
    let suffix = common(&mut old[prefix..].chars().rev().zip(new[prefix..].chars().rev()));
    Edit::replace(Span::new(prefix, old.len() - suffix), &new[prefix..new.len() - suffix])
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

fn next_line(text: &str, offset: usize) -> usize {
    text[offset..]
        .find('\n')
        .map_or(text.len(), |newline| offset + newline + 1)
}

fn margin(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Where the comments start that stand right above `offset`'s line and level with it; that line, if there are none.
fn comments_above(text: &str, offset: usize) -> usize {
    let mut start = line_start(text, offset);
    let column = margin(&text[start..]);
    while start > 0 {
        let above = line_start(text, start - 1);
        if margin(&text[above..]) != column || !text[above + column..].starts_with('#') {
            return start;
        }
        start = above;
    }
    // Comments that reach up to the top are about the whole document.
    line_start(text, offset)
}

/// How many lines that look blank are part of the block scalar with which `node` ends: those that `|+` keeps, and
/// those that have spaces past the margin.
fn blank_lines_at_end(mut node: Node) -> usize {
    let is_block = |node: &Node| node.style() == Style::Block;
    while let Some(last) = node
        .items()
        .last()
        .or(node.entries().last().map(|it| it.value))
        .filter(|_| is_block(&node))
    {
        node = last;
    }
    let Some(text) = node.as_str().filter(|_| is_block(&node)) else {
        return 0;
    };
    let tail = &text[text.trim_ascii_end().len()..];
    // The first is the rest of the last line that has text.
    tail.lines()
        .count()
        .saturating_sub(usize::from(tail.len() < text.len()))
}

/// The comment on a line, which is given without its indentation.
pub(crate) fn comment_of(content: &str) -> Option<&str> {
    let rest = content[Shape::read(content).value.end..].trim_start();
    rest.starts_with('#').then_some(rest)
}

/// Whether the entry is written in `map`, and not brought in from elsewhere by `<<`.
pub(crate) fn is_written_in(entry: Entry, map: Node) -> bool {
    entry.key.parent() == Some(map)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    First,
    Last,
}

#[derive(Clone, Copy)]
pub(crate) struct Splicer<'a> {
    pub(crate) text: &'a str,
    pub(crate) style: Spacing,
}

impl<'a> Splicer<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text,
            style: Spacing::of(text),
        }
    }

    pub(crate) fn column(&self, offset: usize) -> usize {
        offset - line_start(self.text, offset)
    }

    fn starts_line(&self, offset: usize) -> bool {
        self.text[line_start(self.text, offset)..offset].trim_ascii().is_empty()
    }

    /// Past the last line of `node`, and past the comments after it that are deeper than `column`.
    fn block_end(&self, node: Node, column: usize) -> usize {
        let mut end = next_line(self.text, self.text[..node.span().end].trim_ascii_end().len());
        for _ in 0..blank_lines_at_end(node) {
            end = next_line(self.text, end);
        }
        while margin(&self.text[end..]) > column && self.text[end..].trim_start_matches(' ').starts_with('#') {
            end = next_line(self.text, end);
        }
        end
    }

    /// The whole lines of a run of entries in a block map, comments included.
    fn block(&self, entries: &[Entry]) -> Option<Span> {
        let (first, last) = (entries.first()?.key.span().start, entries.last()?);
        let start = if self.starts_line(first) {
            comments_above(self.text, first)
        } else {
            line_start(self.text, first)
        };
        Some(Span::new(start, self.block_end(last.value, self.column(first))))
    }

    fn dedented(text: &str, column: usize) -> impl Iterator<Item = String> {
        text.lines()
            .map(move |line| line[margin(line).min(column)..].to_owned())
    }

    /// A copy of a run of neighbouring entries, the first under another key if `renamed`.
    pub(crate) fn lift(&self, entries: &[Entry], renamed: Option<&str>) -> Option<Fragment> {
        let key = entries.first()?.key;
        let new_key = match renamed {
            Some(name) => self.respelt(key, name).text,
            None => key.source().to_owned(),
        };
        let inline = || {
            format!(
                "{new_key}{}",
                &self.text[key.span().end..entries[entries.len() - 1].span().end]
            )
        };
        let column = self.column(key.span().start);
        if key.parent()?.style() == Style::Flow {
            // Several entries, or several lines, can only go between other braces.
            let is_one_line = entries.len() == 1 && !inline().contains('\n');
            return Some(Fragment {
                lines: is_one_line.then(inline).into_iter().collect(),
                flow: Some(inline()),
            });
        }
        let block = self.block(entries)?;
        let comments = &self.text[block.start..line_start(self.text, key.span().start)];
        let own = format!("{comments}{new_key}{}", &self.text[key.span().end..block.end]);
        let value = entries[0].value;
        let fits_braces = !own.contains('#')
            && own.trim_end().lines().count() == 1
            && (value.style() != Style::Plain || !value.source().contains([',', '[', ']', '{', '}']));
        Some(Fragment {
            lines: Self::dedented(&own, column).collect(),
            flow: fits_braces.then(inline),
        })
    }

    /// A copy of what is under an entry's key, with the comments on and above that key.
    pub(crate) fn lift_children(&self, entry: Entry) -> Option<Fragment> {
        let is_block = |node: Node| node.style() == Style::Block && matches!(node.value(), Value::Map | Value::List);
        let block = self
            .block(&[entry])
            .filter(|_| is_block(entry.value) && entry.key.parent().is_some_and(is_block))?;
        let (key, children) = (entry.key.span(), next_line(self.text, entry.key.span().end));
        let above = self.text[block.start..line_start(self.text, key.start)].lines();
        let beside = self.text[key.end..children]
            .trim_start_matches([':', ' ', '\t'])
            .trim_end();
        if !beside.is_empty() && !beside.starts_with('#') {
            return None;
        }
        let comments = above
            .map(str::trim_start)
            .chain([beside])
            .filter(|line| !line.is_empty())
            .map(str::to_owned);
        let lines = Self::dedented(&self.text[children..block.end], self.column(entry.value.span().start));
        Some(Fragment {
            lines: comments.chain(lines).collect(),
            flow: None,
        })
    }

    /// Cuts out a run of neighbouring entries. Unless `keep_parent`, a key that is left with nothing goes too.
    pub(crate) fn remove(&self, entries: &[Entry], keep_parent: bool) -> Option<Edit> {
        let (first, last) = (entries.first()?, entries.last()?);
        let parent = first.key.parent()?;
        let start = first.key.span().start;
        // A cut that reaches to a neighbour could take a `<<` along, which is not among the entries.
        let needs_neighbour = parent.style() == Style::Flow || !self.starts_line(start);
        if needs_neighbour && !parent.entries().all(|entry| is_written_in(entry, parent)) {
            return None;
        }
        let next = parent
            .entries()
            .find(|entry| entry.key.span().start > last.key.span().start)
            .map(|entry| entry.key.span().start);
        if parent.style() == Style::Flow {
            let previous = parent.entries().rfind(|entry| entry.key.span().start < start);
            let span = match next {
                Some(next) => Span::new(start, next),
                None => Span::new(previous.map_or(start, |entry| entry.span().end), last.span().end),
            };
            return (!span.of(self.text).contains(" #")).then(|| Edit::delete(span));
        }
        let block = self.block(entries)?;
        match next {
            Some(next) if !self.starts_line(start) => {
                // The dash passes to the next entry.
                let comments = &self.text[block.end..line_start(self.text, next)];
                Some(Edit::replace(
                    Span::new(block.start, next),
                    [comments, &self.text[block.start..start]].concat(),
                ))
            }
            None if !keep_parent && parent.entries().len() == entries.len() => {
                let key_line = parent.key().map(|key| (key, line_start(self.text, key.span().start)));
                let is_bare = |&(key, start): &(Node, usize)| {
                    self.text[start..block.start].trim().strip_suffix(':') == Some(key.source())
                };
                Some(Edit::delete(Span::new(
                    key_line.filter(is_bare).map_or(block.start, |(_, start)| start),
                    block.end,
                )))
            }
            _ => Some(Edit::delete(block)),
        }
    }

    /// Puts other entries in the place of one, and of its comments.
    pub(crate) fn replace(&self, entry: Entry, fragment: &Fragment) -> Option<Edit> {
        let start = entry.key.span().start;
        if entry.key.parent()?.style() == Style::Flow {
            return Some(Edit::replace(entry.span(), fragment.flow.as_ref()?));
        }
        let block = self.block(&[entry])?;
        let mut lines = fragment
            .indented(self.column(start))
            .collect::<Vec<_>>()
            .join(self.style.newline);
        if !self.starts_line(start) {
            lines.replace_range(..self.column(start), &self.text[block.start..start]);
        }
        Some(Edit::replace(
            Span::new(block.start, block.start + block.of(self.text).trim_end().len()),
            lines,
        ))
    }

    /// As [`Self::replace`], but the comments of `entry`, whose value is a short scalar, stay above what is new.
    pub(crate) fn rewrite(&self, entry: Entry, mut fragment: Fragment) -> Option<Edit> {
        let old = self.lift(&[entry], None)?;
        let comments = old.lines.iter().filter_map(|line| comment_of(line.trim_start()));
        fragment.lines.splice(0..0, comments.map(str::to_owned));
        self.replace(entry, &fragment)
    }

    /// Adds entries to a map, or items to a block list. A key with no value counts as an empty map.
    pub(crate) fn insert(&self, target: Node, fragment: &Fragment, side: Side) -> Option<Vec<Edit>> {
        let span = target.span();
        let block_key = target
            .key()
            .filter(|_| target.parent().is_some_and(|parent| parent.style() == Style::Block));
        match (target.style(), target.value(), block_key) {
            (Style::Alias, ..) => None,
            (_, Value::Null | Value::Map, Some(key)) if target.is_empty() => {
                let after_colon = self.text[..span.start].trim_ascii_end().len();
                let lines = self.lines_at(
                    next_line(self.text, span.end),
                    fragment,
                    self.column(key.span().start) + self.style.step,
                )?;
                let filler = (!span.is_empty()).then(|| Edit::delete(Span::new(after_colon, span.end)));
                Some(filler.into_iter().chain([lines]).collect())
            }
            (Style::Block, Value::Map | Value::List, _) => {
                let column = self.column(span.start);
                let at = match side {
                    Side::First if self.starts_line(span.start) => comments_above(self.text, span.start),
                    _ => self.block_end(target, column),
                };
                Some(vec![self.lines_at(at, fragment, column)?])
            }
            (Style::Flow, Value::Map, _) => {
                let flow = fragment.flow.as_ref()?;
                let Some(last) = target.entries().rfind(|&entry| is_written_in(entry, target)) else {
                    return Some(vec![Edit::insert(span.start + 1, flow)]);
                };
                let key = last.key.span().start;
                let gap = if self.starts_line(key) {
                    [self.style.newline, &self.text[line_start(self.text, key)..key]].concat()
                } else {
                    " ".into()
                };
                Some(vec![Edit::insert(last.span().end, format!(",{gap}{flow}"))])
            }
            _ => None,
        }
    }

    /// Adds entries at the end of `path` below `target`, creating the parents that are not there.
    pub(crate) fn insert_at(&self, target: Node, path: &[&str], fragment: Fragment, side: Side) -> Option<Vec<Edit>> {
        match path
            .split_first()
            .and_then(|(key, rest)| Some((target.entry(key)?.value, rest)))
        {
            Some((child, rest)) => self.insert_at(child, rest, fragment, side),
            None => self.insert(target, &fragment.inside(path, self.style), side),
        }
    }

    fn lines_at(&self, mut offset: usize, fragment: &Fragment, column: usize) -> Option<Edit> {
        // Blank lines after a block of text might become part of it.
        if fragment.may_end_in_block_text() {
            let is_blank = |line: &&str| line.ends_with('\n') && line.trim_ascii().is_empty();
            offset += self.text[offset..]
                .split_inclusive('\n')
                .take_while(is_blank)
                .map(str::len)
                .sum::<usize>();
        }
        let newline = self.style.newline;
        let lines = fragment.indented(column).collect::<Vec<_>>().join(newline);
        let ends_open = offset == self.text.len() && !self.text.ends_with('\n');
        (!lines.is_empty()).then(|| {
            Edit::insert(
                offset,
                if ends_open {
                    [newline, &lines]
                } else {
                    [&lines, newline]
                }
                .concat(),
            )
        })
    }

    /// The edits of a move, given those of its two ends.
    pub(crate) fn relocation(&self, removal: Edit, mut insertion: Vec<Edit>) -> Vec<Edit> {
        for edit in insertion.iter_mut().filter(|edit| edit.span.is_empty()) {
            let touches_cut = removal.span.contains(edit.span) && removal.text.is_empty();
            if touches_cut && self.starts_line(removal.span.start) && edit.text.starts_with(self.style.newline) {
                // The cut took the last line, which had no end, so the line before it needs none added.
                edit.text.drain(..self.style.newline.len());
            }
        }
        insertion.push(removal);
        insertion
    }

    /// Starts a new document at `offset`'s line, which takes its comments along.
    pub(crate) fn separator_above(&self, offset: usize) -> Edit {
        Edit::insert(comments_above(self.text, offset), format!("---{}", self.style.newline))
    }

    /// Rewrites a string or a key, keeping its kind of quotes.
    pub(crate) fn respelt(&self, node: Node, text: &str) -> Edit {
        let written = match node.source().as_bytes().first() {
            Some(b'"') => emit::quoted(text),
            Some(b'\'') if !text.contains(['\'', '\n']) => format!("'{text}'"),
            _ => emit::string(text),
        };
        Edit::replace(node.span(), written)
    }
}
