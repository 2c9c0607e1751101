//! A fast parser for the plain block style of most manifests. It gives libyaml's events, several times as fast.
//!
//! It never reports an error. At anything unusual (an anchor, a tag, a folded block, a flow collection over several
//! lines) a function returns `None`, and libyaml parses the whole document instead.
//!
//! It first makes sure that the only bytes below a space are line breaks. From then on, one comparison tests a byte:
//! `byte < b' '` for the end of a line, and `byte <= b' '` for white space.

use std::borrow::Cow;

use manifix_diagnostic::Span;

use crate::Style;
use crate::event::{CollectionKind, Event, Scalar};
use crate::libyaml;
use crate::limits::MAX_SIMPLE_KEY_LENGTH;

/// Hands each event of a document that is a block map or list to `sink`. `None` if the parser or `sink` gave up.
pub(crate) fn parse<'a>(text: &'a str, sink: &mut dyn FnMut(Event<'a>, Span) -> Option<()>) -> Option<()> {
    require(has_only_usual_characters(text.as_bytes()))?;
    let mut parser = Parser {
        text,
        offset: 0,
        line_start: 0,
        sink,
    };
    parser.skip_to_content();
    let root_column = parser.column()?;
    if parser.is_at_indicator(b'-') {
        parser.block_list(root_column)?;
    } else {
        parser.block_map(root_column)?;
    }
    require(parser.is_at_end())
}

/// Followed by `?`, it gives up unless `condition` holds.
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Whether there is no tab, control character, byte order mark, or line break other than LF and CRLF.
fn has_only_usual_characters(bytes: &[u8]) -> bool {
    let mut rest = bytes;
    while let [first, after @ ..] = rest {
        rest = after;
        if matches!(first, b' '..=b'~' | b'\n') {
            continue;
        }
        match (first, after) {
            (b'\r', [b'\n', ..]) => {}
            // A tab or another ASCII control character.
            (..0x80, _) => return false,
            // The control characters U+0080 to U+009F.
            (0xc2, [..0xa0, ..]) => return false,
            // The line and paragraph separators, U+2028 and U+2029.
            (0xe2, [0x80, 0xa8 | 0xa9, ..]) => return false,
            // The blocks that hold the byte order mark, U+FFFE and U+FFFF.
            (0xef, [0xbb | 0xbf, ..]) => return false,
            _ => {}
        }
    }
    true
}

/// The end of the text reads as a line break, so that no loop needs a test of its own for it.
#[inline(always)]
fn byte_at(text: &str, offset: usize) -> u8 {
    if offset < text.len() {
        text.as_bytes()[offset]
    } else {
        b'\n'
    }
}

/// A recursive descent parser. The functions for block nodes stop at the first content after their node.
struct Parser<'a, 'sink> {
    text: &'a str,
    /// The next byte to read.
    offset: usize,
    /// Where the line of `offset` starts.
    line_start: usize,
    sink: &'sink mut dyn FnMut(Event<'a>, Span) -> Option<()>,
}

/// The grammar.
impl Parser<'_, '_> {
    /// A map whose keys are at `column`.
    fn block_map(&mut self, column: usize) -> Option<()> {
        self.emit_start(CollectionKind::Map, Style::Block)?;
        while self.column() == Some(column) {
            self.key(Style::Block)?;
            self.block_value(CollectionKind::Map, column)?;
        }
        require(self.column().is_none_or(|next| next < column))?;
        self.emit_end()
    }

    /// A list whose dashes are at `column`.
    fn block_list(&mut self, column: usize) -> Option<()> {
        self.emit_start(CollectionKind::List, Style::Block)?;
        while self.column() == Some(column) && self.is_at_indicator(b'-') {
            self.offset += 1;
            self.block_value(CollectionKind::List, column)?;
        }
        // The next key of the map around the list may be at the same column.
        require(self.column().is_none_or(|next| next <= column))?;
        self.emit_end()
    }

    /// A key and its colon, in a map of the style `context`.
    fn key(&mut self, context: Style) -> Option<()> {
        let key = self.scan_scalar(context)?;
        require(self.is_at_indicator(b':') && self.offset - key.start < MAX_SIMPLE_KEY_LENGTH)?;
        self.offset += 1;
        self.emit_scanned_scalar(key)
    }

    /// What follows a colon or a dash of a block collection.
    fn block_value(&mut self, parent: CollectionKind, parent_column: usize) -> Option<()> {
        let after_indicator = self.offset;
        self.skip_spaces();
        if self.is_at_comment_or_line_end() {
            return self.value_on_later_lines(parent, parent_column, after_indicator);
        }
        let start = self.offset;
        match self.peek() {
            b'|' => return self.literal_scalar(parent_column),
            b'[' | b'{' => self.flow_value()?,
            first => {
                let scalar = self.scan_scalar(Style::Block);
                if parent == CollectionKind::List && scalar.is_some() && self.is_at_indicator(b':') {
                    // The scalar is the first key of a map, as in `- name: web`.
                    self.offset = start;
                    return self.block_map(start - self.line_start);
                }
                match (first, scalar) {
                    (b'"' | b'\'', Some(scalar)) if self.peek() != first => self.emit_scanned_scalar(scalar)?,
                    (b'"' | b'\'', _) => self.quoted_scalar_by_libyaml(start, first)?,
                    _ => return self.plain_scalar(scalar?, parent_column),
                }
            }
        }
        self.skip_spaces();
        require(self.is_at_comment_or_line_end())?;
        self.skip_to_content();
        Some(())
    }

    /// A plain scalar whose first line has been scanned. Each description in a CRD may go on over several.
    fn plain_scalar(&mut self, mut span: Span, parent_column: usize) -> Option<()> {
        let mut value = Cow::Borrowed(span.of(self.text));
        loop {
            self.skip_spaces();
            require(self.is_at_comment_or_line_end())?;
            self.skip_to_content();
            if self.column().is_none_or(|column| column <= parent_column) {
                return self.emit_scalar(value, Style::Plain, span);
            }
            // One line break is folded to a space. Of several, the first is dropped.
            let joined = value.to_mut();
            let length = joined.len();
            for &byte in &self.text.as_bytes()[span.end..self.line_start - 1] {
                require(byte != b'#')?;
                if byte == b'\n' {
                    joined.push('\n');
                }
            }
            if joined.len() == length {
                joined.push(' ');
            }
            let start = self.offset;
            self.skip_plain_scalar(Style::Block)?;
            joined.push_str(&self.text[start..self.offset]);
            span.end = self.offset;
        }
    }

    /// A scalar with escapes or line breaks. Its value does not depend on what is around it, so libyaml gets it alone.
    fn quoted_scalar_by_libyaml(&mut self, start: usize, quote: u8) -> Option<()> {
        let escape = if quote == b'"' { b'\\' } else { quote };
        self.offset = start + 1;
        loop {
            require(!self.is_at_end())?;
            let byte = self.peek();
            self.offset += 1;
            if byte == escape && (self.peek() == quote || self.peek() == escape) {
                self.offset += 1;
            } else if byte == quote {
                break;
            } else if byte == b'\n' {
                self.line_start = self.offset;
            }
        }
        let span = Span::new(start, self.offset);
        let mut parser = libyaml::Parser::new(span.of(self.text));
        loop {
            if let (Event::Scalar(scalar), _) = parser.next_event().ok()? {
                return self.emit_scalar(scalar.text, Style::Quoted, span);
            }
        }
    }

    /// The value of a colon or a dash that ends its line: a nested collection, or else null.
    fn value_on_later_lines(
        &mut self,
        parent: CollectionKind,
        parent_column: usize,
        after_indicator: usize,
    ) -> Option<()> {
        self.skip_to_content();
        if let Some(column) = self.column() {
            let is_indented = column > parent_column;
            // The dashes of a list may be at the column of its key.
            let is_below_key = parent == CollectionKind::Map && column == parent_column;
            if self.is_at_indicator(b'-') && (is_indented || is_below_key) {
                return self.block_list(column);
            }
            if is_indented {
                return self.block_map(column);
            }
        }
        self.emit_scalar("".into(), Style::Plain, Span::empty_at(after_indicator))
    }

    /// A flow collection that ends on its line, or a scalar inside one.
    fn flow_value(&mut self) -> Option<()> {
        let (kind, closing_bracket) = match self.peek() {
            b'[' => (CollectionKind::List, b']'),
            b'{' => (CollectionKind::Map, b'}'),
            _ => {
                let scalar = self.scan_scalar(Style::Flow)?;
                return self.emit_scanned_scalar(scalar);
            }
        };
        self.emit_start(kind, Style::Flow)?;
        self.offset += 1;
        self.skip_spaces();
        while self.peek() != closing_bracket {
            if kind == CollectionKind::Map {
                self.key(Style::Flow)?;
                self.skip_spaces();
            }
            self.flow_value()?;
            self.skip_spaces();
            if self.peek() != closing_bracket {
                require(self.peek() == b',')?;
                self.offset += 1;
                self.skip_spaces();
            }
        }
        self.offset += 1;
        self.emit_end()
    }

    /// Moves past a scalar that ends on its line and has no escape, and returns its span with any quotes.
    fn scan_scalar(&mut self, context: Style) -> Option<Span> {
        let start = self.offset;
        match self.peek() {
            quote @ (b'"' | b'\'') => self.skip_quoted_scalar(quote)?,
            // At the start of a line, these may be `---` or `...`.
            b'-' | b'.' if start != self.line_start && !self.is_at_indicator(b'-') => {
                self.skip_plain_scalar(context)?
            }
            b':' if context == Style::Block && !self.is_at_indicator(b':') => self.skip_plain_scalar(context)?,
            b'0'..=b'9'
            | b'A'..=b'Z'
            | b'a'..=b'z'
            | b'/'
            | b'$'
            | b'_'
            | b'~'
            | b'('
            | b'+'
            | b'<'
            | b'^'
            | 0x80.. => {
                self.skip_plain_scalar(context)?;
            }
            _ => return None,
        }
        Some(Span::new(start, self.offset))
    }

    fn skip_quoted_scalar(&mut self, quote: u8) -> Option<()> {
        self.offset += 1;
        while self.peek() != quote {
            let is_escape = self.peek() == b'\\' && quote == b'"';
            require(!self.is_at_line_end() && !is_escape)?;
            self.offset += 1;
        }
        self.offset += 1;
        Some(())
    }

    /// Stops before any spaces that follow the scalar.
    #[inline(always)]
    fn skip_plain_scalar(&mut self, context: Style) -> Option<()> {
        // This is the parser's hottest loop, so it works on locals and tests for the commonest bytes first.
        let text = self.text;
        let mut end = self.offset;
        for offset in self.offset.. {
            match byte_at(text, offset) {
                b'.'..=b'9' | b'a'..=b'z' => end = offset + 1,
                ..b' ' => break,
                b' ' if byte_at(text, offset + 1) == b'#' => break,
                b' ' => {}
                b':' if byte_at(text, offset + 1) <= b' ' => break,
                b':' if context == Style::Flow && b",?[]{}".contains(&byte_at(text, offset + 1)) => return None,
                b',' | b'?' | b'[' | b']' | b'{' | b'}' if context == Style::Flow => break,
                _ => end = offset + 1,
            }
        }
        self.offset = end;
        Some(())
    }

    /// A `|` or `|-`, and its lines.
    fn literal_scalar(&mut self, parent_column: usize) -> Option<()> {
        let start = self.offset;
        let strips_last_line_break = byte_at(self.text, start + 1) == b'-';
        self.offset += if strips_last_line_break { "|-".len() } else { "|".len() };
        self.skip_spaces();
        require(self.is_at_comment_or_line_end())?;

        // The first line sets the indentation.
        self.skip_to_next_line();
        self.skip_spaces();
        let indent = self.column()?;
        require(indent > parent_column && !self.is_at_line_end())?;

        let mut value = String::new();
        let mut length_without_empty_lines = 0;
        while let Some(column) = self.column()
            && (column >= indent || self.is_at_line_end())
        {
            self.skip_to_line_end();
            // A last line without a line break is left to libyaml, here and below.
            require(!self.is_at_end())?;
            // An empty line may be shorter than the indentation.
            let line = self.text.get(self.line_start + indent..self.offset).unwrap_or_default();
            value.push_str(line);
            value.push('\n');
            if !line.is_empty() {
                length_without_empty_lines = value.len();
            }
            self.skip_to_next_line();
            self.skip_spaces();
        }
        require(!self.is_at_end() || self.offset == self.line_start)?;

        value.truncate(length_without_empty_lines);
        if strips_last_line_break {
            value.pop();
        }
        self.emit_scalar(value.into(), Style::Block, Span::new(start, self.line_start))?;
        self.skip_to_content();
        Some(())
    }
}

/// Moving through the text.
impl Parser<'_, '_> {
    #[inline(always)]
    fn peek(&self) -> u8 {
        byte_at(self.text, self.offset)
    }

    #[inline(always)]
    fn is_at_end(&self) -> bool {
        self.offset >= self.text.len()
    }

    /// `None` at the end of the text.
    fn column(&self) -> Option<usize> {
        if self.is_at_end() {
            None
        } else {
            Some(self.offset - self.line_start)
        }
    }

    fn is_at_line_end(&self) -> bool {
        self.peek() < b' '
    }

    fn is_at_comment_or_line_end(&self) -> bool {
        self.is_at_line_end() || (self.peek() == b'#' && byte_at(self.text, self.offset - 1) == b' ')
    }

    /// A dash or a colon is an indicator only if white space follows it.
    fn is_at_indicator(&self, indicator: u8) -> bool {
        self.peek() == indicator && byte_at(self.text, self.offset + 1) <= b' '
    }

    fn skip_spaces(&mut self) {
        while self.peek() == b' ' {
            self.offset += 1;
        }
    }

    fn skip_to_line_end(&mut self) {
        while self.peek() >= b' ' {
            self.offset += 1;
        }
    }

    fn skip_to_next_line(&mut self) {
        self.skip_to_line_end();
        let line_break_length = if self.peek() == b'\r' { 2 } else { 1 };
        self.offset = self.text.len().min(self.offset + line_break_length);
        self.line_start = self.offset;
    }

    /// Skips spaces, comments and blank lines.
    fn skip_to_content(&mut self) {
        self.skip_spaces();
        while !self.is_at_end() && (self.is_at_line_end() || self.peek() == b'#') {
            self.skip_to_next_line();
            self.skip_spaces();
        }
    }
}

/// Handing events to the sink.
impl<'a> Parser<'a, '_> {
    fn emit_start(&mut self, kind: CollectionKind, style: Style) -> Option<()> {
        let event = Event::CollectionStart {
            kind,
            style,
            anchor: None,
        };
        (self.sink)(event, Span::empty_at(self.offset))
    }

    fn emit_end(&mut self) -> Option<()> {
        (self.sink)(Event::CollectionEnd, Span::empty_at(self.offset))
    }

    fn emit_scalar(&mut self, text: Cow<'a, str>, style: Style, span: Span) -> Option<()> {
        let scalar = Scalar {
            text,
            style,
            anchor: None,
            tag: None,
        };
        (self.sink)(Event::Scalar(scalar), span)
    }

    /// Emits what [`Self::scan_scalar`] found.
    fn emit_scanned_scalar(&mut self, span: Span) -> Option<()> {
        if matches!(byte_at(self.text, span.start), b'"' | b'\'') {
            let unquoted = &self.text[span.start + 1..span.end - 1];
            self.emit_scalar(unquoted.into(), Style::Quoted, span)
        } else {
            self.emit_scalar(span.of(self.text).into(), Style::Plain, span)
        }
    }
}
