//! Translates patterns from the syntax of Go's `regexp` to that of the `regex` crate.

/// Bounds the memory of one compiled pattern, which nested repetitions multiply. The values under a larger pattern are
/// not checked.
pub const MAX_COMPILED_BYTES: usize = 4 << 20;

/// Go's own limit on a counted repetition such as `a{1000}`. Past it, the pattern is an `invalid-pattern` error.
pub const MAX_REPEATS: u32 = 1000;

/// Why Go refuses a pattern.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PatternError {
    TrailingBackslash,
    UnknownEscape(char),
    UnclosedClass,
    TooManyRepeats,
    /// Both syntaxes refuse it. This is what the `regex` crate says.
    Syntax(String),
}

/// The same pattern for the `regex` crate.
pub fn translate(go_pattern: &str) -> Result<String, PatternError> {
    let mut translator = Translator {
        rest: go_pattern,
        output: String::new(),
    };
    while let Some(c) = translator.next_char() {
        match c {
            '\\' => translator.escape()?,
            '[' => translator.class()?,
            '{' => translator.brace()?,
            _ => translator.output.push(c),
        }
    }
    match regex_syntax::parse(&translator.output) {
        Err(regex_syntax::Error::Parse(error)) => Err(PatternError::Syntax(error.kind().to_string())),
        Err(regex_syntax::Error::Translate(error)) => Err(PatternError::Syntax(error.kind().to_string())),
        _ => Ok(translator.output),
    }
}

struct Translator<'a> {
    rest: &'a str,
    output: String,
}

impl<'a> Translator<'a> {
    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    /// Takes nothing if `length` is past the end or inside a character.
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(length).unwrap_or(("", self.rest));
        self.rest = rest;
        taken
    }

    fn copy(&mut self, length: usize) {
        let text = self.take(length);
        self.output += text;
    }

    fn push_literal(&mut self, text: &str) {
        regex_syntax::escape_into(text, &mut self.output);
    }

    /// Translates what follows a backslash. Go's `\d`, `\w`, `\s` and `\b` know only ASCII.
    fn escape(&mut self) -> Result<(), PatternError> {
        let c = self.next_char().ok_or(PatternError::TrailingBackslash)?;
        match c {
            'd' => self.output += "[0-9]",
            'D' => self.output += "[^0-9]",
            'w' => self.output += "[0-9A-Za-z_]",
            'W' => self.output += "[^0-9A-Za-z_]",
            's' => self.output += r"[\t\n\f\r ]",
            'S' => self.output += r"[^\t\n\f\r ]",
            'b' | 'B' => self.output += &format!(r"(?-u:\{c})"),
            'a' | 'f' | 'n' | 'r' | 't' | 'v' | 'A' | 'z' => self.output.extend(['\\', c]),
            'p' | 'P' | 'x' => self.escape_with_argument(c),
            'Q' => self.quoted_text(),
            '0' => self.octal_escape(c),
            '1'..='7' if self.rest.starts_with(is_octal) => self.octal_escape(c),
            _ if c.is_ascii_alphanumeric() || !c.is_ascii() => return Err(PatternError::UnknownEscape(c)),
            _ => self.push_literal(&c.to_string()),
        }
        Ok(())
    }

    /// Such as `\pL`, `\p{Greek}`, `\x60` or `\x{60}`.
    fn escape_with_argument(&mut self, letter: char) {
        let length = match self.rest.find('}') {
            Some(end) if self.rest.starts_with('{') => end + 1,
            _ if letter == 'x' => 2,
            _ => 1,
        };
        let argument = self.take(length);
        let escape = format!(r"\{letter}{argument}");
        // Only Go negates a Unicode class with `^`.
        self.output += &escape.replace(r"\p{^", r"\P{").replace(r"\P{^", r"\p{");
    }

    /// The text from `\Q` up to `\E` or to the end.
    fn quoted_text(&mut self) {
        let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
        self.rest = rest;
        self.push_literal(quoted);
    }

    /// Up to three digits, of which `first` has been read.
    fn octal_escape(&mut self, first: char) {
        let further_digits = self.rest.chars().take(2).take_while(|&c| is_octal(c)).count();
        let digits = format!("{first}{}", self.take(further_digits));
        let code = u32::from_str_radix(&digits, 8).unwrap_or_default();
        self.output += &format!(r"\x{{{code:x}}}");
    }

    /// Translates what follows a `[`. In Go a class has no operators and no nested classes.
    fn class(&mut self) -> Result<(), PatternError> {
        self.output.push('[');
        if self.rest.starts_with('^') {
            self.copy(1);
        }
        loop {
            self.class_item()?;
            if self.rest.starts_with(']') {
                self.copy(1);
                return Ok(());
            }
        }
    }

    /// A named class such as `[:alpha:]`, a range, or a single member. A `-` that makes no range stands for itself.
    fn class_item(&mut self) -> Result<(), PatternError> {
        if let Some(after_opening) = self.rest.strip_prefix("[:")
            && let Some(name_length) = after_opening.find(":]")
        {
            self.copy(name_length + "[::]".len());
            return Ok(());
        }
        let escaped = self.rest.strip_prefix('\\').unwrap_or_default();
        let is_set = escaped.starts_with(|c| "dDwWsSpP".contains(c));
        self.class_member()?;
        let starts_range = !is_set && self.rest.starts_with('-') && !self.rest.starts_with("-]");
        if starts_range {
            self.copy(1);
            self.class_member()?;
        }
        Ok(())
    }

    fn class_member(&mut self) -> Result<(), PatternError> {
        let c = self.next_char().ok_or(PatternError::UnclosedClass)?;
        if c == '\\' {
            return self.escape();
        }
        self.push_literal(&c.to_string());
        Ok(())
    }

    /// Translates a `{`. In Go, one that starts no repetition stands for itself.
    fn brace(&mut self) -> Result<(), PatternError> {
        let after_counts = self.rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        let counts = &self.rest[..self.rest.len() - after_counts.len()];
        let is_repetition = counts.starts_with(|c: char| c.is_ascii_digit())
            && counts.matches(',').count() <= 1
            && after_counts.starts_with('}');
        if !is_repetition {
            self.output += r"\{";
            return Ok(());
        }
        let is_allowed = |count: &str| count.is_empty() || count.parse().is_ok_and(|count: u32| count <= MAX_REPEATS);
        if !counts.split(',').all(is_allowed) {
            return Err(PatternError::TooManyRepeats);
        }
        self.output.push('{');
        Ok(())
    }
}

fn is_octal(c: char) -> bool {
    c.is_digit(8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_what_go_matches() {
        for (go, accepted, refused) in [
            (r"^[\w-.]+$", "a-b.c", "é"),
            (r"^\d{2}$", "42", "٤٢"),
            (r"^[a[&&~~]+$", "[&~", "b"),
            (r"^[^]a]$", "b", "]"),
            (r"^{{.*}}x{,2}$", "{{a}}x{,2}", "{{a}}xx"),
            (r"^\Qa.b\E\<\/\101$", "a.b</A", "axb</A"),
            (r"^[[:alpha:]\x60\p{Greek}+--]+$", "a`α,", "1"),
            (r"^\p{^Greek}\P{^Greek}$", "aα", "αa"),
        ] {
            let regex = regex::Regex::new(&translate(go).unwrap()).unwrap();
            assert_eq!(
                (regex.is_match(accepted), regex.is_match(refused)),
                (true, false),
                "{go}"
            );
        }
    }

    #[test]
    fn refuses_what_go_refuses() {
        for go in [
            r"^(?!kube-).*",
            r"(a)\1",
            r"\u00e9",
            "a{1001}",
            "[a",
            "(a",
            "*a",
            "[z-a]",
            "\\",
        ] {
            assert!(translate(go).is_err(), "{go}");
        }
    }
}
