//! The API groups that projects have left for others.

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct FormerGroup {
    pub name: &'static str,
    /// The group that took over its kinds.
    pub successor: &'static str,
    /// The first release of the project that does not serve it.
    pub dropped_in: &'static str,
    /// Whether that is so recent that clusters still run the releases before it.
    pub is_still_in_use: bool,
}

pub const FORMER_GROUPS: [FormerGroup; 4] = [
    FormerGroup {
        name: "ark.heptio.com",
        successor: "velero.io",
        dropped_in: "Velero 0.11",
        is_still_in_use: false,
    },
    FormerGroup {
        name: "certmanager.k8s.io",
        successor: "cert-manager.io",
        dropped_in: "cert-manager 0.11",
        is_still_in_use: false,
    },
    FormerGroup {
        name: "keda.k8s.io",
        successor: "keda.sh",
        dropped_in: "KEDA 2.0",
        is_still_in_use: false,
    },
    FormerGroup {
        name: "traefik.containo.us",
        successor: "traefik.io",
        dropped_in: "Traefik 3.0",
        is_still_in_use: true,
    },
];

pub fn former_group(name: &str) -> Option<&'static FormerGroup> {
    FORMER_GROUPS.iter().find(|former| former.name == name)
}
