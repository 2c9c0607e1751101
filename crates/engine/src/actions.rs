//! Reads the actions of a Helm template as words, without parsing them, so that a broken template still tells what it
//! reads.

use manifix_diagnostic::Span;

/// One `{{ … }}`. If it is not closed, it ends with its first line.
pub(crate) struct Action<'a> {
    pub(crate) span: Span,
    pub(crate) tokens: Vec<Token<'a>>,
    /// The index of the `with`, `range` or `define` that gives the dot its meaning here.
    pub(crate) dot: Option<usize>,
    /// The index of the `define` that it is in. A `define` is in itself.
    pub(crate) helper: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub(crate) kind: TokenKind,
    /// Of a string, without its quotes.
    pub(crate) text: &'a str,
    pub(crate) start: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A function, a number, or a chain such as `$.Values.image`.
    Word,
    String,
    /// One character, such as `|` or `=`.
    Symbol,
}

/// What holds between a block's first action and its `end`.
#[derive(Clone, Copy, Default)]
struct Block {
    dot: Option<usize>,
    helper: Option<usize>,
}

pub(crate) fn read(text: &str) -> Vec<Action<'_>> {
    let last_comment_end = text.rfind("*/").unwrap_or(0);
    let mut actions = Vec::new();
    let mut blocks: Vec<Block> = Vec::new();
    let mut offset = 0;
    while let Some(distance) = text[offset..].find("{{") {
        let mut action = read_one(text, offset + distance, last_comment_end);
        offset = action.span.end;

        let is_else_with = action.keyword() == "else" && action.has_word("with");
        if action.keyword() == "end" || is_else_with {
            blocks.pop();
        }
        let around = blocks.last().copied().unwrap_or_default();
        action.dot = around.dot;
        action.helper = around.helper;

        let own_index = Some(actions.len());
        if matches!(action.keyword(), "define" | "block") {
            action.helper = own_index;
            blocks.push(Block {
                dot: own_index,
                helper: own_index,
            });
        } else if matches!(action.keyword(), "with" | "range") || is_else_with {
            blocks.push(Block {
                dot: own_index,
                ..around
            });
        } else if action.keyword() == "if" {
            blocks.push(around);
        }
        actions.push(action);
    }
    actions
}

fn read_one(text: &str, start: usize, last_comment_end: usize) -> Action<'_> {
    let mut tokens = Vec::new();
    let mut offset = start + "{{".len();
    let end = loop {
        let rest = &text[offset..];
        if rest.starts_with("}}") {
            break offset + "}}".len();
        }
        let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("{{")) else {
            let line_end = start + text[start..offset].find('\n').unwrap_or(offset - start);
            tokens.retain(|token: &Token| token.span().end <= line_end);
            break line_end;
        };
        if rest.starts_with("/*") && offset <= last_comment_end {
            offset += rest.find("*/").unwrap_or(0) + "*/".len();
        } else if first.is_whitespace() || first == '-' {
            offset += first.len_utf8();
        } else {
            let token = token_at(text, offset, first);
            let is_closed_string = token.kind == TokenKind::String && text[token.span().end..].starts_with(first);
            offset = token.span().end + usize::from(is_closed_string);
            tokens.push(token);
        }
    };
    Action {
        span: Span::new(start, end),
        tokens,
        dot: None,
        helper: None,
    }
}

fn token_at(text: &str, offset: usize, first: char) -> Token<'_> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '$');
    let (kind, start, length) = if matches!(first, '"' | '`') {
        (TokenKind::String, offset + 1, string_length(&text[offset + 1..], first))
    } else if is_in_word(first) {
        let rest = &text[offset..];
        (
            TokenKind::Word,
            offset,
            rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
        )
    } else {
        (TokenKind::Symbol, offset, first.len_utf8())
    };
    Token {
        kind,
        text: &text[start..start + length],
        start,
    }
}

/// `text` follows the opening quote. A string that is not closed ends with its line.
fn string_length(text: &str, quote: char) -> usize {
    if quote == '`' {
        return text.find('`').or_else(|| text.find('\n')).unwrap_or(text.len());
    }
    let mut is_escaped = false;
    for (offset, character) in text.char_indices() {
        if character == '\n' || (character == quote && !is_escaped) {
            return offset;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text.len()
}

impl<'a> Action<'a> {
    /// Its first word, such as `if` or `include`.
    pub(crate) fn keyword(&self) -> &'a str {
        self.tokens.first().and_then(|token| token.word()).unwrap_or_default()
    }

    pub(crate) fn has_word(&self, word: &str) -> bool {
        self.tokens.iter().any(|token| token.word() == Some(word))
    }

    pub(crate) fn is_condition(&self) -> bool {
        self.keyword() == "if" || (self.keyword() == "else" && !self.has_word("with"))
    }

    pub(crate) fn is_assignment(&self) -> bool {
        self.tokens.iter().any(|token| token.is_symbol("="))
    }

    pub(crate) fn prints(&self) -> bool {
        const SILENT: [&str; 7] = ["if", "else", "end", "with", "range", "define", "fail"];
        !self.tokens.is_empty() && !SILENT.contains(&self.keyword()) && !self.is_assignment()
    }

    pub(crate) fn indents(&self) -> bool {
        self.has_word("indent") || self.has_word("nindent")
    }

    pub(crate) fn strings(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().filter_map(|token| token.string())
    }

    /// The name of the helper that it defines.
    pub(crate) fn defines(&self) -> Option<&'a str> {
        let is_definition = matches!(self.keyword(), "define" | "block");
        self.strings().next().filter(|_| is_definition)
    }

    /// The name of each helper that it calls, or `None` where that is computed.
    pub(crate) fn calls(&self) -> impl Iterator<Item = Option<&'a str>> {
        let is_call = |pair: &&[Token]| matches!(pair[0].word(), Some("include" | "template" | "block"));
        self.tokens.windows(2).filter(is_call).map(|pair| pair[1].string())
    }

    /// The keys that the token at `index` looks up in `.Values`, with those that follow it as in `index .Values "a"`.
    pub(crate) fn values_path(&self, index: usize) -> Option<Vec<&'a str>> {
        let mut names = self.tokens[index].word()?.split('.');
        names.find(|name| *name == "Values")?;
        let mut keys: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
        let function = index.checked_sub(1).and_then(|before| self.tokens[before].word());
        if matches!(function, Some("index" | "get")) {
            keys.extend(self.tokens[index + 1..].iter().map_while(|token| token.string()));
        }
        Some(keys)
    }
}

impl<'a> Token<'a> {
    pub(crate) fn word(self) -> Option<&'a str> {
        (self.kind == TokenKind::Word).then_some(self.text)
    }

    pub(crate) fn string(self) -> Option<&'a str> {
        (self.kind == TokenKind::String).then_some(self.text)
    }

    pub(crate) fn is_symbol(self, symbol: &str) -> bool {
        self.kind == TokenKind::Symbol && self.text == symbol
    }

    pub(crate) fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }
}
