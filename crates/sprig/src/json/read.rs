//! Reads JSON, so that each key and scalar keeps the origins of its bytes.

use manifix_template::limits::MAX_VALUE_DEPTH;
use manifix_template::{Data, Entry, Map, Text, TextBuilder, Value, types};

/// The error is a complaint in Go's words, which templates may print. Every number is a float.
pub fn read(text: &Text) -> Result<Value, String> {
    let mut reader = Reader { text, offset: 0 };
    let value = reader.value(0)?;
    match reader.peek() {
        None => Ok(value),
        Some(_) => Err(reader.complaint("after top-level value")),
    }
}

struct Reader<'a> {
    text: &'a Text,
    offset: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.bytes()[self.offset..]
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        self.offset += self.rest().iter().take_while(|byte| b" \t\r\n".contains(byte)).count();
        self.rest().first().copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.offset += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, byte: u8, context: &str) -> Result<(), String> {
        if self.eat(byte) {
            Ok(())
        } else {
            Err(self.complaint(context))
        }
    }

    fn complaint(&self, context: &str) -> String {
        match self.rest().first() {
            Some(&byte) => format!("invalid character {:?} {context}", char::from(byte)),
            None => "unexpected end of JSON input".into(),
        }
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        let first = self.peek();
        let start = self.offset;
        let data = match first {
            Some(b'{' | b'[') if depth >= MAX_VALUE_DEPTH => return Err(self.complaint("exceeded max depth")),
            Some(b'{') => return self.object(depth),
            Some(b'[') => return self.array(depth),
            Some(b'"') => return Ok(self.string()?.into()),
            Some(b't') => self.word("true", Data::Bool(true))?,
            Some(b'f') => self.word("false", Data::Bool(false))?,
            Some(b'n') => self.word("null", Data::Nil)?,
            Some(b'-' | b'0'..=b'9') => self.number()?,
            _ => return Err(self.complaint("looking for beginning of value")),
        };
        let origin = self.text.origin_of(start..self.offset);
        let written = &self.text.bytes()[start..self.offset];
        let is_respelt = matches!(data, Data::Float(number) if number.to_string().as_bytes() != written);
        Ok(Value::new(data, if is_respelt { origin.rewritten() } else { origin }))
    }

    fn object(&mut self, depth: usize) -> Result<Value, String> {
        self.offset += 1;
        let mut entries = Vec::new();
        while !self.eat(b'}') {
            if !entries.is_empty() {
                self.expect(b',', "after object key:value pair")?;
            }
            if self.peek() != Some(b'"') {
                return Err(self.complaint("looking for beginning of object key string"));
            }
            let key = self.string()?;
            self.expect(b':', "after object key")?;
            entries.push(Entry::new(key, self.value(depth + 1)?));
        }
        Ok(Map::new(&types::MAP, entries).into())
    }

    fn array(&mut self, depth: usize) -> Result<Value, String> {
        self.offset += 1;
        let mut items = Vec::new();
        while !self.eat(b']') {
            if !items.is_empty() {
                self.expect(b',', "after array element")?;
            }
            items.push(self.value(depth + 1)?);
        }
        Ok(items.into())
    }

    fn word(&mut self, word: &str, data: Data) -> Result<Data, String> {
        for expected in word.bytes() {
            // Go ends its input with a space.
            let found = self.rest().first().map_or(' ', |&byte| char::from(byte));
            let expected = char::from(expected);
            if found != expected {
                return Err(format!(
                    "invalid character {found:?} in literal {word} (expecting {expected:?})"
                ));
            }
            self.offset += 1;
        }
        Ok(data)
    }

    fn take_one_of(&mut self, bytes: &[u8]) -> bool {
        let is_there = self.rest().first().is_some_and(|byte| bytes.contains(byte));
        self.offset += usize::from(is_there);
        is_there
    }

    fn digits(&mut self) -> Result<(), String> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.offset += count;
        if count == 0 {
            Err(self.complaint("in numeric literal"))
        } else {
            Ok(())
        }
    }

    fn number(&mut self) -> Result<Data, String> {
        let start = self.offset;
        self.take_one_of(b"-");
        if !self.take_one_of(b"0") {
            self.digits()?;
        }
        if self.take_one_of(b".") {
            self.digits()?;
        }
        if self.take_one_of(b"eE") {
            self.take_one_of(b"+-");
            self.digits()?;
        }
        let written = String::from_utf8_lossy(&self.text.bytes()[start..self.offset]);
        let number = written.parse().ok().filter(|number: &f64| number.is_finite());
        number
            .map(Data::Float)
            .ok_or_else(|| format!("json: cannot unmarshal number {written} into Go value of type float64"))
    }

    fn string(&mut self) -> Result<Text, String> {
        self.offset += 1;
        let mut string = TextBuilder::default();
        loop {
            let length = self
                .rest()
                .iter()
                .take_while(|&&byte| !matches!(byte, b'"' | b'\\' | ..b' '))
                .count();
            string.push_slice(self.text, self.offset..self.offset + length);
            self.offset += length;
            let start = self.offset;
            if self.take_one_of(b"\"") {
                return Ok(string.finish());
            }
            if !self.take_one_of(b"\\") {
                return Err(self.complaint("in string literal"));
            }
            let c = self.escape().ok_or_else(|| self.complaint("in string escape code"))?;
            string.push_rewritten(c.to_string(), self.text, start..self.offset);
        }
    }

    /// Reads what follows a backslash.
    fn escape(&mut self) -> Option<char> {
        let c = match *self.rest().first()? {
            byte @ (b'"' | b'\\' | b'/') => char::from(byte),
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            _ => {
                let first = code_unit(self.rest())?;
                let second = self.rest()[5..].strip_prefix(b"\\").and_then(code_unit);
                let c = char::decode_utf16([first].into_iter().chain(second)).next()?;
                let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
                self.offset += 6 * c.len_utf16() - 1;
                return Some(c);
            }
        };
        self.offset += 1;
        Some(c)
    }
}

/// The number of a `u` and four hexadecimal digits.
fn code_unit(bytes: &[u8]) -> Option<u16> {
    let digits = bytes.strip_prefix(b"u")?.get(..4)?;
    let add_digit = |code: u16, &digit: &u8| Some(code * 16 + char::from(digit).to_digit(16)? as u16);
    digits.iter().try_fold(0, add_digit)
}
