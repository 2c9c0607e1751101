//! Matches paths against patterns: Go's `path.Match` for `.helmignore`, and the richer globs of `.Files.Glob`.

/// How many patterns the alternatives of one glob may stand for. Past it, the glob counts as malformed.
const MAX_ALTERNATIVES: usize = 256;

/// The longest pattern, in bytes. A longer one counts as malformed.
const MAX_PATTERN_BYTES: usize = 1024;

pub(crate) struct Glob {
    alternatives: Vec<Vec<Token>>,
}

#[derive(Clone)]
enum Token {
    Literal(char),
    /// `?`.
    One,
    /// `*`, which stays within one folder.
    Many,
    /// `**`.
    ManyAcrossFolders,
    Class {
        ranges: Vec<(char, char)>,
        is_negated: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `[^a]` negates, and braces mean nothing.
    Path,
    /// `[!a]` negates, and `{a,b}` gives alternatives.
    Files,
}

impl Glob {
    /// `None` for a malformed pattern.
    pub(crate) fn new(pattern: &str, dialect: Dialect) -> Option<Self> {
        if pattern.len() > MAX_PATTERN_BYTES {
            return None;
        }
        let mut parser = Parser { rest: pattern, dialect };
        let alternatives = parser.sequence(0)?;
        Some(Self { alternatives })
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        self.alternatives.iter().any(|tokens| matches(tokens, path))
    }

    /// How much work it is to match one character.
    pub(crate) fn size(&self) -> usize {
        self.alternatives.iter().map(Vec::len).sum()
    }
}

/// Follows all ways through the pattern at once, so that stars cannot make it slow.
fn matches(tokens: &[Token], path: &str) -> bool {
    // Most patterns of a `.helmignore` start or end with a letter that few paths have there.
    let rules_out =
        |token: Option<&Token>, c: Option<char>| matches!(token, Some(Token::Literal(literal)) if Some(*literal) != c);
    if rules_out(tokens.first(), path.chars().next()) || rules_out(tokens.last(), path.chars().next_back()) {
        return false;
    }
    let mut reached = vec![false; tokens.len() + 1];
    let mut next = reached.clone();
    reached[0] = true;
    skip_stars(tokens, &mut reached);
    for c in path.chars() {
        next.fill(false);
        for (index, token) in tokens.iter().enumerate().filter(|&(index, _)| reached[index]) {
            match token {
                Token::Many => next[index] |= c != '/',
                Token::ManyAcrossFolders => next[index] = true,
                Token::One => next[index + 1] |= c != '/',
                Token::Literal(literal) => next[index + 1] |= c == *literal,
                Token::Class { ranges, is_negated } => {
                    let is_member = ranges.iter().any(|&(low, high)| (low..=high).contains(&c));
                    next[index + 1] |= is_member != *is_negated;
                }
            }
        }
        if !next.contains(&true) {
            return false;
        }
        std::mem::swap(&mut reached, &mut next);
        skip_stars(tokens, &mut reached);
    }
    reached[tokens.len()]
}

fn skip_stars(tokens: &[Token], reached: &mut [bool]) {
    for (index, token) in tokens.iter().enumerate() {
        reached[index + 1] |= reached[index] && matches!(token, Token::Many | Token::ManyAcrossFolders);
    }
}

struct Parser<'a> {
    rest: &'a str,
    dialect: Dialect,
}

impl Parser<'_> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, c: char) -> bool {
        let is_there = self.rest.starts_with(c);
        self.rest = self.rest.strip_prefix(c).unwrap_or(self.rest);
        is_there
    }

    /// Reads to the end, or within braces to the end of one alternative.
    fn sequence(&mut self, depth: usize) -> Option<Vec<Vec<Token>>> {
        let mut sequences = vec![Vec::new()];
        while !self.rest.is_empty() && (depth == 0 || !self.rest.starts_with([',', '}'])) {
            let token = match self.next()? {
                '*' if self.eat('*') => Token::ManyAcrossFolders,
                '*' => Token::Many,
                '?' => Token::One,
                '[' => self.class()?,
                '\\' => Token::Literal(self.next()?),
                '{' if self.dialect == Dialect::Files => {
                    sequences = self.alternatives(&sequences, depth + 1)?;
                    continue;
                }
                c => Token::Literal(c),
            };
            sequences.iter_mut().for_each(|sequence| sequence.push(token.clone()));
        }
        Some(sequences)
    }

    /// Each of `prefixes` with each alternative up to the closing brace.
    fn alternatives(&mut self, prefixes: &[Vec<Token>], depth: usize) -> Option<Vec<Vec<Token>>> {
        const MAX_DEPTH: usize = 16;
        if depth > MAX_DEPTH {
            return None;
        }
        let mut sequences = Vec::new();
        loop {
            for suffix in self.sequence(depth)? {
                sequences.extend(prefixes.iter().map(|prefix| [&prefix[..], &suffix].concat()));
                if sequences.len() > MAX_ALTERNATIVES {
                    return None;
                }
            }
            if !self.eat(',') {
                self.eat('}');
                return Some(sequences);
            }
        }
    }

    fn class(&mut self) -> Option<Token> {
        let is_negated = self.eat(if self.dialect == Dialect::Path { '^' } else { '!' });
        let mut ranges = Vec::new();
        while ranges.is_empty() || !self.eat(']') {
            let low = self.member()?;
            let high = if self.eat('-') { self.member()? } else { low };
            ranges.push((low, high));
        }
        Some(Token::Class { ranges, is_negated })
    }

    fn member(&mut self) -> Option<char> {
        match self.next()? {
            '\\' => self.next(),
            ']' => None,
            c => Some(c),
        }
    }
}
