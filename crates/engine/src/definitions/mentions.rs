//! The API versions and kinds that a text mentions. They are found without parsing, since the text may be broken.

use std::collections::BTreeSet;

use manifix_check::spelling::is_within_distance;

use super::read::Definition;

/// A group with more wrong letters than this is another group, and not a typo.
const MAX_TYPO_DISTANCE: usize = 2;

/// It may hold too much, such as the `apiVersion` of a reference. That only costs time.
#[derive(Debug, Default)]
pub(super) struct Mentions {
    /// Each is a group with a dot, and a version. The version is empty where it was left out.
    pub(super) api_versions: BTreeSet<(String, String)>,
    pub(super) kinds: BTreeSet<String>,
}

impl Mentions {
    pub(super) fn of(text: &str) -> Self {
        let mut mentions = Self::default();
        // The key may be misspelt, or the value may lack its version, so each is looked for by itself.
        for (start, key) in text.match_indices("apiVersion") {
            mentions.add_api_version(value_after(&text[start + key.len()..]));
        }
        for (slash, _) in text.match_indices("/v") {
            let before_value = text[..slash].trim_end_matches(is_name_character);
            let follows_key = before_value.trim_end_matches([' ', '"', '\'']).ends_with([':', '：']);
            if follows_key && text[slash + 2..].starts_with(|c: char| c.is_ascii_digit()) {
                mentions.add_api_version(value_after(&text[before_value.len()..]));
            }
        }
        if !mentions.api_versions.is_empty() {
            for (start, key) in text.match_indices("kind") {
                mentions
                    .kinds
                    .insert(value_after(&text[start + key.len()..]).to_owned());
            }
        }
        mentions
    }

    fn add_api_version(&mut self, value: &str) {
        let (group, version) = value.split_once('/').unwrap_or((value, ""));
        if group.contains('.') {
            self.api_versions.insert((group.to_owned(), version.to_owned()));
        }
    }

    /// Those of the `known` groups that are mentioned, or of which a mentioned group may be a typo.
    pub(super) fn groups_among<'a>(&self, known: impl Iterator<Item = &'a String> + Clone) -> Vec<&'a String> {
        let mut groups = BTreeSet::new();
        for (written, _) in &self.api_versions {
            match known.clone().find(|&group| group == written) {
                Some(group) => _ = groups.insert(group),
                None => groups.extend(
                    known
                        .clone()
                        .filter(|group| is_within_distance(written, group, MAX_TYPO_DISTANCE)),
                ),
            }
        }
        groups.into_iter().collect()
    }

    pub(super) fn has_group(&self, group: &str) -> bool {
        self.api_versions.iter().any(|(written, _)| written == group)
    }

    pub(super) fn has_version_of(&self, definition: &Definition) -> bool {
        let mut api_versions = self.api_versions.iter();
        api_versions.any(|(group, version)| group == definition.group() && definition.has_version(version))
    }
}

/// The name that `text` starts with, after any colon, spaces and quotes.
fn value_after(text: &str) -> &str {
    let value = text.trim_start_matches([':', '：', ' ', '\t', '"', '\'']);
    let length = value.find(|c| !is_name_character(c) && c != '/').unwrap_or(value.len());
    &value[..length]
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '-')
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
