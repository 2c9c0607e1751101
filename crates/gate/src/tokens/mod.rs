//! Reads a text as the tokens that its author wrote: keys, values, block scalars and comments.
//!
//! It reads broken YAML too, as a person would: `image:nginx` is a key and a value. So a fix of punctuation or
//! indentation leaves the same tokens. It is separate from the reader in `manifix-repair`, so that a mistake there
//! cannot vouch for itself.

mod block_scalar;
mod flow;
mod scalar;
mod syntax;
mod token;

pub(crate) use token::{Token, TokenKind};

use std::borrow::Cow;

use manifix_diagnostic::Span;
use manifix_yaml::outline::{self, Form, Line, Shape};
use rustc_hash::FxHashSet;

use syntax::{anchor_name, indent_width, is_blank};

pub(crate) fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut alias_names = FxHashSet::default();
    for (star, _) in text.match_indices('*') {
        let name = anchor_name(&text[star + 1..]);
        if !name.is_empty() {
            alias_names.insert(name);
        }
    }
    let mut tokenizer = Tokenizer {
        text,
        lines: outline::lines(text).collect(),
        next_line: 0,
        alias_names,
        open_blocks: Vec::new(),
        plain_scalar_opener: None,
        last_key: None,
        is_item_pending: false,
        tokens: Vec::new(),
    };
    while let Some(&line) = tokenizer.lines.get(tokenizer.next_line) {
        tokenizer.next_line += 1;
        tokenizer.read_line(line);
    }
    tokenizer.tokens
}

/// A key or a dash that later lines may stand under.
struct Block {
    column: usize,
    /// The index of the key's token. `None` for a dash.
    key: Option<usize>,
    /// Whether it has an anchor with aliases, or stands under one.
    is_aliased: bool,
}

struct Tokenizer<'a> {
    text: &'a str,
    lines: Vec<Line<'a>>,
    next_line: usize,
    /// The names that follow a `*` anywhere in the text.
    alias_names: FxHashSet<&'a str>,
    /// From the outermost in.
    open_blocks: Vec<Block>,
    /// If the last value was a plain scalar, the column of its key or dash. A deeper line continues it.
    plain_scalar_opener: Option<usize>,
    last_key: Option<usize>,
    /// Whether a dash or a bracket has opened an item that has no key or value yet.
    is_item_pending: bool,
    tokens: Vec<Token<'a>>,
}

impl<'a> Tokenizer<'a> {
    fn read_line(&mut self, line: Line<'a>) {
        let content = line.content_span();
        if !line.has_data() {
            self.push_comment(content);
            return;
        }
        if syntax::is_separator(line.content) {
            self.open_blocks.clear();
            self.plain_scalar_opener = None;
            return;
        }
        let column = indent_width(line.indent);
        let dashes = syntax::dashes(line.content);
        let has_dash = !dashes.offsets.is_empty();
        let body = Span::new(content.start + dashes.end, content.end);
        let key = syntax::key(body.of(self.text), has_dash);
        if key.is_none() && self.plain_scalar_opener.is_some_and(|opener| column > opener) {
            self.read_continuation(line);
            return;
        }

        self.close_blocks(column, has_dash);
        let is_under_anchor = self.is_in_aliased_block();
        let aliased_part = if is_under_anchor {
            Some(content)
        } else {
            self.aliased_anchor_onwards(content)
        };
        let is_aliased = aliased_part.is_some();
        if let Some(span) = aliased_part {
            self.push_aliased_line(span);
        }

        for offset in dashes.offsets {
            self.is_item_pending = true;
            // An anchor after a key is on that key's value, and not on the item.
            self.open_blocks.push(Block {
                column: column + offset,
                key: None,
                is_aliased: is_under_anchor || (is_aliased && key.is_none()),
            });
        }
        let Some(key) = key else {
            self.read_value(body, is_aliased);
            return;
        };
        let key_index = self.push_key(key.span.shifted(body.start), self.parent());
        self.open_blocks.push(Block {
            column: column + dashes.end,
            key: Some(key_index),
            is_aliased,
        });
        let has_value = self.read_value(Span::new(body.start + key.colon_end, body.end), is_aliased);
        if has_value {
            // A key that has its value takes no children, however the next line is indented.
            self.open_blocks.pop();
        } else {
            self.tokens[key_index].opens_block = true;
        }
    }

    fn read_continuation(&mut self, line: Line) {
        let content = line.content_span();
        let value_end = content.start + Shape::read(line.content).value.end;
        self.push_source(
            TokenKind::Continuation,
            Span::new(content.start, value_end),
            self.parent(),
        );
        if self.is_in_aliased_block() {
            self.push_aliased_line(content);
        }
        self.push_comment(Span::new(value_end, content.end));
    }

    /// Reads the `rest` of a line, and any lines that belong to it, as the value of the innermost block. Returns
    /// whether there was a value. `[]` and `{}` do not count, because people add items below them.
    fn read_value(&mut self, rest: Span, is_aliased: bool) -> bool {
        let parent = self.parent();
        let opener_column = self.open_blocks.last().map(|block| block.column);
        let mut unread = rest.of(self.text).trim_start_matches(is_blank);
        while let Some(property) = syntax::property(unread) {
            let start = rest.end - unread.len();
            self.push_source(TokenKind::Property, Span::new(start, start + property.len()), parent);
            unread = unread[property.len()..].trim_start();
        }
        let (form, span) = self.find_value(Span::new(rest.end - unread.len(), rest.end), opener_column);
        self.plain_scalar_opener = if form == Form::Plain { opener_column } else { None };
        let written = span.of(self.text);
        let line_end = self.skip_lines_within(span).unwrap_or(rest.end);
        let comment = Span::new(span.end, line_end.max(span.end));
        match form {
            Form::Absent => {}
            Form::Alias => self.push_source(TokenKind::Property, span, parent),
            Form::BlockScalar => self.read_block_scalar(span, opener_column),
            _ if written.starts_with(['[', '{']) && !written.starts_with("{{") => {
                if is_aliased || self.aliased_anchor_onwards(span).is_some() {
                    self.push_aliased_line(span);
                }
                self.read_flow(span, parent);
            }
            _ if scalar::has_open_quote(written) && !comment.of(self.text).trim().is_empty() => {
                // The `#` may be part of the value.
                self.push_source(TokenKind::Ambiguous, span, parent);
            }
            _ => self.read_scalar(span, parent),
        }
        self.push_comment(comment);

        let has_value = form != Form::Absent && !matches!(written, "[]" | "{}");
        if has_value {
            self.is_item_pending = false;
        }
        has_value
    }

    /// How the value that starts `rest` is written, and where it is. It may end on a later line.
    fn find_value(&self, rest: Span, opener_column: Option<usize>) -> (Form, Span) {
        if rest.is_empty() {
            return (Form::Absent, rest);
        }
        let value_in = |text: &str| {
            let (length, form) = outline::value(text);
            (form, Span::new(rest.start, rest.start + length))
        };
        let (form, span) = value_in(&self.text[rest.start..]);
        // A quote that is left open must not swallow the keys below, up to the next quote.
        let is_outside =
            |line: Line| line.has_data() && opener_column.is_some_and(|opener| indent_width(line.indent) <= opener);
        if form == Form::Quoted && outline::lines(span.of(self.text)).skip(1).any(is_outside) {
            return value_in(rest.of(self.text));
        }
        (form, span)
    }

    /// Passes over the further lines of a value. Returns where the last of them ends, if there are any.
    fn skip_lines_within(&mut self, value: Span) -> Option<usize> {
        let mut end = None;
        while let Some(line) = self.lines.get(self.next_line)
            && line.start < value.end
        {
            end = Some(line.content_span().end);
            self.next_line += 1;
        }
        end
    }

    /// Closes the blocks that a line in `column` is not inside.
    fn close_blocks(&mut self, column: usize, has_dash: bool) {
        while let Some(block) = self.open_blocks.last() {
            // The dashes of a list may stand level with its key.
            let is_its_item = column == block.column && has_dash && block.key.is_some();
            if column > block.column || is_its_item {
                break;
            }
            self.open_blocks.pop();
        }
    }

    /// The innermost open key.
    fn parent(&self) -> Option<usize> {
        self.open_blocks.iter().rev().find_map(|block| block.key)
    }

    fn is_in_aliased_block(&self) -> bool {
        self.open_blocks.last().is_some_and(|block| block.is_aliased)
    }

    /// The part of `span` from its first anchor that has an alias, if it has one.
    fn aliased_anchor_onwards(&self, span: Span) -> Option<Span> {
        let written = span.of(self.text);
        let mut anchors = written.match_indices('&').map(|(offset, _)| offset);
        let anchor = anchors.find(|&offset| self.alias_names.contains(anchor_name(&written[offset + 1..])))?;
        Some(Span::new(span.start + anchor, span.end))
    }

    /// The token's text has the depth below the anchor, so that it changes if the line is nested differently.
    fn push_aliased_line(&mut self, span: Span) {
        let depth = self.open_blocks.iter().filter(|block| block.is_aliased).count();
        let words: Vec<_> = span.of(self.text).split_whitespace().collect();
        let text = format!("{depth} {}", words.join(" "));
        self.push(TokenKind::AliasedLine, text.into(), span, None);
    }

    /// Returns the key's index.
    fn push_key(&mut self, span: Span, parent: Option<usize>) -> usize {
        let written = span.of(self.text).trim_matches(is_blank);
        let name = scalar::unquote(written).unwrap_or(written.into());
        let index = self.tokens.len();
        self.push(TokenKind::Key, name, span, parent);
        self.last_key = Some(index);
        index
    }

    /// Pushes nothing if `span` is blank.
    fn push_comment(&mut self, span: Span) {
        let text = span.of(self.text).trim_matches(is_blank);
        if !text.is_empty() {
            self.push(TokenKind::Comment, text.into(), span, None);
        }
    }

    /// Pushes a token whose text is just what is written at `span`.
    fn push_source(&mut self, kind: TokenKind, span: Span, parent: Option<usize>) {
        self.push(kind, span.of(self.text).into(), span, parent);
    }

    fn push(&mut self, kind: TokenKind, text: Cow<'a, str>, span: Span, parent: Option<usize>) {
        if let Some(parent) = parent {
            self.tokens[parent].has_children = true;
        }
        let starts_item = self.is_item_pending && matches!(kind, TokenKind::Key | TokenKind::Value);
        if starts_item {
            self.is_item_pending = false;
        }
        self.tokens.push(Token {
            kind,
            text,
            span,
            parent,
            previous_key: self.last_key,
            has_children: false,
            opens_block: false,
            starts_item,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds_and_texts(text: &str) -> Vec<(TokenKind, String)> {
        let tokens = tokenize(text).into_iter();
        tokens.map(|token| (token.kind, token.text.into_owned())).collect()
    }

    fn first_of_kind(text: &str, kind: TokenKind) -> Option<String> {
        let token = tokenize(text).into_iter().find(|token| token.kind == kind)?;
        Some(token.text.into_owned())
    }

    #[test]
    fn mistakes_that_a_person_reads_past_leave_the_same_tokens() {
        let clean = kinds_and_texts("env:\n- name: A # why\n  value: \"1.10\"\n");
        for damaged in [
            "env:\n-name: A # why\n\tvalue:1.10\n",
            "env：\n– name:\u{a0}A # why\nvalue: “1.10”\n",
            "env:\n  name: A # why\n  value: \"1.10\"\"\n",
            "env: [{name: A, # why\n  value: '1.10'}]\n",
        ] {
            assert_eq!(kinds_and_texts(damaged), clean, "{damaged}");
        }
    }

    #[test]
    fn a_block_scalar_holds_what_the_parser_would_give() {
        let content = |text: &str| first_of_kind(text, TokenKind::BlockScalar).unwrap();
        assert_eq!(content("a: |\n  x\n  \ty\n\nb: 1"), "|x\n\ty\n");
        assert_eq!(content("a: |+\n  x\n\nb: 1"), "|x\n\n");
        assert_eq!(content("- a: |2-\n      x\n"), "|  x");
        assert_eq!(content("a: >\n  x"), ">x");
    }

    #[test]
    fn what_reads_in_two_ways_is_ambiguous() {
        for text in [
            "a: \"x\" > \"y\"",
            "a: \"x # y",
            "a: \"\\d\"",
            "a: | x",
            "a: |\n    x\n  y: z",
        ] {
            assert!(first_of_kind(text, TokenKind::Ambiguous).is_some(), "{text}");
        }
    }
}
