//! Which of the known CRDs a text mentions.

use std::collections::BTreeSet;

use manifix_check::spelling::is_within_distance;

use super::read::Definition;
use crate::catalogue::Mentions;

/// A group with more wrong letters than this is another group, and not a typo.
const MAX_TYPO_DISTANCE: usize = 2;

impl Mentions {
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
