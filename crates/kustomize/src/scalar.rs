//! A scalar as Kustomize holds it: a text, a tag and a style, each of which a transformer can change by itself.

use std::borrow::Cow;
use std::sync::Arc;

use manifix_yaml::resolve_plain;

#[derive(Clone, Debug)]
pub struct Scalar {
    pub(crate) text: Arc<str>,
    /// `None` once a transformer has written a text whose type is left to be guessed.
    pub(crate) tag: Option<Tag>,
    /// A value that takes the place of a quoted one is quoted too, and so becomes a string.
    pub(crate) is_quoted: bool,
    /// Whether it is a block under `>`, which does not always come out as it went in.
    pub(crate) is_folded: bool,
    pub(crate) spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    Null,
    Bool,
    Int,
    Float,
    Timestamp,
    Str,
}

/// How the text at a scalar's origin relates to the scalar. Output that is spelt the same is mapped byte for byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    Verbatim,
    DoubleQuoted,
    SingleQuoted,
    Other,
}

/// What a scalar is in Kustomize's output.
#[derive(Clone, Debug, PartialEq)]
pub enum Data<'a> {
    Null,
    Bool(bool),
    Int(i128),
    /// Never a whole number that fits `Int`.
    Float(f64),
    Str(Cow<'a, str>),
}

impl Scalar {
    pub(crate) fn new(text: impl Into<Arc<str>>, tag: Option<Tag>) -> Self {
        Self {
            text: text.into(),
            tag,
            is_quoted: false,
            is_folded: false,
            spelling: Spelling::Other,
        }
    }

    /// As written, without quotes.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// `None` if Kustomize cannot print it: a word in a field that was a number, or a number that JSON lacks.
    pub fn data(&self) -> Option<Data<'_>> {
        let string = Some(Data::Str(Cow::Borrowed(&self.text)));
        if self.is_folded && crate::emit::can_be_block(&self.text) {
            return Some(Data::Str(Cow::Owned(refolded(&self.text))));
        } else if self.tag == Some(Tag::Str) {
            return string;
        }
        let guessed = guess_tag(&self.text);
        let tag = self.tag.unwrap_or(guessed);
        if tag == guessed && self.is_quoted {
            return string;
        }
        if tag != guessed && (tag, guessed) != (Tag::Float, Tag::Int) {
            return None;
        }
        match tag {
            Tag::Null => Some(Data::Null),
            Tag::Bool => Some(Data::Bool(self.text.eq_ignore_ascii_case("true"))),
            Tag::Int | Tag::Float => number(&self.text),
            Tag::Timestamp => Some(Data::Str(Cow::Owned(timestamp(&self.text)?))),
            Tag::Str => string,
        }
    }

    /// The same tag and style around another text.
    pub(crate) fn with_text(&self, text: impl Into<Arc<str>>) -> Self {
        Self {
            is_quoted: self.is_quoted,
            is_folded: self.is_folded,
            ..Self::new(text, self.tag)
        }
    }

    /// What it is after it was written as JSON and read again. `None` if that changes nothing.
    pub(crate) fn through_json(&self) -> Option<Self> {
        let (text, tag) = match self.data()? {
            Data::Null => (Cow::Borrowed("null"), Tag::Null),
            Data::Bool(flag) => (flag.to_string().into(), Tag::Bool),
            Data::Int(number) => (number.to_string().into(), Tag::Int),
            Data::Float(number) => (number.to_string().into(), Tag::Float),
            Data::Str(text) => (text, Tag::Str),
        };
        let is_quoted = tag == Tag::Str && crate::emit::needs_quotes(&text);
        let is_same_text = *self.text == *text;
        if is_same_text && self.tag == Some(tag) && self.is_quoted == is_quoted && !self.is_folded {
            return None;
        }
        let changed = if is_same_text {
            self.clone()
        } else {
            Self::new(&*text, None)
        };
        Some(Self {
            tag: Some(tag),
            is_quoted,
            is_folded: false,
            ..changed
        })
    }
}

/// What Kustomize reads back after it has written `text` under `>`.
///
/// A line break that would be folded needs an empty line after it. Kustomize's writer decides that by the text's first
/// line instead of the next one, so a break before an indented line is doubled, or else one between two others is lost.
fn refolded(text: &str) -> String {
    let is_flush = |line: &str| !line.is_empty() && !line.starts_with([' ', '\t']);
    let doubles_breaks = is_flush(text.trim_start_matches('\n'));
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((line, after)) = rest.split_once('\n') {
        rest = after.trim_start_matches('\n');
        let is_clipped = rest.is_empty() && after.is_empty();
        let written = 1 + after.len() - rest.len() + usize::from(doubles_breaks && is_flush(line) && !is_clipped);
        let read = written - usize::from(is_flush(line) && is_flush(rest));
        out.push_str(line);
        out.push_str(&if read == 0 { " ".to_owned() } else { "\n".repeat(read) });
    }
    out + rest
}

/// The type of a plain scalar to Kustomize's YAML library, for which `yes` and `on` are strings and dates are not.
pub(crate) fn guess_tag(text: &str) -> Tag {
    use manifix_yaml::Value;
    match resolve_plain(text) {
        Value::Null => Tag::Null,
        Value::Bool(_) if text.len() >= "true".len() => Tag::Bool,
        Value::Int(_) | Value::Float(_) => {
            let is_hex = text.contains(['x', 'X']);
            let is_float = text.contains('.') || (!is_hex && text.contains(['e', 'E']));
            if is_float { Tag::Float } else { Tag::Int }
        }
        _ if timestamp(text).is_some() => Tag::Timestamp,
        _ => Tag::Str,
    }
}

fn number(text: &str) -> Option<Data<'static>> {
    use manifix_yaml::Value;
    match resolve_plain(text) {
        Value::Int(number) => Some(Data::Int(number.into())),
        Value::Float(_) if let Ok(number) = text.parse::<u64>() => Some(Data::Int(number.into())),
        Value::Float(number) if number.is_finite() => Some(Data::Float(number)),
        _ => None,
    }
}

/// `text` as Go prints a time in JSON, if it is a date, or a date and a time.
pub(crate) fn timestamp(text: &str) -> Option<String> {
    if text.as_bytes().get(4) != Some(&b'-') {
        return None;
    }
    let (date, time) = text.split_once(['T', 't', ' ']).unzip();
    let [year, month, day] = three_numbers(date.unwrap_or(text), '-', 4)?;
    let is_leap_year = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(is_leap_year),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => return None,
    };
    if !(1..=days).contains(&day) {
        return None;
    }
    let time = match time {
        None => "00:00:00Z".to_owned(),
        // A time after a space has no zone, and any other must have one.
        Some(time) if text.contains(' ') => time_of_day(time.trim_start())? + "Z",
        Some(time) => {
            let (time, zone) = time.split_at(time.find(['Z', '+', '-'])?);
            match zone.as_bytes() {
                b"Z" | b"+00:00" | b"-00:00" => time_of_day(time)? + "Z",
                [b'+' | b'-', b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9'] => time_of_day(time)? + zone,
                _ => return None,
            }
        }
    };
    Some(format!("{year:04}-{month:02}-{day:02}T{time}"))
}

fn time_of_day(text: &str) -> Option<String> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let [hour, minute, second] = three_numbers(whole, ':', 2)?;
    if hour > 23 || minute > 59 || second > 59 || !is_digits(fraction) {
        return None;
    }
    let nanoseconds = fraction[..fraction.len().min(9)].trim_end_matches('0');
    let point = if nanoseconds.is_empty() { "" } else { "." };
    Some(format!("{hour:02}:{minute:02}:{second:02}{point}{nanoseconds}"))
}

/// The second and the third have at most two digits.
fn three_numbers(text: &str, separator: char, max_first_digits: usize) -> Option<[u32; 3]> {
    let mut parts = text.splitn(3, separator);
    let mut next = |max_digits| {
        let part = parts
            .next()
            .filter(|part| part.len() <= max_digits && is_digits(part))?;
        part.parse().ok()
    };
    Some([next(max_first_digits)?, next(2)?, next(2)?])
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
