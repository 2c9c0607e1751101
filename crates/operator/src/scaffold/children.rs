//! The kinds that a scaffolded controller can own: those for which `children.go.j2` can make a valid object.

use manifix_diagnostic::wording::backticked;
use serde::Serialize;

use super::ScaffoldError;
use super::layout::import_lines;
use super::names::refuse;
use crate::analysis::{go_package, regular_plural};

/// Kind, group and version, in the order of creation: what a Pod needs comes before what makes Pods.
const OWNABLE: &[(&str, &str, &str)] = &[
    ("ServiceAccount", "", "v1"),
    ("Role", "rbac.authorization.k8s.io", "v1"),
    ("RoleBinding", "rbac.authorization.k8s.io", "v1"),
    ("ConfigMap", "", "v1"),
    ("Secret", "", "v1"),
    ("PersistentVolumeClaim", "", "v1"),
    ("Deployment", "apps", "v1"),
    ("StatefulSet", "apps", "v1"),
    ("DaemonSet", "apps", "v1"),
    ("Pod", "", "v1"),
    ("Job", "batch", "v1"),
    ("CronJob", "batch", "v1"),
    ("Service", "", "v1"),
    ("Ingress", "networking.k8s.io", "v1"),
    ("NetworkPolicy", "networking.k8s.io", "v1"),
    ("PodDisruptionBudget", "policy", "v1"),
    ("HorizontalPodAutoscaler", "autoscaling", "v2"),
];

const WORKLOADS: [&str; 6] = ["Deployment", "StatefulSet", "DaemonSet", "Pod", "Job", "CronJob"];

/// The kinds that `Project::owns` may name.
pub fn ownable_kinds() -> impl Iterator<Item = &'static str> {
    OWNABLE.iter().map(|(kind, ..)| *kind)
}

#[derive(Clone, Serialize)]
pub(super) struct Child {
    pub(super) kind: &'static str,
    pub(super) group: &'static str,
    pub(super) plural: String,
    /// Such as `appsv1`.
    package: String,
    variable: String,
    /// Such as `apps/v1`.
    pub(super) folder: String,
    path: String,
}

impl Child {
    fn new(&(kind, group, version): &(&'static str, &'static str, &str)) -> Self {
        let folder = go_package(group);
        Self {
            kind,
            group,
            plural: regular_plural(kind),
            package: format!("{folder}{version}"),
            variable: kind[..1].to_lowercase() + &kind[1..],
            folder: format!("{folder}/{version}"),
            path: format!("k8s.io/api/{folder}/{version}"),
        }
    }

    /// Takes `Deployment`, `deployments` and `apps/v1/Deployment` alike.
    fn is_called(&self, name: &str) -> bool {
        let (qualifier, name) = name.rsplit_once('/').unwrap_or(("", name));
        let is_in_group = qualifier
            .split('/')
            .all(|it| it == self.group || self.path.split('/').any(|part| part == it));
        (name.eq_ignore_ascii_case(self.kind) || name == self.plural) && (qualifier.is_empty() || is_in_group)
    }
}

pub(super) struct Children(pub(super) Vec<Child>);

impl Children {
    pub(super) fn named(names: &[String]) -> Result<Self, ScaffoldError> {
        let mut all: Vec<_> = OWNABLE.iter().map(Child::new).collect();
        if let Some(name) = names.iter().find(|name| !all.iter().any(|child| child.is_called(name))) {
            let choices = Vec::from_iter(ownable_kinds().map(backticked)).join(", ");
            return refuse("owned kind", name, &format!("must be one of {choices}"));
        }
        all.retain(|child| names.iter().any(|name| child.is_called(name)));
        let children = Self(all);
        // The server lets the operator bind only a role that exists.
        if children.has("RoleBinding") && !children.has("Role") {
            return refuse("owned kind", "RoleBinding", "needs a `Role` to bind. Own that too");
        }
        let can_scale = children
            .workload()
            .is_some_and(|it| matches!(it.kind, "Deployment" | "StatefulSet"));
        if children.has("HorizontalPodAutoscaler") && !can_scale {
            let fault = "needs a `Deployment` or a `StatefulSet` to scale. Own one of those too";
            return refuse("owned kind", "HorizontalPodAutoscaler", fault);
        }
        Ok(children)
    }

    fn has(&self, kind: &str) -> bool {
        self.0.iter().any(|child| child.kind == kind)
    }

    pub(super) fn run_pods(&self) -> bool {
        WORKLOADS.iter().any(|kind| self.has(kind))
    }

    /// The child whose Pods a Service selects: a Deployment, unless another kind runs them.
    pub(super) fn workload(&self) -> Option<Child> {
        let kind = WORKLOADS
            .into_iter()
            .find(|kind| self.has(kind))
            .unwrap_or(WORKLOADS[0]);
        OWNABLE.iter().find(|(it, ..)| *it == kind).map(Child::new)
    }

    /// The import lines for their types.
    pub(super) fn imports(&self) -> Vec<String> {
        import_lines(self.packages())
    }

    /// Those, and the import lines for what fills them in.
    pub(super) fn shape_imports(&self) -> Vec<String> {
        let needs_core = self.run_pods() || self.has("Ingress");
        let further = [
            ("k8s.io/apimachinery/pkg/apis/meta/v1", "metav1", true),
            ("k8s.io/api/core/v1", "corev1", needs_core),
            (
                "k8s.io/apimachinery/pkg/api/resource",
                "",
                self.has("PersistentVolumeClaim"),
            ),
            (
                "k8s.io/apimachinery/pkg/util/intstr",
                "",
                self.has("PodDisruptionBudget"),
            ),
        ];
        import_lines(
            self.packages().chain(
                further
                    .into_iter()
                    .filter(|it| it.2)
                    .map(|(path, alias, _)| (path, alias)),
            ),
        )
    }

    fn packages(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|child| (child.path.as_str(), child.package.as_str()))
    }
}
