//! Tells another program's YAML from a damaged manifest. Many programs have borrowed `apiVersion` and `kind`.

use manifix_schema::Schema;

use super::header::Header;
use crate::spelling::typo_distance;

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
pub(super) fn owns(schema: &Schema, document: &str, header: &Header) -> bool {
    let is_script = document
        .lines()
        .next()
        .is_some_and(|line| line.starts_with("#!/") && !line.contains("kubectl"));
    let has_objects_shape = header.has_metadata || header.has_body;
    match (header.api_version, header.kind) {
        _ if is_script => true,
        (Some(api_version), Some(kind)) => is_foreign_kind(schema, api_version, kind, has_objects_shape),
        (None, None) => !(header.has_metadata && header.has_body),
        (None, Some(kind)) => {
            let could_be_kind = kind.starts_with(char::is_uppercase) || resembles_known_kind(schema, kind);
            !has_objects_shape || header.has_version || !could_be_kind
        }
        (Some(_), None) => !has_objects_shape,
    }
}

fn is_foreign_kind(schema: &Schema, api_version: &str, kind: &str, has_objects_shape: bool) -> bool {
    if schema.kind(api_version, kind).is_some() {
        return false;
    }
    let group = api_version.split_once('/').map_or("", |(group, _)| group);
    let is_in = |tool: &&str| {
        group
            .strip_suffix(tool)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if TOOL_GROUPS.iter().any(is_in) || (api_version == "v1" && TOOL_KINDS.contains(&kind)) {
        return true;
    }
    if group.is_empty() {
        // Kubernetes has only `v1` without a group, but many programs number their files in this way.
        return !(resembles_known_kind(schema, kind) || (api_version == "v1" && has_objects_shape));
    }
    if resembles_built_in_group(schema, group) {
        return !(has_objects_shape || resembles_known_kind(schema, kind));
    }
    // The group of a custom resource has a dot. And it has `metadata`, which a configuration file seldom has.
    !group.contains('.') || !has_objects_shape
}

/// As `app`, `rbac` and `core` do.
fn resembles_built_in_group(schema: &Schema, group: &str) -> bool {
    let is_near = |known: &str| typo_distance(group, known).is_some() || known.split('.').next() == Some(group);
    matches!(group, "core" | "api" | "k8s") || schema.kinds.iter().any(|known| is_near(known.group()))
}

fn resembles_known_kind(schema: &Schema, kind: &str) -> bool {
    let is_near = |name: &str| typo_distance(kind, name).is_some_and(|distance| distance <= 2);
    // What cannot be read may be anything.
    kind.is_empty() || kind.ends_with("List") || schema.kinds.iter().any(|known| is_near(&known.name))
}
