//! The types of Kubernetes' own packages, and a few of Go's, from the table that `./dev crd-facts` generates.
//!
//! The table is sorted. A line of it is a type's id, how it marshals itself, and its schema, which `imported_schema`
//! decodes. Only the lines in use are ever parsed.

use std::sync::LazyLock;

static LINES: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("../facts/types.txt").lines().collect());

pub(crate) const TYPE_META: &str = "meta/v1.TypeMeta";
pub(crate) const OBJECT_META: &str = "meta/v1.ObjectMeta";

pub(crate) const KUBERNETES_API_PREFIX: &str = "k8s.io/api/";

/// What ids leave off import paths.
const OMITTED_PREFIXES: [&str; 4] = [
    KUBERNETES_API_PREFIX,
    "k8s.io/apimachinery/pkg/apis/",
    "k8s.io/apimachinery/pkg/",
    "k8s.io/apiextensions-apiserver/pkg/apis/",
];

/// The usual names of the packages that are not called by their group and version.
const ALIASES: &[(&[&str], &str)] = &[
    (&["metav1", "meta_v1", "meta"], "k8s.io/apimachinery/pkg/apis/meta/v1"),
    (&["core", "core_v1", "apiv1"], "k8s.io/api/core/v1"),
    (&["apps", "appv1"], "k8s.io/api/apps/v1"),
    (&["netv1"], "k8s.io/api/networking/v1"),
    (&["resource"], "k8s.io/apimachinery/pkg/api/resource"),
    (&["intstr"], "k8s.io/apimachinery/pkg/util/intstr"),
    (&["runtime"], "k8s.io/apimachinery/pkg/runtime"),
    (&["schema"], "k8s.io/apimachinery/pkg/runtime/schema"),
    (&["types"], "k8s.io/apimachinery/pkg/types"),
    (&["unstructured"], "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"),
    (
        &["apiextensionsv1", "apiextv1", "extv1"],
        "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
    ),
    (&["json"], "encoding/json"),
    (&["net"], "net"),
    (&["time"], "time"),
];

/// What a bare `v1` may stand for. The first of these that has the type is taken.
const V1_ALIASES: [&str; 5] = ["corev1", "metav1", "appsv1", "batchv1", "networkingv1"];

/// The import path that an alias such as `corev1` or `intstr` stands for by convention.
pub fn conventional_import(alias: &str) -> Option<String> {
    if let Some((_, path)) = ALIASES.iter().find(|(aliases, _)| aliases.contains(&alias)) {
        return Some((*path).into());
    }
    let (group, version) = alias.split_at(alias.rfind('v')?);
    let path = format!("{KUBERNETES_API_PREFIX}{group}/{version}");
    let is_in_table = types_of(&path).next().is_some();
    is_in_table.then_some(path)
}

/// Every import path that `alias` may stand for by convention, the likeliest first.
pub(crate) fn conventional_imports(alias: &str) -> Vec<String> {
    let aliases = if alias == "v1" { &V1_ALIASES[..] } else { &[alias] };
    aliases.iter().copied().filter_map(conventional_import).collect()
}

/// The conventional alias of the package that `alias.name` is taken from when nothing is imported as `alias`.
pub fn usual_alias<'a>(alias: &'a str, name: &str) -> &'a str {
    if alias != "v1" {
        return alias;
    }
    let declares_name =
        |alias: &&str| conventional_import(alias).is_some_and(|path| ImportedType::find(&path, name).is_some());
    V1_ALIASES.into_iter().find(declares_name).unwrap_or(alias)
}

/// The types of the package at an import path: none, if it is not in the table.
pub(crate) fn types_of(path: &str) -> impl Iterator<Item = ImportedType> {
    lines_starting_with(format!("{}.", package_id(path)))
}

fn package_id(path: &str) -> &str {
    OMITTED_PREFIXES
        .iter()
        .find_map(|prefix| path.strip_prefix(prefix))
        .unwrap_or(path)
}

pub(crate) fn lines_starting_with(prefix: String) -> impl Iterator<Item = ImportedType> {
    let first = LINES.partition_point(|line| *line < prefix.as_str());
    let lines = (first..LINES.len()).take_while(move |&line| LINES[line].starts_with(&prefix));
    lines.map(|line| ImportedType { line })
}

/// The method by which a type marshals itself. If it has both, the first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Marshaler {
    Json,
    Text,
}

/// A type in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImportedType {
    line: usize,
}

impl ImportedType {
    pub(crate) fn find(path: &str, name: &str) -> Option<Self> {
        Self::with_id(&format!("{}.{name}", package_id(path)))
    }

    pub(crate) fn with_id(id: &str) -> Option<Self> {
        lines_starting_with(format!("{id} ")).next()
    }

    /// Such as `core/v1.Container`.
    pub(crate) fn id(self) -> &'static str {
        self.column(0)
    }

    pub(crate) fn name(self) -> &'static str {
        let (_package, name) = self.id().split_once('.').unwrap_or_default();
        name
    }

    pub(crate) fn marshaler(self) -> Option<Marshaler> {
        match self.column(1) {
            "json" => Some(Marshaler::Json),
            "text" => Some(Marshaler::Text),
            _ => None,
        }
    }

    pub(crate) fn encoded_schema(self) -> &'static str {
        self.column(2)
    }

    /// Whether controller-gen can make a schema of it.
    pub(crate) fn has_schema(self) -> bool {
        self.encoded_schema() != "null"
    }

    fn column(self, index: usize) -> &'static str {
        LINES[self.line].splitn(3, ' ').nth(index).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted() {
        assert!(LINES.is_sorted());
    }

    #[test]
    fn aliases_name_packages_of_the_table() {
        assert!(ALIASES.iter().all(|(_, path)| types_of(path).next().is_some()));
        assert_eq!(
            conventional_import("eventsv1beta1").as_deref(),
            Some("k8s.io/api/events/v1beta1")
        );
        assert_eq!(conventional_import("monitoringv1"), None);
    }
}
