//! Chooses CRDs from the built-in catalogue, and tells a host which of its files that takes.
//!
//! A CRD can have thousands of fields. So a file is checked with only the kinds that it mentions.

use std::sync::Arc;

use manifix_assist::{is_same_noun, split_api_version};
use manifix_catalogue::{Catalogue, CustomResourceDefinition, FileError, Group, INDEX_FILE, former_group, group_file};
use manifix_check::spelling::is_within_distance;
use manifix_custom::is_typo_of_group;

use super::mentions::Mentions;
use crate::Workspace;

/// Where a path names a kind that several groups have, such as `Gateway` or `Cluster`, these come first.
const COMMON_GROUPS: [&str; 9] = [
    "cert-manager.io",
    "gateway.networking.k8s.io",
    "monitoring.coreos.com",
    "argoproj.io",
    "external-secrets.io",
    "notification.toolkit.fluxcd.io",
    "kyverno.io",
    "velero.io",
    "postgresql.cnpg.io",
];

/// Where a workspace gets the catalogue from.
#[derive(Clone)]
pub(crate) enum CatalogueSource {
    /// It is compiled in, and is not touched until a file mentions a custom resource.
    #[cfg(feature = "native")]
    Bundled,
    /// The files that the host has handed over.
    Given(Arc<Catalogue>),
}

/// Some CRDs of the catalogue.
#[derive(Default)]
pub(crate) struct Selection {
    /// Each with the month of its release.
    pub(crate) crds: Vec<(Arc<CustomResourceDefinition>, String)>,
}

/// Which kinds of the groups that a file mentions are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kinds {
    Mentioned,
    All,
}

impl Workspace {
    /// The names of the catalogue's files that `text` needs and the workspace lacks.
    ///
    /// The index comes by itself, since it tells which others there are. So ask again until nothing is missing. Without
    /// its file, a custom resource is `not checked`.
    pub fn missing_catalogue_files(&self, text: &str) -> Vec<String> {
        let mentions = Mentions::of(text);
        if !self.mentions_custom_group(&mentions) {
            return Vec::new();
        }
        let catalogue = self.catalogue();
        if catalogue.release().is_none() {
            return vec![INDEX_FILE.to_owned()];
        }
        let mut names = Vec::new();
        for group in self.mentioned_groups(&mentions) {
            if !catalogue.has_file_of(&group.name) {
                names.push(group_file(&group.name));
            }
        }
        names
    }

    /// Takes a file that [`Self::missing_catalogue_files`] has named.
    pub fn add_catalogue_file(&mut self, name: &str, bytes: &[u8]) -> Result<(), FileError> {
        let mut catalogue = self.catalogue().clone();
        catalogue.add_file(name, bytes)?;
        self.set_catalogue(CatalogueSource::Given(Arc::new(catalogue)));
        Ok(())
    }

    /// Takes over the catalogue's files from `other`, which may be for another version of Kubernetes.
    pub fn share_catalogue_of(&mut self, other: &Self) {
        self.set_catalogue(other.catalogue.clone());
    }

    fn catalogue(&self) -> &Catalogue {
        match &self.catalogue {
            #[cfg(feature = "native")]
            CatalogueSource::Bundled => Catalogue::bundled(),
            CatalogueSource::Given(catalogue) => catalogue,
        }
    }

    pub(super) fn select_for_mentions(&self, mentions: &Mentions, wanted: Kinds) -> Selection {
        let mut selection = Selection::default();
        if !self.mentions_custom_group(mentions) {
            return selection;
        }
        for group in self.mentioned_groups(mentions) {
            for kind in &group.kinds {
                let is_meant = |written: &String| is_within_distance(written, &kind.name, 1);
                if wanted == Kinds::All || mentions.kinds.iter().any(is_meant) {
                    self.select(group, &kind.name, &mut selection);
                }
            }
        }
        selection
    }

    /// Adds the kind that a path such as `Issuer.spec.acme` or `cert-manager.io/v1 issuers` starts with.
    pub(super) fn select_for_path(&self, path: &str, selection: &mut Selection) {
        let (api_version, rest) = split_api_version(path.trim());
        let word = rest.split(['.', '[']).next().unwrap_or_default();
        let mut groups: Vec<&Group> = self.catalogue().groups().iter().collect();
        if let Some((named_group, _)) = api_version.split_once('/') {
            groups.retain(|group| group.name == named_group);
        }
        let rank = |group: &Group| COMMON_GROUPS.iter().position(|&name| name == group.name);
        groups.sort_by_key(|group| rank(group).unwrap_or(COMMON_GROUPS.len()));
        for group in groups {
            if let Some(kind) = group.kinds.iter().find(|kind| is_same_noun(word, &kind.name)) {
                return self.select(group, &kind.name, selection);
            }
        }
    }

    fn select(&self, group: &Group, kind: &str, selection: &mut Selection) {
        let catalogue = self.catalogue();
        if !self.clusters().has_given(&group.name, kind)
            && let Some(crd) = catalogue.crd(&group.name, kind)
        {
            let release = catalogue.release_of(&group.name, kind).unwrap_or_default();
            selection.crds.push((crd, release.to_owned()));
        }
    }

    fn mentions_custom_group(&self, mentions: &Mentions) -> bool {
        let mut api_versions = mentions.api_versions.iter();
        api_versions.any(|(group, _)| self.built_in.checker.may_be_custom_group(group))
    }

    /// The groups of the catalogue that are mentioned: rightly, by a former name, or with a typo.
    fn mentioned_groups(&self, mentions: &Mentions) -> Vec<&Group> {
        let catalogue = self.catalogue();
        let mut groups = Vec::new();
        for (written, _) in &mentions.api_versions {
            let name = former_group(written).map_or(written.as_str(), |former| former.successor);
            if let Some(group) = catalogue.group(name) {
                groups.push(group);
            } else if self.built_in.checker.may_be_custom_group(name) {
                let all = catalogue.groups().iter();
                groups.extend(all.filter(|group| is_typo_of_group(name, &group.name)));
            }
        }
        groups.sort_by_key(|&group| &group.name);
        groups.dedup_by_key(|&mut group| &group.name);
        groups
    }
}
