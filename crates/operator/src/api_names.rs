//! How the names of Kubernetes' built-in kinds and groups relate to its resources and Go packages.

/// The resource of a built-in kind, such as `ingresses` for `Ingress`.
///
/// No built-in kind has an irregular plural, and this is far quicker than controller-gen's tables.
pub(crate) fn regular_plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    if kind.ends_with("ss") || kind.ends_with("us") {
        kind + "es"
    } else if kind.ends_with('s') {
        kind
    } else if let Some(stem) = kind.strip_suffix('y') {
        format!("{stem}ies")
    } else {
        kind + "s"
    }
}

/// The folder of a built-in group under `k8s.io/api`, such as `networking` for `networking.k8s.io`.
pub(crate) fn go_package(group: &str) -> &str {
    match group.split('.').next() {
        None | Some("") => "core",
        Some(first_label) => first_label,
    }
}

/// `pods` for both `pods` and `pods/log`.
pub(crate) fn without_subresource(resource: &str) -> &str {
    resource.split_once('/').map_or(resource, |(name, _)| name)
}
