//! A CRD's patterns are written for Go's `regexp`, which differs from the `regex` crate in its corners.

/// The most memory that one compiled pattern may take.
pub(crate) const SIZE_LIMIT: usize = 4 << 20;

const MAX_REPEATS: u32 = 1000;

/// The same pattern for the `regex` crate, or why Go refuses it.
pub fn translate(go: &str) -> Result<String, String> {
    let mut reader = Reader {
        rest: go,
        out: String::new(),
    };
    while let Some(c) = reader.next() {
        match c {
            '\\' => reader.escape()?,
            '[' => reader.class()?,
            '{' => reader.brace()?,
            _ => reader.out.push(c),
        }
    }
    match regex_syntax::parse(&reader.out) {
        Err(regex_syntax::Error::Parse(error)) => Err(error.kind().to_string()),
        Err(regex_syntax::Error::Translate(error)) => Err(error.kind().to_string()),
        _ => Ok(reader.out),
    }
}

struct Reader<'a> {
    rest: &'a str,
    out: String,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(length).unwrap_or(("", self.rest));
        self.rest = rest;
        taken
    }

    fn copy(&mut self, length: usize) {
        let text = self.take(length);
        self.out += text;
    }

    fn literal(&mut self, text: &str) {
        regex_syntax::escape_into(text, &mut self.out);
    }

    /// Go's `\d`, `\w`, `\s` and `\b` know only ASCII.
    fn escape(&mut self) -> Result<(), String> {
        let c = self.next().ok_or("it ends in a backslash")?;
        let is_octal = |c: char| c.is_digit(8);
        match c {
            'd' => self.out += "[0-9]",
            'D' => self.out += "[^0-9]",
            'w' => self.out += "[0-9A-Za-z_]",
            'W' => self.out += "[^0-9A-Za-z_]",
            's' => self.out += r"[\t\n\f\r ]",
            'S' => self.out += r"[^\t\n\f\r ]",
            'b' | 'B' => self.out += &format!(r"(?-u:\{c})"),
            'a' | 'f' | 'n' | 'r' | 't' | 'v' | 'A' | 'z' => self.out.extend(['\\', c]),
            'p' | 'P' | 'x' => {
                let length = if c == 'x' { 2 } else { 1 };
                let braced = self.rest.find('}').filter(|_| self.rest.starts_with('{'));
                let argument = self.take(braced.map_or(length, |end| end + 1));
                self.out += &format!(r"\{c}{argument}")
                    .replace(r"\p{^", r"\P{")
                    .replace(r"\P{^", r"\p{");
            }
            'Q' => {
                let quoted;
                (quoted, self.rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
                self.literal(quoted);
            }
            _ if c == '0' || (is_octal(c) && self.rest.starts_with(is_octal)) => {
                let digits = format!(
                    "{c}{}",
                    self.take(self.rest.chars().take(2).take_while(|&c| is_octal(c)).count())
                );
                self.out += &format!(r"\x{{{:x}}}", u32::from_str_radix(&digits, 8).unwrap_or_default());
            }
            _ if c.is_ascii_alphanumeric() || !c.is_ascii() => return Err(format!(r"Go has no escape `\{c}`")),
            _ => self.literal(&c.to_string()),
        }
        Ok(())
    }

    /// In Go a class has no operators and no nested classes, and a `-` that makes no range is itself.
    fn class(&mut self) -> Result<(), String> {
        self.out.push('[');
        if self.rest.starts_with('^') {
            self.copy(1);
        }
        loop {
            match self.rest.strip_prefix("[:").and_then(|rest| rest.find(":]")) {
                Some(end) => self.copy(end + 4),
                None => {
                    let is_set = self
                        .rest
                        .strip_prefix('\\')
                        .is_some_and(|rest| rest.starts_with(|c| "dDwWsSpP".contains(c)));
                    self.class_member()?;
                    if !is_set && self.rest.starts_with('-') && !self.rest.starts_with("-]") {
                        self.copy(1);
                        self.class_member()?;
                    }
                }
            }
            if self.rest.starts_with(']') {
                self.copy(1);
                return Ok(());
            }
        }
    }

    fn class_member(&mut self) -> Result<(), String> {
        match self.next().ok_or("a `[` is never closed")? {
            '\\' => return self.escape(),
            c => self.literal(&c.to_string()),
        }
        Ok(())
    }

    /// In Go a `{` that starts no repetition is itself.
    fn brace(&mut self) -> Result<(), String> {
        let inside = self
            .rest
            .split(|c: char| !c.is_ascii_digit() && c != ',')
            .next()
            .unwrap_or_default();
        let is_repetition = inside.starts_with(|c| c != ',')
            && inside.matches(',').count() <= 1
            && self.rest[inside.len()..].starts_with('}');
        self.out += if is_repetition { "{" } else { r"\{" };
        let is_too_many =
            |count: &str| !count.is_empty() && !count.parse().is_ok_and(|count: u32| count <= MAX_REPEATS);
        if is_repetition && inside.split(',').any(is_too_many) {
            return Err(format!("Go repeats nothing more than {MAX_REPEATS} times"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_what_go_matches() {
        for (go, taken, refused) in [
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
            assert_eq!((regex.is_match(taken), regex.is_match(refused)), (true, false), "{go}");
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
