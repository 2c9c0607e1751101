//! Reads the plain layout of most manifests several times as fast as libyaml, and gives the same events.
//! It never reports a fault: at anything unusual it gives up, and libyaml reads the document instead.

use std::borrow::Cow;

use manifix_diagnostic::Span;

use crate::Style;
use crate::libyaml::Event;

/// libyaml looks no further than 1,024 characters for a key's colon.
const LONGEST_KEY: usize = 1000;

/// Hands each event of a document that is a block map to `sink`. `None` if it, or `sink`, gave up.
pub(crate) fn read<'a>(text: &'a str, sink: &mut dyn FnMut(Event<'a>, Span) -> Option<()>) -> Option<()> {
    let mut reader = Reader {
        text,
        at: 0,
        line_start: 0,
        sink,
    };
    ensure(has_only_usual_characters(text.as_bytes()))?;
    reader.find_content();
    reader.map(reader.column()?)?;
    ensure(reader.column().is_none())
}

fn ensure(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// No tab, control character, byte order mark, or line break other than LF and CRLF.
fn has_only_usual_characters(bytes: &[u8]) -> bool {
    let mut rest = bytes;
    while let [first, after @ ..] = rest {
        rest = after;
        if !matches!(first, b' '..=b'~' | b'\n') {
            match (first, after) {
                (b'\r', [b'\n', ..]) => {}
                (..0x80, _) | (0xc2, [..0xa0, ..]) | (0xe2, [0x80, 0xa8 | 0xa9, ..]) | (0xef, [0xbb | 0xbf, ..]) => {
                    return false;
                }
                _ => {}
            }
        }
    }
    true
}

struct Reader<'a, 'b> {
    text: &'a str,
    at: usize,
    line_start: usize,
    sink: &'b mut dyn FnMut(Event<'a>, Span) -> Option<()>,
}

/// The end of the text reads as a line break.
#[inline(always)]
fn byte(text: &str, at: usize) -> u8 {
    if at < text.len() { text.as_bytes()[at] } else { b'\n' }
}

impl<'a> Reader<'a, '_> {
    #[inline(always)]
    fn peek(&self) -> u8 {
        byte(self.text, self.at)
    }

    /// `None` at the end of the text.
    fn column(&self) -> Option<usize> {
        (self.at < self.text.len()).then_some(self.at - self.line_start)
    }

    fn is_line_end(&self) -> bool {
        self.peek() < b' '
    }

    fn is_indicator(&self, indicator: u8) -> bool {
        self.peek() == indicator && byte(self.text, self.at + 1) <= b' '
    }

    fn skip_spaces(&mut self) {
        while self.peek() == b' ' {
            self.at += 1;
        }
    }

    fn skip_to_line_end(&mut self) {
        while self.peek() >= b' ' {
            self.at += 1;
        }
    }

    /// Goes to the start of the next line.
    fn leave_line(&mut self) {
        self.skip_to_line_end();
        self.at = self.text.len().min(self.at + 1 + usize::from(self.peek() == b'\r'));
        self.line_start = self.at;
    }

    fn find_content(&mut self) {
        self.skip_spaces();
        while self.at < self.text.len() && (self.is_line_end() || self.peek() == b'#') {
            self.leave_line();
            self.skip_spaces();
        }
    }

    /// Whether only a comment, or nothing, follows on this line.
    fn reaches_line_end(&mut self) -> bool {
        self.skip_spaces();
        self.is_line_end() || (self.peek() == b'#' && byte(self.text, self.at - 1) == b' ')
    }

    fn open(&mut self, mapping: bool, style: Style) -> Option<()> {
        (self.sink)(
            Event::Open {
                mapping,
                style,
                anchor: None,
            },
            Span::empty_at(self.at),
        )
    }

    fn close(&mut self) -> Option<()> {
        (self.sink)(Event::Close, Span::empty_at(self.at))
    }

    fn emit(&mut self, text: Cow<'a, str>, style: Style, span: Span) -> Option<()> {
        (self.sink)(
            Event::Scalar {
                text,
                style,
                anchor: None,
                tag: None,
            },
            span,
        )
    }

    fn emit_written(&mut self, span: Span) -> Option<()> {
        match byte(self.text, span.start) {
            b'"' | b'\'' => self.emit(self.text[span.start + 1..span.end - 1].into(), Style::Quoted, span),
            _ => self.emit(span.of(self.text).into(), Style::Plain, span),
        }
    }

    fn map(&mut self, column: usize) -> Option<()> {
        self.open(true, Style::Block)?;
        while self.column() == Some(column) {
            self.key(Style::Block)?;
            self.member(column, true)?;
        }
        ensure(self.column() < Some(column))?;
        self.close()
    }

    fn list(&mut self, column: usize) -> Option<()> {
        self.open(false, Style::Block)?;
        while self.column() == Some(column) && self.is_indicator(b'-') {
            self.at += 1;
            self.member(column, false)?;
        }
        ensure(self.column() <= Some(column))?;
        self.close()
    }

    fn key(&mut self, within: Style) -> Option<()> {
        let key = self.scalar(within)?;
        ensure(self.is_indicator(b':') && self.at - key.start < LONGEST_KEY)?;
        self.at += 1;
        self.emit_written(key)
    }

    /// What follows a colon or a dash of the collection at `column`.
    fn member(&mut self, column: usize, after_key: bool) -> Option<()> {
        let start = self.at;
        if self.reaches_line_end() {
            self.find_content();
            return match self.column() {
                Some(own) if self.is_indicator(b'-') && own + usize::from(after_key) > column => self.list(own),
                Some(own) if own > column => self.map(own),
                _ => self.emit("".into(), Style::Plain, Span::empty_at(start)),
            };
        }
        let start = self.at;
        match self.peek() {
            b'|' => return self.literal(column),
            b'[' | b'{' => self.flow()?,
            _ => {
                let scalar = self.scalar(Style::Block)?;
                if !after_key && self.is_indicator(b':') {
                    self.at = start;
                    return self.map(start - self.line_start);
                }
                self.emit_written(scalar)?;
            }
        }
        ensure(self.reaches_line_end())?;
        self.find_content();
        Some(())
    }

    /// A value on one line, inside brackets or starting with one.
    fn flow(&mut self) -> Option<()> {
        let closer = match self.peek() {
            b'[' => b']',
            b'{' => b'}',
            _ => return self.scalar(Style::Flow).and_then(|span| self.emit_written(span)),
        };
        self.open(closer == b'}', Style::Flow)?;
        self.at += 1;
        self.skip_spaces();
        while self.peek() != closer {
            if closer == b'}' {
                self.key(Style::Flow)?;
                self.skip_spaces();
            }
            self.flow()?;
            self.skip_spaces();
            if self.peek() != closer {
                ensure(self.peek() == b',')?;
                self.at += 1;
                self.skip_spaces();
            }
        }
        self.at += 1;
        self.close()
    }

    /// One that ends on its line and has no escape. Stops at its last character.
    fn scalar(&mut self, within: Style) -> Option<Span> {
        let (text, start) = (self.text, self.at);
        match self.peek() {
            quote @ (b'"' | b'\'') => {
                self.at += 1;
                while self.peek() != quote {
                    ensure(!self.is_line_end() && (self.peek() != b'\\' || quote == b'\''))?;
                    self.at += 1;
                }
                self.at += 1;
                return Some(Span::new(start, self.at));
            }
            b'-' | b'.' if start != self.line_start && !self.is_indicator(b'-') => {}
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'/' | b'$' | b'_' | b'~' | b'(' | b'^' | 0x80.. => {}
            _ => return None,
        }
        let mut end = start;
        for next in start.. {
            match byte(text, next) {
                b'.'..=b'9' | b'a'..=b'z' => end = next + 1,
                ..b' ' => break,
                b' ' if byte(text, next + 1) == b'#' => break,
                b' ' => {}
                b':' if byte(text, next + 1) <= b' ' => break,
                b':' if within == Style::Flow && b",?[]{}".contains(&byte(text, next + 1)) => return None,
                b',' | b'?' | b'[' | b']' | b'{' | b'}' if within == Style::Flow => break,
                _ => end = next + 1,
            }
        }
        self.at = end;
        Some(Span::new(start, end))
    }

    /// A `|` or `|-` and its lines, in the collection at `column`.
    fn literal(&mut self, column: usize) -> Option<()> {
        let (start, strips) = (self.at, byte(self.text, self.at + 1) == b'-');
        self.at += 1 + usize::from(strips);
        ensure(self.reaches_line_end())?;
        self.leave_line();
        self.skip_spaces();
        let indent = self.column().filter(|&indent| indent > column && !self.is_line_end())?;
        let (mut value, mut kept) = (String::new(), 0);
        while self.column().is_some_and(|own| own >= indent || self.is_line_end()) {
            self.skip_to_line_end();
            ensure(self.at < self.text.len())?;
            let line = self.text.get(self.line_start + indent..self.at).unwrap_or_default();
            value.extend([line, "\n"]);
            kept = if line.is_empty() {
                kept
            } else {
                value.len() - usize::from(strips)
            };
            self.leave_line();
            self.skip_spaces();
        }
        ensure(self.at < self.text.len() || self.at == self.line_start)?;
        value.truncate(kept);
        self.emit(value.into(), Style::Block, Span::new(start, self.line_start))?;
        self.find_content();
        Some(())
    }
}
