//! Splits a text into tokens and comments, only as finely as the checks ahead of gosyn need.

use manifix_diagnostic::Span;

use crate::{SyntaxError, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name, a keyword, or the digits and letters of a number.
    Word,
    /// A string or a rune.
    Quoted,
    /// One character of an operator, or a bracket.
    Symbol(u8),
    /// A line break that ends a statement.
    LineEnd,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

impl Token {
    /// As the parser is to see it, which for a supplied token is not as it is written.
    pub(crate) fn spelling(self, text: &str) -> &str {
        match self.kind {
            Kind::LineEnd => ";",
            Kind::Symbol(b'}') => "}",
            _ => self.span.of(text),
        }
    }

    pub(crate) fn ends_statement(self) -> bool {
        matches!(self.kind, Kind::LineEnd | Kind::Symbol(b';'))
    }
}

#[derive(Default)]
pub(crate) struct Lexed {
    pub(crate) tokens: Vec<Token>,
    pub(crate) comments: Vec<Span>,
}

/// The keywords after which a statement goes on past the end of the line.
const OPEN_KEYWORDS: &[&str] = &[
    "case",
    "chan",
    "const",
    "default",
    "defer",
    "else",
    "for",
    "func",
    "go",
    "goto",
    "if",
    "import",
    "interface",
    "map",
    "package",
    "range",
    "select",
    "struct",
    "switch",
    "type",
    "var",
];

pub(crate) fn lex(text: &str) -> Result<Lexed, SyntaxError> {
    let mut lexed = Lexed::default();
    let mut at = 0;
    let mut starts_line = true;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let span = |length| Span::new(at, at + length);
        let last = lexed.tokens.last().copied();
        let mut push = |kind, length| {
            lexed.tokens.push(Token {
                kind,
                span: span(length),
            });
            length
        };
        let length = match c {
            '\n' => {
                lexed.end_line(text, at);
                1
            }
            _ if c.is_whitespace() || c == '\u{feff}' => c.len_utf8(),
            '.' | '…' | '`' if starts_line && is_prose(first_line(rest), last) => first_line(rest).len(),
            '/' if rest.starts_with("//") => {
                lexed.comments.push(span(first_line(rest).trim_end_matches('\r').len()));
                first_line(rest).len()
            }
            '/' if rest.starts_with("/*") => {
                let unclosed = || SyntaxError::new(span(2), "This comment is never closed with `*/`.");
                let length = rest[2..].find("*/").ok_or_else(unclosed)? + 4;
                lexed.comments.push(span(length));
                if let Some(line_break) = rest[..length].find('\n') {
                    lexed.end_line(text, at + line_break);
                }
                length
            }
            '"' | '\'' | '`' => push(Kind::Quoted, quoted_length(rest, at)?),
            _ if is_word(c) => push(Kind::Word, rest.find(|c| !is_word(c)).unwrap_or(rest.len())),
            _ if "+-*/%&|^<>=!~()[]{},;.:".contains(c) => push(Kind::Symbol(c as u8), 1),
            _ => return Err(SyntaxError::new(span(c.len_utf8()), stray(c))),
        };
        starts_line = c == '\n' || (starts_line && (c.is_whitespace() || c == '\u{feff}'));
        at += length;
    }
    lexed.end_line(text, at);
    Ok(lexed)
}

impl Lexed {
    /// Articles often cut a function short. If that is how a fragment ends, this closes it.
    pub(crate) fn close_last_function(&mut self, text: &str) {
        let (mut depth, mut keyword, mut is_first) = (0, "", true);
        for token in &self.tokens {
            if depth == 0 && is_first {
                keyword = token.span.of(text);
            }
            match token.kind {
                _ if keyword == "package" => return,
                Kind::Symbol(b'{') => depth += 1,
                Kind::Symbol(b'}') => depth -= 1,
                _ => {}
            }
            is_first = token.ends_statement();
        }
        if depth == 1 && keyword == "func" && is_first {
            let end = Span::empty_at(text.len());
            self.tokens
                .extend([Kind::Symbol(b'}'), Kind::LineEnd].map(|kind| Token { kind, span: end }));
        }
    }

    fn end_line(&mut self, text: &str, at: usize) {
        let Some(last) = self.tokens.last() else { return };
        let ends = match last.kind {
            Kind::Word => !OPEN_KEYWORDS.contains(&last.span.of(text)),
            Kind::Quoted | Kind::Symbol(b')' | b']' | b'}') => true,
            Kind::Symbol(b'+' | b'-') => ["++", "--"].iter().any(|step| text[..last.span.end].ends_with(step)),
            // A number may end in its point; a name before a point goes on.
            Kind::Symbol(b'.') => self.tokens.iter().rev().nth(1).is_some_and(|before| {
                before.span.end == last.span.start && before.span.of(text).bytes().all(|b| b.is_ascii_digit())
            }),
            Kind::Symbol(_) | Kind::LineEnd => false,
        };
        if ends {
            self.tokens.push(Token {
                kind: Kind::LineEnd,
                span: Span::empty_at(at),
            });
        }
    }
}

/// Whether a line is what articles put around code: a row of dots for something left out, or a Markdown fence.
/// Neither can start a statement.
fn is_prose(line: &str, previous: Option<Token>) -> bool {
    let line = line.trim_end();
    let is_dots = line.chars().all(|c| matches!(c, '.' | '…' | ' ')) && line != ".";
    let is_fence = line
        .strip_prefix("```")
        .is_some_and(|language| language.chars().all(|c| c.is_ascii_alphabetic()));
    let starts_statement =
        previous.is_none_or(|it| it.ends_statement() || matches!(it.kind, Kind::Symbol(b'{' | b'(')));
    (is_dots || is_fence) && starts_statement
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn first_line(text: &str) -> &str {
    text.find('\n').map_or(text, |end| &text[..end])
}

/// The length of the string or rune with which `rest`, at offset `at`, starts.
fn quoted_length(rest: &str, at: usize) -> Result<usize, SyntaxError> {
    let quote = rest.as_bytes()[0];
    let mut bytes = rest.bytes().enumerate().skip(1);
    while let Some((index, byte)) = bytes.next() {
        match byte {
            _ if byte == quote => return Ok(index + 1),
            b'\\' if quote != b'`' => drop(bytes.next()),
            b'\n' if quote != b'`' => break,
            _ => {}
        }
    }
    let closer = if quote == b'`' {
        "a backtick".into()
    } else {
        quoted(&rest[..1])
    };
    let span = Span::new(at, at + first_line(rest).trim_end().len());
    Err(SyntaxError::new(
        span,
        format!("This text is never closed with {closer}."),
    ))
}

fn stray(c: char) -> String {
    let advice = match c {
        '“' | '”' => " Write a plain `\"`.",
        '‘' | '’' => " Write a plain `'`, or a backtick around a tag.",
        '#' => " A comment starts with `//`.",
        _ => "",
    };
    format!(
        "Go allows {} only in strings and comments.{advice}",
        quoted(c.encode_utf8(&mut [0; 4]))
    )
}
