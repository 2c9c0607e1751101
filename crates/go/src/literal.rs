//! Reads string literals and struct tags.

/// The value of a string literal in double quotes or backticks. `None` if it is not one, or has a bad escape.
pub fn unquote(literal: &str) -> Option<String> {
    if let Some(raw) = literal.strip_prefix('`') {
        return Some(raw.strip_suffix('`')?.replace('\r', ""));
    }
    let mut rest = literal.strip_prefix('"')?.strip_suffix('"')?;
    // An escape may stand for one byte of a character.
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((plain, after_backslash)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        rest = read_escape(after_backslash, &mut bytes)?;
    }
    bytes.extend(rest.bytes());
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Appends the value of the escape that `text` starts with, and returns the text after it.
fn read_escape<'a>(text: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let (letter, after_letter) = text.split_at_checked(1)?;
    if matches!(letter, "u" | "U") {
        let digit_count = if letter == "u" { 4 } else { 8 };
        let (code_point, rest) = read_number(after_letter, digit_count, 16)?;
        bytes.extend(char::from_u32(code_point)?.encode_utf8(&mut [0; 4]).bytes());
        return Some(rest);
    }
    let (value, rest) = match letter {
        "a" => (0x07, after_letter),
        "b" => (0x08, after_letter),
        "t" => (0x09, after_letter),
        "n" => (0x0a, after_letter),
        "v" => (0x0b, after_letter),
        "f" => (0x0c, after_letter),
        "r" => (0x0d, after_letter),
        "\\" => (u32::from(b'\\'), after_letter),
        "\"" => (u32::from(b'"'), after_letter),
        "x" => read_number(after_letter, 2, 16)?,
        _ => read_number(text, 3, 8)?,
    };
    bytes.push(u8::try_from(value).ok()?);
    Some(rest)
}

/// The number in the first digits of `text`, and the text after them.
fn read_number(text: &str, digit_count: usize, radix: u32) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at_checked(digit_count)?;
    // Rust would accept a sign.
    if digits.starts_with('+') {
        return None;
    }
    Some((u32::from_str_radix(digits, radix).ok()?, rest))
}

/// The value under `key` in a struct tag. `literal` is the tag as it is written, with its backticks or quotes.
///
/// Like Go's `reflect`, this gives up at the first malformed pair.
pub fn tag_value(literal: &str, key: &str) -> Option<String> {
    let tag = unquote(literal)?;
    let mut rest = tag.as_str();
    loop {
        let (name, after_colon) = rest.trim_start_matches(' ').split_once(':')?;
        if name.is_empty() || name.contains(|c| c <= ' ' || c == '"') {
            return None;
        }
        let (value, after_value) = after_colon.split_at(string_length(after_colon)?);
        if name == key {
            return unquote(value);
        }
        rest = after_value;
    }
}

/// The length of the double-quoted string that `text` starts with, including its quotes.
pub(crate) fn string_length(text: &str) -> Option<usize> {
    if !text.starts_with('"') {
        return None;
    }
    let mut index = 1;
    loop {
        match text.as_bytes().get(index)? {
            b'"' => return Some(index + 1),
            b'\\' => index += 2,
            _ => index += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_escape_and_refuses_others() {
        assert_eq!(unquote(r#""a\t\"\\\u00e9\xc3\xa9\101""#).as_deref(), Some("a\t\"\\ééA"));
        assert_eq!(unquote(r"`\d`").as_deref(), Some(r"\d"));
        for bad in [r#""\d""#, r#""\u00""#, r#""\777""#, r#""\é""#, "\"", "`", "'a'"] {
            assert_eq!(unquote(bad), None, "{bad}");
        }
    }

    #[test]
    fn finds_a_key_as_reflect_does() {
        assert_eq!(
            tag_value(r#"`yaml:"a\"" json:"b,omitempty"`"#, "json").as_deref(),
            Some("b,omitempty")
        );
        assert_eq!(tag_value(r#""json:\"b\"""#, "json").as_deref(), Some("b"));
        assert_eq!(tag_value(r#"`json: "b"`"#, "json"), None);
        assert_eq!(tag_value(r#"`yaml:"a", json:"b"`"#, "json"), None);
    }
}
