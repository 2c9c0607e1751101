//! Finds the kind of the catalogue that a path for `explain` starts with.

use manifix_assist::{is_same_noun, split_api_version};
use manifix_catalogue::Group;

use super::Selection;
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

impl Workspace {
    /// Adds the kind that a path such as `Issuer.spec.acme` or `cert-manager.io/v1 issuers` starts with.
    pub(crate) fn select_for_path(&self, path: &str, selection: &mut Selection) {
        let (api_version, rest) = split_api_version(path.trim());
        let word = rest.split(['.', '[']).next().unwrap_or_default();
        let mut groups: Vec<&Group> = self.catalogue.groups().iter().collect();
        if let Some((named_group, _)) = api_version.split_once('/') {
            groups.retain(|group| group.name == named_group);
        }
        let rank = |group: &Group| COMMON_GROUPS.iter().position(|&name| name == group.name);
        groups.sort_by_key(|group| rank(group).unwrap_or(COMMON_GROUPS.len()));
        for group in groups {
            if let Some(kind) = group.kinds.iter().position(|kind| is_same_noun(word, kind)) {
                return self.select(group, kind, selection);
            }
        }
    }
}
