//! Chooses kinds from the built-in catalogue, and tells a host which of its files that takes.
//!
//! A kind can have thousands of fields. So a file is checked with only the kinds that it mentions.

mod mentions;
#[cfg(feature = "full")]
mod paths;
#[cfg(not(feature = "full"))]
mod recent;

pub(crate) use mentions::Mentions;
#[cfg(not(feature = "full"))]
pub(crate) use recent::RecentClusters;

use manifix_catalogue::{FileError, Group, INDEX_FILE, KindId, group_file};
use manifix_check::catalogued::{former_group, is_typo_of_group};
use manifix_check::spelling::is_within_distance;
use manifix_diagnostic::FileId;

use crate::Workspace;

/// Some kinds of the catalogue.
pub(crate) type Selection = Vec<KindId>;

/// Which kinds of the groups that a file mentions are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kinds {
    Mentioned,
    All,
}

impl Workspace {
    /// The names of the catalogue's files that `file` needs and the workspace lacks.
    ///
    /// The index comes by itself, since it tells which others there are. So ask again until nothing is missing. Without
    /// its file, a custom resource is `not checked`.
    pub fn missing_catalogue_files(&self, file: FileId) -> Vec<String> {
        let mut names = Vec::new();
        let mentions = self.entry(file).mentions();
        if self.mentions_custom_group(mentions) && self.catalogue.groups().is_empty() {
            names.push(INDEX_FILE.to_owned());
        }
        for group in self.mentioned_groups(mentions) {
            if !self.catalogue.has_file_of(group) {
                names.push(group_file(&group.name));
            }
        }
        names
    }

    /// Takes a file that [`Self::missing_catalogue_files`] has named, once the host has unpacked it from zlib's format.
    pub fn add_catalogue_file(&mut self, name: &str, bytes: &[u8]) -> Result<(), FileError> {
        self.catalogue.add_file(name, bytes)?;
        self.forget_projects();
        Ok(())
    }

    /// Takes over the catalogue's files from `other`, which may be for another version of Kubernetes.
    pub fn share_catalogue_of(&mut self, other: &Self) {
        self.catalogue = other.catalogue.clone();
        self.forget_projects();
    }

    pub(crate) fn select_for_mentions(&self, mentions: &Mentions, wanted: Kinds) -> Selection {
        let mut selection = Selection::new();
        for group in self.mentioned_groups(mentions) {
            for (kind, name) in group.kinds.iter().enumerate() {
                let is_meant = |written: &String| is_within_distance(written, name, 1);
                if wanted == Kinds::All || mentions.kinds.iter().any(is_meant) {
                    self.select(group, kind, &mut selection);
                }
            }
        }
        selection
    }

    /// `kind` is a place among the group's kinds.
    fn select(&self, group: &Group, kind: usize, selection: &mut Selection) {
        #[cfg(feature = "full")]
        if self.clusters().has_given(&group.name, &group.kinds[kind]) {
            return;
        }
        if self.catalogue.has_file_of(group) {
            selection.push(group.kind_id(kind));
        }
    }

    fn mentions_custom_group(&self, mentions: &Mentions) -> bool {
        let mut api_versions = mentions.api_versions.iter();
        api_versions.any(|(group, _)| self.built_in.checker.may_be_custom_group(group))
    }

    /// The groups of the catalogue that are mentioned: rightly, by a former name, or with a typo.
    fn mentioned_groups(&self, mentions: &Mentions) -> Vec<&Group> {
        let mut groups = Vec::new();
        // A file of built-in kinds does not have even the index read.
        if !self.mentions_custom_group(mentions) {
            return groups;
        }
        let all = self.catalogue.groups();
        let mut is_mentioned = vec![false; all.len()];
        for (written, _) in &mentions.api_versions {
            let name = former_group(written).map_or(written.as_str(), |former| former.successor);
            if let Some(group) = all.iter().find(|group| group.name == name) {
                is_mentioned[group.position] = true;
            } else if self.built_in.checker.may_be_custom_group(name) {
                for group in all {
                    is_mentioned[group.position] |= is_typo_of_group(name, &group.name);
                }
            }
        }
        for group in all {
            if is_mentioned[group.position] {
                groups.push(group);
            }
        }
        groups
    }
}
