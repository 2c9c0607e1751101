//! The tokens of JSON. Nothing here is generic, so it is compiled once.

use std::borrow::Cow;

use crate::Malformed;

/// How deep lists and objects may nest, since each level takes stack. A deeper text is malformed.
pub(crate) const MAX_DEPTH: usize = 128;

pub(crate) struct Scanner<'a> {
    text: &'a str,
    position: usize,
    depth: usize,
    /// Whether the last token opened a list or an object, so that no comma is due.
    is_before_first_item: bool,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text,
            position: 0,
            depth: 0,
            is_before_first_item: false,
        }
    }

    /// Skips white space, and returns the first byte of the next token.
    pub(crate) fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.position)? {
                b' ' | b'\n' | b'\r' | b'\t' => self.position += 1,
                byte => return Some(byte),
            }
        }
    }

    pub(crate) fn expect(&mut self, punctuation: u8) -> Result<(), Malformed> {
        if self.peek() != Some(punctuation) {
            return Err(Malformed);
        }
        self.position += 1;
        Ok(())
    }

    pub(crate) fn open(&mut self, bracket: u8) -> Result<(), Malformed> {
        if self.depth == MAX_DEPTH {
            return Err(Malformed);
        }
        self.depth += 1;
        self.is_before_first_item = true;
        self.expect(bracket)
    }

    pub(crate) fn close(&mut self, bracket: u8) -> Result<(), Malformed> {
        self.depth -= 1;
        self.is_before_first_item = false;
        self.expect(bracket)
    }

    /// Moves on to the next item of a list or an object. Returns `false` at its closing bracket.
    pub(crate) fn advance_to_item(&mut self) -> Result<bool, Malformed> {
        if matches!(self.peek(), Some(b']' | b'}')) {
            return Ok(false);
        }
        if !self.is_before_first_item {
            self.expect(b',')?;
        }
        self.is_before_first_item = false;
        Ok(true)
    }

    /// The text of a number, `true`, `false` or `null`.
    fn word(&mut self) -> &'a str {
        self.peek();
        let start = self.position;
        while let Some(b'0'..=b'9' | b'a'..=b'z' | b'E' | b'+' | b'-' | b'.') = self.text.as_bytes().get(self.position)
        {
            self.position += 1;
        }
        &self.text[start..self.position]
    }

    pub(crate) fn null(&mut self) -> Result<(), Malformed> {
        match self.word() {
            "null" => Ok(()),
            _ => Err(Malformed),
        }
    }

    pub(crate) fn boolean(&mut self) -> Result<bool, Malformed> {
        self.word().parse().map_err(|_| Malformed)
    }

    pub(crate) fn integer(&mut self) -> Result<i64, Malformed> {
        self.word().parse().map_err(|_| Malformed)
    }

    pub(crate) fn string(&mut self) -> Result<Cow<'a, str>, Malformed> {
        self.expect(b'"')?;
        let mut unescaped = String::new();
        loop {
            let rest = &self.text[self.position..];
            let length = rest.bytes().position(|byte| byte == b'"' || byte == b'\\');
            let (plain, after) = rest.split_at(length.ok_or(Malformed)?);
            self.position += plain.len() + 1;
            let is_at_end = after.as_bytes()[0] == b'"';
            if is_at_end && unescaped.is_empty() {
                return Ok(Cow::Borrowed(plain));
            }
            unescaped.push_str(plain);
            if is_at_end {
                return Ok(Cow::Owned(unescaped));
            }
            unescaped.push(self.escape()?);
        }
    }

    /// A string as it is written between its quotes.
    pub(crate) fn raw_string(&mut self) -> Result<&'a str, Malformed> {
        self.peek();
        let start = self.position;
        match self.string()? {
            Cow::Borrowed(text) => Ok(text),
            Cow::Owned(_) => Ok(&self.text[start + 1..self.position - 1]),
        }
    }

    /// Reads what follows a backslash.
    fn escape(&mut self) -> Result<char, Malformed> {
        let letter = *self.text.as_bytes().get(self.position).ok_or(Malformed)?;
        self.position += 1;
        match letter {
            b'"' | b'\\' | b'/' => Ok(char::from(letter)),
            b'b' => Ok('\u{8}'),
            b'f' => Ok('\u{c}'),
            b'n' => Ok('\n'),
            b'r' => Ok('\r'),
            b't' => Ok('\t'),
            b'u' => self.unicode_escape(),
            _ => Err(Malformed),
        }
    }

    /// A JavaScript string may hold half of a surrogate pair, which becomes the replacement character.
    fn unicode_escape(&mut self) -> Result<char, Malformed> {
        const DIGITS: usize = 4;
        let code_unit = |text: &str| u16::from_str_radix(text.get(..DIGITS)?, 16).ok();
        let first = code_unit(&self.text[self.position..]).ok_or(Malformed)?;
        self.position += DIGITS;
        let second = self.text[self.position..].strip_prefix("\\u").and_then(code_unit);
        let Some(Ok(character)) = char::decode_utf16([first, second.unwrap_or(0)]).next() else {
            return Ok(char::REPLACEMENT_CHARACTER);
        };
        if character.len_utf16() == 2 {
            self.position += "\\u".len() + DIGITS;
        }
        Ok(character)
    }

    /// Passes over any value, even one with fractions.
    pub(crate) fn skip_value(&mut self) -> Result<(), Malformed> {
        match self.peek().ok_or(Malformed)? {
            b'"' => self.string().map(drop),
            b'[' => {
                self.open(b'[')?;
                while self.advance_to_item()? {
                    self.skip_value()?;
                }
                self.close(b']')
            }
            b'{' => {
                self.open(b'{')?;
                while self.advance_to_item()? {
                    self.string()?;
                    self.expect(b':')?;
                    self.skip_value()?;
                }
                self.close(b'}')
            }
            b'n' => self.null(),
            b't' | b'f' => self.boolean().map(drop),
            b'0'..=b'9' | b'-' => {
                self.word();
                Ok(())
            }
            _ => Err(Malformed),
        }
    }
}
