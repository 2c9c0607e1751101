//! Puts users' text into messages.

/// A user's text between backticks: on one line, short, and with nothing invisible in it.
pub fn backticked(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    let mut shown = String::from("`");
    for c in text.chars().take(MAX_CHARS) {
        match c {
            '`' => shown.push('\''),
            '"' | '\'' | '\\' => shown.push(c),
            _ => shown.extend(c.escape_debug()),
        }
    }
    match text.chars().nth(MAX_CHARS) {
        Some(_) => shown + "…`",
        None if text.is_empty() => shown + "\"\"`",
        None => shown + "`",
    }
}

/// Such as "`a`, `b` or `c`". A long list is cut short.
pub fn list<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    const MAX_NAMES: usize = 8;
    let mut names: Vec<_> = names.into_iter().map(backticked).collect();
    if names.len() > MAX_NAMES {
        let rest = names.split_off(MAX_NAMES - 1);
        names.push(format!("{} more", rest.len()));
    }
    match names.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
        None => String::new(),
    }
}

pub fn capitalized(phrase: &str) -> String {
    let mut chars = phrase.chars();
    chars
        .next()
        .map(|first| first.to_uppercase().chain(chars).collect())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_cannot_hide_or_break_out() {
        assert_eq!(backticked("a`b\u{1b}[0m\n\u{a0}值"), "`a'b\\u{1b}[0m\\n\\u{a0}值`");
        assert_eq!(list(["a", "b", "c"], "or"), "`a`, `b` or `c`");
    }
}
