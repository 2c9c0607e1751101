//! The API versions and kinds that a text mentions. They are found without parsing, since the text may be broken.

use memchr::memmem::find_iter;

/// It may hold too much, such as the `apiVersion` of a reference. That only costs time.
///
/// Both lists are sorted and have no repeats. Sets would add to the first download.
#[derive(Debug, Default)]
pub(crate) struct Mentions {
    /// Each is a group with a dot, and a version. The version is empty where it was left out.
    pub(crate) api_versions: Vec<(String, String)>,
    pub(crate) kinds: Vec<String>,
}

impl Mentions {
    pub(crate) fn of(text: &str) -> Self {
        let mut mentions = Self::default();
        // The key may be misspelt, or the value may lack its version, so each is looked for by itself.
        for value in values_of("apiVersion", text) {
            mentions.add_api_version(value);
        }
        for slash in find_iter(text.as_bytes(), "/v") {
            let name_length = text[..slash].bytes().rev().take_while(is_in_name).count();
            let before_value = &text[..slash - name_length];
            let follows_key = before_value.trim_end_matches([' ', '"', '\'']).ends_with([':', '：']);
            if follows_key && text[slash + 2..].starts_with(|c: char| c.is_ascii_digit()) {
                mentions.add_api_version(value_after(&text[before_value.len()..]));
            }
        }
        if !mentions.api_versions.is_empty() {
            mentions.kinds.extend(values_of("kind", text).map(str::to_owned));
        }
        mentions.api_versions.sort_unstable();
        mentions.api_versions.dedup();
        mentions.kinds.sort_unstable();
        mentions.kinds.dedup();
        mentions
    }

    fn add_api_version(&mut self, value: &str) {
        let (group, version) = value.split_once('/').unwrap_or((value, ""));
        if group.contains('.') {
            self.api_versions.push((group.to_owned(), version.to_owned()));
        }
    }
}

/// All of the text is searched after each keystroke, and in wasm the standard library's search is slow.
fn values_of<'t>(key: &'static str, text: &'t str) -> impl Iterator<Item = &'t str> {
    find_iter(text.as_bytes(), key).map(|start| value_after(&text[start + key.len()..]))
}

/// The name that `text` starts with, after any colon, spaces and quotes.
fn value_after(text: &str) -> &str {
    let value = text.trim_start_matches([':', '：', ' ', '\t', '"', '\'']);
    let length = value
        .bytes()
        .take_while(|byte| is_in_name(byte) || *byte == b'/')
        .count();
    &value[..length]
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_groups_in_yaml_json_and_broken_headers_but_not_in_urls() {
        let text = "apiVersion: 'a.io/v1'\napiVerison: b.io/v2\napiVersion: c.io\n{\"apiVersion\":\"d.io/v1\"}\n\
            apiVersion: apps/v1\nurl: https://e.io/v1\n";
        let groups = Mentions::of(text).api_versions.into_iter().map(|(group, _)| group);
        assert_eq!(Vec::from_iter(groups), ["a.io", "b.io", "c.io", "d.io"]);
    }
}
