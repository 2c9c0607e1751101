//! Splits a text into tokens and comments, only as finely as the checks before gosyn need.

use manifix_diagnostic::Span;
use manifix_diagnostic::wording::backticked;

use crate::error::SyntaxError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name, a keyword, or the digits and letters of a number.
    Word,
    /// A string or a rune.
    Quoted,
    /// One character of an operator, or a bracket.
    Symbol(u8),
    /// A line break that ends a statement, where Go inserts a semicolon.
    LineEnd,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    /// Empty for a token that the lexer supplies: a line end, or the brace that closes a truncated function.
    pub(crate) span: Span,
}

impl Token {
    /// The text that the parser gets for it, which a supplied token has too.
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

const SYMBOLS: &str = "+-*/%&|^<>=!~()[]{},;.:";

/// The keywords after which a statement goes on past the end of the line.
const CONTINUING_KEYWORDS: &[&str] = &[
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
    let mut lexer = Lexer {
        text,
        offset: 0,
        is_at_line_start: true,
        lexed: Lexed::default(),
    };
    while let Some(first) = lexer.rest().chars().next() {
        lexer.advance(first)?;
    }
    lexer.end_line(text.len());
    Ok(lexer.lexed)
}

struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    /// Whether only white space comes before `offset` on its line.
    is_at_line_start: bool,
    lexed: Lexed,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn rest_of_line(&self) -> &'a str {
        let rest = self.rest();
        rest.find('\n').map_or(rest, |end| &rest[..end])
    }

    /// The span of the next `length` bytes.
    fn next_span(&self, length: usize) -> Span {
        Span::new(self.offset, self.offset + length)
    }

    /// Reads the token, the comment or the white space that starts with `first`.
    fn advance(&mut self, first: char) -> Result<(), SyntaxError> {
        if first.is_whitespace() || first == '\u{feff}' {
            if first == '\n' {
                self.end_line(self.offset);
                self.is_at_line_start = true;
            }
            self.offset += first.len_utf8();
            return Ok(());
        }

        let rest = self.rest();
        match first {
            '.' | '…' | '`' if self.is_at_prose() => self.offset += self.rest_of_line().len(),
            '/' if rest.starts_with("//") => self.read_line_comment(),
            '/' if rest.starts_with("/*") => self.read_block_comment()?,
            '"' | '\'' | '`' => self.read_quoted()?,
            _ if is_word_char(first) => {
                let length = rest.find(|c| !is_word_char(c)).unwrap_or(rest.len());
                self.take_token(Kind::Word, length);
            }
            _ if SYMBOLS.contains(first) => self.take_token(Kind::Symbol(first as u8), 1),
            _ => return Err(self.illegal_character(first)),
        }
        self.is_at_line_start = false;
        Ok(())
    }

    fn take_token(&mut self, kind: Kind, length: usize) {
        let span = self.next_span(length);
        self.lexed.tokens.push(Token { kind, span });
        self.offset = span.end;
    }

    fn read_line_comment(&mut self) {
        let line = self.rest_of_line();
        let comment = self.next_span(line.trim_end_matches('\r').len());
        self.lexed.comments.push(comment);
        self.offset += line.len();
    }

    fn read_block_comment(&mut self) -> Result<(), SyntaxError> {
        let Some(content_length) = self.rest()[2..].find("*/") else {
            return Err(SyntaxError::new(
                self.next_span(2),
                "This comment is never closed with `*/`.",
            ));
        };
        let comment = self.next_span(content_length + "/**/".len());
        self.lexed.comments.push(comment);
        if let Some(line_break) = comment.of(self.text).find('\n') {
            self.end_line(comment.start + line_break);
        }
        self.offset = comment.end;
        Ok(())
    }

    fn read_quoted(&mut self) -> Result<(), SyntaxError> {
        let Some(length) = quoted_length(self.rest().as_bytes()) else {
            let closer = match &self.rest()[..1] {
                "`" => "a backtick".into(),
                quote => backticked(quote),
            };
            let span = self.next_span(self.rest_of_line().trim_end().len());
            return Err(SyntaxError::new(
                span,
                format!("This text is never closed with {closer}."),
            ));
        };
        self.take_token(Kind::Quoted, length);
        Ok(())
    }

    /// Whether the line is what articles put around code: a row of dots for something left out, or a Markdown fence.
    /// No statement starts with either, so where a statement could start they are safe to skip.
    fn is_at_prose(&self) -> bool {
        let could_start_statement = match self.lexed.tokens.last() {
            Some(previous) => previous.ends_statement() || matches!(previous.kind, Kind::Symbol(b'{' | b'(')),
            None => true,
        };
        if !self.is_at_line_start || !could_start_statement {
            return false;
        }
        let line = self.rest_of_line().trim_end();
        match line.strip_prefix("```") {
            Some(language) => language.chars().all(|c| c.is_ascii_alphabetic()),
            None => line != "." && line.chars().all(|c| matches!(c, '.' | '…' | ' ')),
        }
    }

    /// Ends the statement at a line break, if Go would.
    fn end_line(&mut self, offset: usize) {
        if self.can_statement_end() {
            self.lexed.tokens.push(Token {
                kind: Kind::LineEnd,
                span: Span::empty_at(offset),
            });
        }
    }

    fn can_statement_end(&self) -> bool {
        let Some((last, earlier)) = self.lexed.tokens.split_last() else {
            return false;
        };
        match last.kind {
            Kind::Word => !CONTINUING_KEYWORDS.contains(&last.span.of(self.text)),
            Kind::Quoted | Kind::Symbol(b')' | b']' | b'}') => true,
            Kind::Symbol(b'+' | b'-') => {
                let code = &self.text[..last.span.end];
                code.ends_with("++") || code.ends_with("--")
            }
            // A number may end with its point, as `1.` does. After a name, a dot continues the statement.
            Kind::Symbol(b'.') => earlier.last().is_some_and(|previous| {
                let is_digits = previous.span.of(self.text).bytes().all(|byte| byte.is_ascii_digit());
                is_digits && previous.span.end == last.span.start
            }),
            Kind::Symbol(_) | Kind::LineEnd => false,
        }
    }

    fn illegal_character(&self, character: char) -> SyntaxError {
        let advice = match character {
            '“' | '”' => " Write a plain `\"`.",
            '‘' | '’' => " Write a plain `'`, or a backtick around a tag.",
            '#' => " A comment starts with `//`.",
            _ => "",
        };
        let span = self.next_span(character.len_utf8());
        let shown = backticked(span.of(self.text));
        SyntaxError::new(span, format!("Go allows {shown} only in strings and comments.{advice}"))
    }
}

impl Lexed {
    /// Articles often cut a function short. If a fragment ends in that way, this supplies the closing brace.
    pub(crate) fn close_truncated_function(&mut self, text: &str) {
        let mut open_braces = 0;
        let mut declaration_keyword = "";
        let mut is_between_statements = true;
        for token in &self.tokens {
            if open_braces == 0 && is_between_statements {
                declaration_keyword = token.span.of(text);
            }
            // A text with a package clause is a whole file, and not a fragment.
            if declaration_keyword == "package" {
                return;
            }
            match token.kind {
                Kind::Symbol(b'{') => open_braces += 1,
                Kind::Symbol(b'}') => open_braces -= 1,
                _ => {}
            }
            is_between_statements = token.ends_statement();
        }
        if open_braces == 1 && declaration_keyword == "func" && is_between_statements {
            let span = Span::empty_at(text.len());
            for kind in [Kind::Symbol(b'}'), Kind::LineEnd] {
                self.tokens.push(Token { kind, span });
            }
        }
    }
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the string or the rune that `bytes` start with, including its quotes. `None` if it is never closed.
fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let quote = bytes[0];
    let is_raw = quote == b'`';
    let mut index = 1;
    loop {
        match *bytes.get(index)? {
            byte if byte == quote => return Some(index + 1),
            b'\n' if !is_raw => return None,
            b'\\' if !is_raw => index += 2,
            _ => index += 1,
        }
    }
}
