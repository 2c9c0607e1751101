//! String literals and struct tags.

/// The value of a string literal in double quotes or backticks.
pub fn unquote(literal: &str) -> Option<String> {
    if let Some(raw) = literal.strip_prefix('`') {
        return Some(raw.strip_suffix('`')?.replace('\r', ""));
    }
    let mut rest = literal.strip_prefix('"')?.strip_suffix('"')?;
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let number = |from, to, radix| {
            let digits = escape.get(from..to).filter(|digits: &&str| !digits.starts_with('+'))?;
            u32::from_str_radix(digits, radix).ok()
        };
        let length = match escape.chars().next()? {
            kind @ ('u' | 'U') => {
                let length = if kind == 'u' { 5 } else { 9 };
                bytes.extend(char::from_u32(number(1, length, 16)?)?.encode_utf8(&mut [0; 4]).bytes());
                length
            }
            kind @ ('x' | '0'..='7') => {
                bytes.push(
                    u8::try_from(if kind == 'x' {
                        number(1, 3, 16)?
                    } else {
                        number(0, 3, 8)?
                    })
                    .ok()?,
                );
                3
            }
            kind => {
                bytes.push(b"\x07\x08\x0c\n\r\t\x0b\\\""["abfnrtv\\\"".find(kind)?]);
                1
            }
        };
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The value under `key` in a struct tag, given as the literal that it is written as. Like Go's `reflect`, this gives
/// up at the first malformed pair.
pub fn tag_value(literal: &str, key: &str) -> Option<String> {
    let tag = unquote(literal)?;
    let mut rest = tag.as_str();
    loop {
        let (name, value) = rest.trim_start_matches(' ').split_once(':')?;
        if name.is_empty() || name.contains(|c| c <= ' ' || c == '"') {
            return None;
        }
        let (value, after) = value.split_at(string_length(value)?);
        if name == key {
            return unquote(value);
        }
        rest = after;
    }
}

/// The length of the double-quoted string with which `text` starts.
pub(crate) fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let end = text.strip_prefix('"')?.bytes().position(|byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })?;
    Some(end + 2)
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
