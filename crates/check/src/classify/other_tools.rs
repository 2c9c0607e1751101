//! Tells another program's YAML from a damaged manifest. Many programs have borrowed `apiVersion` and `kind`.

use manifix_schema::Schema;

use super::header::Header;
use crate::list;
use crate::spelling::{is_within_distance, typo_distance};

/// API groups, with their subdomains, whose files look like custom resources but never reach a server.
const TOOL_GROUPS: &[&str] = &[
    "audit.k8s.io",
    "backstage.io",
    "chainsaw.kyverno.io",
    "cli.kyverno.io",
    "config.k8s.io",
    "ctlptl.dev",
    "eksctl.io",
    "k0sctl.k0sproject.io",
    "k3d.io",
    "kind.x-k8s.io",
    "kpt.dev",
    "kubeadm.k8s.io",
    "kuttl.dev",
    "score.dev",
    "tanka.dev",
    "viaduct.ai",
];

/// Kinds that OpenShift and Kubernetes' own configuration files have under `v1`.
const TOOL_KINDS: &[&str] = &[
    "BuildConfig",
    "Config",
    "DeploymentConfig",
    "Group",
    "ImageStream",
    "ImageStreamTag",
    "Policy",
    "Project",
    "ProjectRequest",
    "Route",
    "SecurityContextConstraints",
    "Template",
    "User",
];

/// Whether `document` is for some program other than kubectl.
pub(super) fn is_for_other_tool(schema: &Schema, document: &str, header: &Header) -> bool {
    if is_script(document) {
        return true;
    }
    let has_object_shape = header.has_object_shape();
    let is_manifest = match (header.api_version, header.kind) {
        (Some(api_version), Some(kind)) => could_reach_server(schema, api_version, kind, header),
        (Some(_), None) => has_object_shape,
        (None, Some(kind)) => {
            let could_be_kind = kind.starts_with(char::is_uppercase) || resembles_known_kind(schema, kind);
            has_object_shape && could_be_kind && !header.has_version
        }
        (None, None) => header.has_metadata && header.has_body,
    };
    !is_manifest
}

/// A manifest may be made executable with a first line that runs kubectl. Any other such line starts a script.
fn is_script(document: &str) -> bool {
    let first_line = document.lines().next().unwrap_or_default();
    first_line.starts_with("#!/") && !first_line.contains("kubectl")
}

/// Whether these could be the `apiVersion` and the `kind` of a built-in or a custom resource, perhaps misspelt.
fn could_reach_server(schema: &Schema, api_version: &str, kind: &str, header: &Header) -> bool {
    if schema.kind(api_version, kind).is_some() {
        return true;
    }
    let group = api_version.split_once('/').map_or("", |(group, _)| group);
    if is_tool_group(group) || (api_version == "v1" && TOOL_KINDS.contains(&kind)) {
        return false;
    }
    let has_object_shape = header.has_object_shape();
    // istioctl reads its settings from this kind, and needs no name for them.
    if kind == "IstioOperator" && !header.has_metadata {
        return false;
    }
    if group.is_empty() {
        // Kubernetes has only `v1` without a group, but many programs number their files in this way.
        return resembles_known_kind(schema, kind) || (api_version == "v1" && has_object_shape);
    }
    if resembles_built_in_group(schema, group) {
        return has_object_shape || resembles_known_kind(schema, kind);
    }
    // The group of a custom resource has a dot. And it has `metadata`, which a configuration file seldom has.
    group.contains('.') && has_object_shape
}

pub(super) fn is_tool_group(group: &str) -> bool {
    TOOL_GROUPS.iter().any(|tool| is_in_domain(group, tool))
}

/// Whether `group` is `domain`, or a subdomain of it.
fn is_in_domain(group: &str, domain: &str) -> bool {
    let prefix = group.strip_suffix(domain);
    prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'))
}

/// Whether `group` is a typo of a known one (`app`), its first part (`rbac`), or a guess at the core group (`core`).
fn resembles_built_in_group(schema: &Schema, group: &str) -> bool {
    let resembles = |known: &str| typo_distance(group, known).is_some() || known.split('.').next() == Some(group);
    matches!(group, "core" | "api" | "k8s") || schema.kinds.iter().any(|known| resembles(known.group()))
}

fn resembles_known_kind(schema: &Schema, kind: &str) -> bool {
    // A kind that could not be read may be anything.
    if kind.is_empty() || list::is_list_kind(kind) {
        return true;
    }
    schema
        .kinds
        .iter()
        .any(|known| is_within_distance(kind, &known.name, 2))
}
