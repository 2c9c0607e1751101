//! The names by which a rule reads properties whose own names are not identifiers.

/// The words that CEL keeps for itself.
const RESERVED_WORDS: &str = "as break const continue else false for function if import in let loop namespace null \
    package return true var void while";

/// In the order in which they are replaced.
const ESCAPES: [(&str, &str); 4] = [
    ("__", "__underscores__"),
    (".", "__dot__"),
    ("-", "__dash__"),
    ("/", "__slash__"),
];

pub(crate) fn is_reserved(word: &str) -> bool {
    RESERVED_WORDS.split(' ').any(|reserved| reserved == word)
}

/// The name of a `property` in a rule, such as `max__dash__age`. `None` if a rule cannot read it.
pub fn escape(property: &str) -> Option<String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-/".contains(c);
    if !property.starts_with(|c: char| !c.is_ascii_digit()) || !property.chars().all(is_allowed) {
        return None;
    }
    if is_reserved(property) {
        return Some(format!("__{property}__"));
    }
    let mut name = property.to_owned();
    for (plain, escaped) in ESCAPES {
        if name.contains(plain) {
            name = name.replace(plain, escaped);
        }
    }
    Some(name)
}

/// The property that a rule means by `name`.
pub fn unescape(name: &str) -> String {
    let inner = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    if let Some(word) = inner.filter(|word| is_reserved(word)) {
        return word.to_owned();
    }
    let mut property = String::new();
    let mut rest = name;
    while let Some(c) = rest.chars().next() {
        match ESCAPES.iter().find(|(_, escaped)| rest.starts_with(escaped)) {
            Some((plain, escaped)) => {
                property += plain;
                rest = &rest[escaped.len()..];
            }
            None => {
                property.push(c);
                rest = &rest[c.len_utf8()..];
            }
        }
    }
    property
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unescaping_undoes_escaping() {
        for (property, name) in [
            ("snake_case", "snake_case"),
            ("namespace", "__namespace__"),
            ("a.io/b-c", "a__dot__io__slash__b__dash__c"),
            ("a__dash__b", "a__underscores__dash__underscores__b"),
        ] {
            assert_eq!(escape(property).as_deref(), Some(name));
            assert_eq!(unescape(name), property);
        }
        assert_eq!(["", "1st", "a b"].map(escape), [None, None, None]);
    }
}
