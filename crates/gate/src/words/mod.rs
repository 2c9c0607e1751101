//! A text as the words that its author wrote: keys, values, blocks of text and comments.
//!
//! It reads broken YAML too, as a person would: `image:nginx` is a key and a value. Where a person could read a thing
//! in two ways, it is [`Role::Unclear`], and no fix that touches it conserves the words.

mod block_text;
mod flow;
mod scalar;

use std::borrow::Cow;

use manifix_diagnostic::Span;
use manifix_yaml::outline::{self, Form, Line, Shape, is_zero_width};
use rustc_hash::FxHashSet;

use crate::Objection;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Key,
    /// A scalar as it was typed, without its quotes.
    Value,
    /// A further line of a plain scalar.
    RunOn,
    /// All that a block scalar holds.
    BlockText,
    /// An anchor, an alias or a tag.
    Property,
    Comment,
    Unclear,
    /// A whole line under an anchor that has aliases. It stands beside that line's own words.
    Shared,
    /// A placeholder, with its quotes and its place. It stands beside its own `Value`.
    Placeholder,
}

#[derive(Debug)]
pub(crate) struct Word<'a> {
    pub(crate) role: Role,
    pub(crate) text: Cow<'a, str>,
    pub(crate) span: Span,
    /// The index of the key that it stands under.
    pub(crate) parent: Option<usize>,
    /// The index of the last key before it, at any depth.
    pub(crate) previous_key: Option<usize>,
    /// Whether any word stands under it, be that only its own value.
    pub(crate) has_children: bool,
    /// Whether it is a key with no value on its own line.
    pub(crate) opens_block: bool,
    /// Whether it starts an item of a list.
    pub(crate) is_item: bool,
}

impl Role {
    /// What speaks against a fix that does not conserve such a word.
    pub(crate) fn objection(self) -> Objection {
        match self {
            Self::Key => Objection::ChangesKey,
            Self::BlockText => Objection::ChangesBlockText,
            Self::Shared => Objection::ChangesAliases,
            Self::Placeholder => Objection::Placeholder,
            Self::Value | Self::RunOn | Self::Property | Self::Comment | Self::Unclear => Objection::ChangesWords,
        }
    }
}

impl Word<'_> {
    /// Whether it is a `|` or the name of a file, with nothing under it.
    pub(crate) fn is_empty_text(&self) -> bool {
        match self.role {
            Role::BlockText => matches!(&*self.text, "|" | ">"),
            Role::Key => !self.has_children && self.text.contains('.') && !self.text.contains(['/', ':']),
            _ => false,
        }
    }

    pub(crate) fn is_empty_collection(&self) -> bool {
        self.role == Role::Value && matches!(&*self.text, "[]" | "{}")
    }

    pub(crate) fn is_header_key(&self) -> bool {
        self.role == Role::Key && self.parent.is_none() && matches!(&*self.text, "apiVersion" | "kind")
    }
}

pub(crate) fn read(text: &str) -> Vec<Word<'_>> {
    let aliases = text
        .match_indices('*')
        .map(|(at, _)| anchor_name(&text[at + 1..]))
        .filter(|name| !name.is_empty());
    let mut reader = Reader {
        text,
        lines: outline::lines(text).collect(),
        next_line: 0,
        aliases: aliases.collect(),
        open: Vec::new(),
        plain_owner_column: None,
        last_key: None,
        starts_item: false,
        words: Vec::new(),
    };
    while let Some(&line) = reader.lines.get(reader.next_line) {
        reader.next_line += 1;
        reader.line(line);
    }
    reader.words
}

/// A key or a dash that later lines may stand under.
struct Block {
    column: usize,
    /// The index of its word. `None` for a dash.
    key: Option<usize>,
    /// Whether it has an anchor with aliases, or stands under one.
    is_shared: bool,
}

struct Reader<'a> {
    text: &'a str,
    lines: Vec<Line<'a>>,
    next_line: usize,
    aliases: FxHashSet<&'a str>,
    open: Vec<Block>,
    /// While the last value may run on: the column that a line has to be deeper than.
    plain_owner_column: Option<usize>,
    last_key: Option<usize>,
    /// Whether a dash or a bracket has opened an item that has no key or value yet.
    starts_item: bool,
    words: Vec<Word<'a>>,
}

impl<'a> Reader<'a> {
    fn line(&mut self, line: Line<'a>) {
        let content = line.content_span();
        if !line.has_data() {
            return self.comment(content);
        }
        if is_separator(line.content) {
            self.open.clear();
            self.plain_owner_column = None;
            return;
        }
        let column = width(line.indent);
        let (dashes, body) = dashes(line.content);
        let body_span = Span::new(content.start + body, content.end);
        let key = key(body_span.of(self.text), !dashes.is_empty());
        if key.is_none() && self.plain_owner_column.is_some_and(|owner| column > owner) {
            let end = content.start + Shape::read(line.content).value.end;
            self.push(Role::RunOn, Span::new(content.start, end), self.parent());
            self.note_if_shared(content, self.is_shared());
            return self.comment(Span::new(end, content.end));
        }

        self.close_blocks(column, !dashes.is_empty());
        let was_shared = self.is_shared();
        let anchor = self.aliased_anchor(content);
        let is_shared = was_shared || anchor.is_some();
        self.note_if_shared(if was_shared { content } else { anchor.unwrap_or(content) }, is_shared);
        let mut owner_column = self.open.last().map(|block| block.column);
        for dash in dashes {
            self.starts_item = true;
            owner_column = Some(column + dash);
            self.open.push(Block {
                column: column + dash,
                key: None,
                is_shared: was_shared || (is_shared && key.is_none()),
            });
        }
        let mut value_start = body_span.start;
        if let Some((name, after_colon)) = key {
            let index = self.key(name.shifted(body_span.start), self.parent());
            owner_column = Some(column + body);
            self.open.push(Block {
                column: column + body,
                key: Some(index),
                is_shared,
            });
            value_start += after_colon;
        }
        let is_complete = self.value(Span::new(value_start, content.end), owner_column, is_shared);
        // A key that has its value can take no children, however the next line is indented.
        if is_complete && key.is_some() {
            self.open.pop();
        } else if let Some(index) = self.last_key.filter(|_| key.is_some()) {
            self.words[index].opens_block = true;
        }
        self.starts_item &= !is_complete;
    }

    /// Reads the `rest` of a line, and any lines that belong to it. Returns whether there was a value.
    fn value(&mut self, rest: Span, owner_column: Option<usize>, is_shared: bool) -> bool {
        let parent = self.parent();
        let mut start = rest.end - rest.of(self.text).trim_start_matches(is_blank).len();
        while let Some(property) = property(&self.text[start..rest.end]) {
            self.push(Role::Property, Span::new(start, start + property.len()), parent);
            start = rest.end - self.text[start + property.len()..rest.end].trim_start().len();
        }
        let (form, span) = self.extent(Span::new(start, rest.end), owner_column);
        self.plain_owner_column = owner_column.filter(|_| form == Form::Plain);
        let written = span.of(self.text);
        let line_end = self.skip_lines_within(span).unwrap_or(rest.end);
        let remainder = Span::new(span.end, line_end.max(span.end));
        match form {
            Form::Absent => {}
            Form::Alias => _ = self.push(Role::Property, span, parent),
            Form::Bar => self.block_text(span, owner_column),
            _ if written.starts_with(['[', '{']) && !written.starts_with("{{") => {
                self.note_if_shared(span, is_shared || self.aliased_anchor(span).is_some());
                self.flow(span, parent);
            }
            _ => self.scalar(span, parent, !remainder.of(self.text).trim().is_empty()),
        }
        self.comment(remainder);
        form != Form::Absent && !matches!(written, "[]" | "{}")
    }

    /// How the value that starts `rest` is written, and where it ends.
    fn extent(&self, rest: Span, owner_column: Option<usize>) -> (Form, Span) {
        if rest.is_empty() {
            return (Form::Absent, rest);
        }
        let (length, form) = outline::value(&self.text[rest.start..]);
        let span = Span::new(rest.start, rest.start + length);
        // A quote that is left open must not swallow the keys below, up to the next quote.
        let is_outside = |line: Line| line.has_data() && owner_column.is_some_and(|owner| width(line.indent) <= owner);
        if form == Form::Quoted && outline::lines(span.of(self.text)).skip(1).any(is_outside) {
            let (length, form) = outline::value(rest.of(self.text));
            return (form, Span::new(rest.start, rest.start + length));
        }
        (form, span)
    }

    /// Passes over the further lines of a value. Returns where the last of them ends.
    fn skip_lines_within(&mut self, span: Span) -> Option<usize> {
        let mut end = None;
        while let Some(line) = self.lines.get(self.next_line).filter(|line| line.start < span.end) {
            end = Some(line.content_span().end);
            self.next_line += 1;
        }
        end
    }

    fn close_blocks(&mut self, column: usize, has_dash: bool) {
        // A list's dashes may stand level with its key.
        let is_closed =
            |block: &Block| block.column > column || (block.column == column && !(has_dash && block.key.is_some()));
        while self.open.last().is_some_and(is_closed) {
            self.open.pop();
        }
    }

    fn parent(&self) -> Option<usize> {
        self.open.iter().rev().find_map(|block| block.key)
    }

    fn is_shared(&self) -> bool {
        self.open.last().is_some_and(|block| block.is_shared)
    }

    /// From the first anchor in `span` that has an alias, to the end of `span`.
    fn aliased_anchor(&self, span: Span) -> Option<Span> {
        let written = span.of(self.text);
        let (at, _) = written
            .match_indices('&')
            .find(|&(at, _)| self.aliases.contains(anchor_name(&written[at + 1..])))?;
        Some(Span::new(span.start + at, span.end))
    }

    fn note_if_shared(&mut self, span: Span, is_shared: bool) {
        if is_shared {
            let depth = self.open.iter().filter(|block| block.is_shared).count();
            let words: Vec<_> = span.of(self.text).split_whitespace().collect();
            self.push_text(Role::Shared, format!("{depth} {}", words.join(" ")).into(), span, None);
        }
    }

    fn key(&mut self, span: Span, parent: Option<usize>) -> usize {
        let written = span.of(self.text).trim_matches(is_blank);
        let name = scalar::as_typed(written).unwrap_or(written.into());
        let index = self.push_text(Role::Key, name, span, parent);
        self.last_key = Some(index);
        index
    }

    fn comment(&mut self, span: Span) {
        let text = span.of(self.text).trim_matches(is_blank);
        if !text.is_empty() {
            self.push_text(Role::Comment, text.into(), span, None);
        }
    }

    fn push(&mut self, role: Role, span: Span, parent: Option<usize>) -> usize {
        self.push_text(role, span.of(self.text).into(), span, parent)
    }

    fn push_text(&mut self, role: Role, text: Cow<'a, str>, span: Span, parent: Option<usize>) -> usize {
        if let Some(parent) = parent {
            self.words[parent].has_children = true;
        }
        let is_item = matches!(role, Role::Key | Role::Value) && std::mem::take(&mut self.starts_item);
        let previous_key = self.last_key;
        self.words.push(Word {
            role,
            text,
            span,
            parent,
            previous_key,
            has_children: false,
            opens_block: false,
            is_item,
        });
        self.words.len() - 1
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_zero_width(c)
}

/// A tab may stand for any width. Any choice will do, since a wrong one only makes keys seem to have moved.
fn width(indent: &str) -> usize {
    indent
        .chars()
        .filter(|&c| !is_zero_width(c))
        .map(|c| if c == '\t' { 4 } else { 1 })
        .sum()
}

/// A line of dashes, or of what a word processor makes of them.
fn is_separator(content: &str) -> bool {
    content != "-" && content.chars().all(|c| matches!(c, '-' | '–' | '—' | '－' | '−'))
}

/// The offsets of the dashes that start a line, and of what follows them.
fn dashes(content: &str) -> (Vec<usize>, usize) {
    let (mut dashes, mut at) = (Vec::new(), 0);
    while let Some(rest) = content[at..].strip_prefix(['-', '–', '—', '−', '－', '‐', '‑', '•']) {
        // Without its space, a dash is the start of a flag such as `-v`, unless a key follows.
        let is_before_key = rest
            .split_once(':')
            .is_some_and(|(name, value)| is_name(name) && (value.is_empty() || value.starts_with(' ')));
        if !(rest.is_empty() || rest.starts_with(is_blank) || is_before_key) {
            break;
        }
        dashes.push(at);
        at = content.len() - rest.trim_start_matches(is_blank).len();
    }
    (dashes, at)
}

/// The key that starts `body`, with its quotes, and where its colon ends.
fn key(body: &str, is_item: bool) -> Option<(Span, usize)> {
    let shape = Shape::read(body);
    let name_length = body.find(|c| !is_name_character(c)).unwrap_or(body.len());
    let after_name = body[name_length..].trim_start_matches(is_zero_width);
    let after_colon = after_name
        .strip_prefix([':', '：', '﹕', '∶'])
        .filter(|_| is_name(&body[..name_length]));
    // `system:masters: x` is one key, but `image:nginx` and `title：a: b` start with theirs.
    let is_glued = shape.key.is_none() || !after_name.starts_with(':');
    if let Some(value) = after_colon.filter(|value| is_glued && !value.starts_with("//")) {
        return Some((Span::new(0, name_length), body.len() - value.len()));
    }
    let name = shape.key?;
    let quotes = usize::from(body[..name.start].ends_with(['"', '\'']));
    // An item such as `echo "a: b"` was never meant as a map.
    if is_item && quotes == 0 && !is_name(name.of(body)) {
        return None;
    }
    let colon = name.end + body[name.end..].find(':')?;
    Some((Span::new(name.start - quotes, name.end + quotes), colon + 1))
}

/// Whether it could be a field, a label or a file's name.
fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(is_name_character)
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_./".contains(c)
}

fn anchor_name(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
        .next()
        .unwrap_or_default()
}

/// The anchor or tag that `text` starts with.
fn property(text: &str) -> Option<&str> {
    let word = text.split([' ', '\t']).next()?;
    let name = word.strip_prefix(['&', '!'])?.trim_start_matches('!');
    (!name.is_empty() && anchor_name(name) == name).then_some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn brief(text: &str) -> Vec<(Role, String)> {
        read(text)
            .into_iter()
            .map(|word| (word.role, word.text.into_owned()))
            .collect()
    }

    #[test]
    fn damage_that_a_person_reads_past_leaves_the_same_words() {
        let clean = brief("env:\n- name: A # why\n  value: \"1.10\"\n");
        for damaged in [
            "env:\n-name: A # why\n\tvalue:1.10\n",
            "env：\n– name:\u{a0}A # why\nvalue: “1.10”\n",
            "env:\n  name: A # why\n  value: \"1.10\"\"\n",
            "env: [{name: A, # why\n  value: '1.10'}]\n",
        ] {
            assert_eq!(brief(damaged), clean, "{damaged}");
        }
    }

    #[test]
    fn a_block_holds_what_the_parser_would_give() {
        let text = |block: &str| {
            brief(block)
                .into_iter()
                .find(|(role, _)| *role == Role::BlockText)
                .unwrap()
                .1
        };
        assert_eq!(text("a: |\n  x\n  \ty\n\nb: 1"), "|x\n\ty\n");
        assert_eq!(text("a: |+\n  x\n\nb: 1"), "|x\n\n");
        assert_eq!(text("- a: |2-\n      x\n"), "|  x");
        assert_eq!(text("a: >\n  x"), ">x");
    }

    #[test]
    fn what_reads_in_two_ways_is_unclear() {
        for text in [
            "a: \"x\" > \"y\"",
            "a: \"x # y",
            "a: \"\\d\"",
            "a: | x",
            "a: |\n    x\n  y: z",
        ] {
            assert!(brief(text).iter().any(|(role, _)| *role == Role::Unclear), "{text}");
        }
    }
}
