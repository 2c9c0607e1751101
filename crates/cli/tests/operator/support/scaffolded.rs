//! The projects that the command scaffolds for the tests. Each is checked and built once, by the first test to use it.

use std::sync::LazyLock;

use super::files::{fixture, fresh_folder};
use super::process::Run;
use super::project::Project;

const EVERY_OWNABLE_KIND: &str = "ServiceAccount,Role,RoleBinding,ConfigMap,Secret,PersistentVolumeClaim,Deployment,\
    StatefulSet,DaemonSet,Pod,Job,CronJob,Service,Ingress,NetworkPolicy,PodDisruptionBudget,HorizontalPodAutoscaler";

/// Has no types of the user's and owns nothing. Its group starts with a digit, and its kind is a boolean in YAML.
pub(crate) static BARE: LazyLock<Project> =
    LazyLock::new(|| build("bare", "--group 3d.example.com --version v1alpha1 --kind No", None));

/// Is made from a lone spec, whose fields shape a Deployment and a Service.
pub(crate) static NETWORK: LazyLock<Project> = LazyLock::new(|| {
    let flags = "--group app.example.com --version v1 --kind NetWork --owns Deployment --owns Service";
    build("network", flags, Some("scaffold/network.go"))
});

/// Has fields of many shapes, and owns every kind that can be owned.
pub(crate) static ZOO: LazyLock<Project> = LazyLock::new(|| {
    let flags = format!("--group apps.example.com --version v1 --kind Zoo --owns {EVERY_OWNABLE_KIND}");
    build("zoo", &flags, Some("scaffold/zoo.go"))
});

/// Has two versions with different fields.
pub(crate) static CACHE: LazyLock<Project> = LazyLock::new(|| {
    let flags = "--group store.example.com --version v1 --version v2 --kind Cache --owns ConfigMap";
    build("cache", flags, Some("scaffold/cache.go"))
});

fn build(name: &str, flags: &str, types_fixture: Option<&str>) -> Project {
    let project = Project {
        folder: fresh_folder(name),
    };
    let mut scaffold = project.command(&format!("manifix scaffold {flags}"));
    if let Some(path) = types_fixture {
        scaffold.arg("--types").arg(fixture(path));
    }
    scaffold.arg(".").run();

    project.command("manifix check --crd config/crd/bases .").run();
    project.assert_formatted_and_vetted();
    project.assert_controller_gen_reproduces_manifests();
    project.command("go build -o bin/manager ./cmd").run();
    project
}
