//! The kinds that a scaffolded controller can own: those for which `children.go.j2` can make a valid object.

use manifix_diagnostic::wording::backticked;
use serde::Serialize;

use super::error::ScaffoldError;
use super::gofmt::{ImportSpec, import_lines};
use crate::api_names::{go_package, regular_plural};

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

/// The kinds that run Pods, in the order in which a Service prefers them.
const WORKLOADS: [&str; 6] = ["Deployment", "StatefulSet", "DaemonSet", "Pod", "Job", "CronJob"];

/// The kinds that `Project::owns` may name.
pub fn ownable_kinds() -> impl Iterator<Item = &'static str> {
    OWNABLE.iter().map(|(kind, ..)| *kind)
}

/// A kind that the controller owns, with the names that the templates need.
#[derive(Clone, Serialize)]
pub(super) struct Child {
    pub(super) kind: &'static str,
    pub(super) group: &'static str,
    pub(super) plural: String,
    /// The alias of its Go package, such as `appsv1`.
    package: String,
    /// The Go variable that holds it, such as `statefulSet`.
    variable: String,
    /// Its folder under `k8s.io/api`, such as `apps/v1`.
    pub(super) folder: String,
    import_path: String,
}

impl Child {
    fn ownable() -> impl Iterator<Item = Self> {
        OWNABLE
            .iter()
            .map(|&(kind, group, version)| Self::new(kind, group, version))
    }

    fn new(kind: &'static str, group: &'static str, version: &str) -> Self {
        let go_package = go_package(group);
        let folder = format!("{go_package}/{version}");
        Self {
            kind,
            group,
            plural: regular_plural(kind),
            package: format!("{go_package}{version}"),
            variable: kind[..1].to_lowercase() + &kind[1..],
            import_path: format!("k8s.io/api/{folder}"),
            folder,
        }
    }

    /// Takes `Deployment`, `deployments` and `apps/v1/Deployment` alike.
    fn matches_name(&self, name: &str) -> bool {
        let (qualifier, name) = name.rsplit_once('/').unwrap_or(("", name));
        let fits = |segment: &str| segment == self.group || self.import_path.split('/').any(|own| own == segment);
        let is_same_name = name.eq_ignore_ascii_case(self.kind) || name == self.plural;
        is_same_name && (qualifier.is_empty() || qualifier.split('/').all(fits))
    }
}

/// The kinds that one controller owns, in the order of creation.
pub(super) struct Children(Vec<Child>);

impl Children {
    pub(super) fn from_names(names: &[String]) -> Result<Self, ScaffoldError> {
        let refuse = |name: &str, problem: &str| Err(ScaffoldError::bad_name("owned kind", name, problem));
        let mut kinds: Vec<Child> = Child::ownable().collect();
        for name in names {
            if !kinds.iter().any(|child| child.matches_name(name)) {
                let choices: Vec<String> = ownable_kinds().map(backticked).collect();
                return refuse(name, &format!("must be one of {}", choices.join(", ")));
            }
        }
        kinds.retain(|child| names.iter().any(|name| child.matches_name(name)));
        let children = Self(kinds);

        // The server lets the operator bind only a role that exists.
        if children.has("RoleBinding") && !children.has("Role") {
            return refuse("RoleBinding", "needs a `Role` to bind. Own that too");
        }
        let can_scale = matches!(children.workload().kind, "Deployment" | "StatefulSet");
        if children.has("HorizontalPodAutoscaler") && !can_scale {
            let problem = "needs a `Deployment` or a `StatefulSet` to scale. Own one of those too";
            return refuse("HorizontalPodAutoscaler", problem);
        }
        Ok(children)
    }

    pub(super) fn all(&self) -> &[Child] {
        &self.0
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn has(&self, kind: &str) -> bool {
        self.0.iter().any(|child| child.kind == kind)
    }

    pub(super) fn run_pods(&self) -> bool {
        WORKLOADS.iter().any(|kind| self.has(kind))
    }

    /// The kind whose Pods a Service selects. If no child runs Pods, it is a Deployment, for the user to add.
    pub(super) fn workload(&self) -> Child {
        let kind = WORKLOADS
            .into_iter()
            .find(|kind| self.has(kind))
            .unwrap_or("Deployment");
        Child::ownable()
            .find(|child| child.kind == kind)
            .expect("every workload is ownable")
    }

    /// The import lines of the controller, which only names the children's types.
    pub(super) fn controller_imports(&self) -> Vec<String> {
        import_lines(self.type_imports())
    }

    /// The import lines of `children.go`, whose `shape…` functions fill the children in.
    pub(super) fn shaping_imports(&self) -> Vec<String> {
        let mut imports = self.type_imports();
        imports.push(ImportSpec::with_alias("k8s.io/apimachinery/pkg/apis/meta/v1", "metav1"));
        if self.run_pods() || self.has("Ingress") {
            imports.push(ImportSpec::with_alias("k8s.io/api/core/v1", "corev1"));
        }
        if self.has("PersistentVolumeClaim") {
            imports.push(ImportSpec::new("k8s.io/apimachinery/pkg/api/resource"));
        }
        if self.has("PodDisruptionBudget") {
            imports.push(ImportSpec::new("k8s.io/apimachinery/pkg/util/intstr"));
        }
        import_lines(imports)
    }

    fn type_imports(&self) -> Vec<ImportSpec<'_>> {
        self.0
            .iter()
            .map(|child| ImportSpec::with_alias(&child.import_path, &child.package))
            .collect()
    }
}
