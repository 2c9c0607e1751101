//! What can be told of a project without Go. `./dev operator` builds and runs some.

use manifix_operator::{Project, ScaffoldError, SourceFile, lint, ownable_kinds, scaffold};

use crate::harness::SCHEMA;

const NETWORK: &str = include_str!("../fixtures/scaffold/network.go");
const CACHE: &str = include_str!("../fixtures/scaffold/cache.go");
const ZOO: &str = include_str!("../fixtures/scaffold/zoo.go");

fn project(kind: &str, versions: &[&str], types: &[&str], owns: &[&str]) -> Project {
    let strings = |list: &[&str]| list.iter().copied().map(String::from).collect();
    let mut project = Project::default();
    project.group = "app.example.com".into();
    project.kind = kind.into();
    project.versions = strings(versions);
    project.types = strings(types);
    project.owns = strings(owns);
    project
}

#[track_caller]
fn file(project: &Project, path: &str) -> String {
    scaffold(project, None)
        .unwrap()
        .files
        .into_iter()
        .find(|file| file.path == path)
        .unwrap()
        .text
}

#[track_caller]
fn refusal(project: &Project) -> String {
    scaffold(project, None).unwrap_err().to_string()
}

#[test]
fn projects_have_no_findings() {
    let each_kind = ownable_kinds().map(|kind| project("App", &["v1"], &[], &[kind, "Role"]));
    let others = [
        project("App", &["v1"], &[], &[]),
        project("NetWork", &["v1"], &[NETWORK], &["Deployment", "Service"]),
        project("Cache", &["v2", "v1"], &[CACHE], &[]),
        project(
            "Zoo",
            &["v1", "v1beta1", "v2"],
            &[ZOO],
            &Vec::from_iter(ownable_kinds()),
        ),
    ];
    for project in each_kind.chain(others) {
        let mut files: Vec<SourceFile> = scaffold(&project, None).unwrap().files;
        files.retain(|file| file.path.ends_with(".go"));
        assert_eq!(lint(&files, &SCHEMA), [], "{project:?}");
        assert_eq!(
            manifix_crdgen::check(&files, &Default::default()).diagnostics,
            [],
            "{project:?}"
        );
    }
}

#[test]
fn a_fragment_is_completed_and_formatted() {
    let types = file(&project("NetWork", &["v1"], &[NETWORK], &[]), "api/v1/network_types.go");
    let start = "package v1

import (
\tappsv1 \"k8s.io/api/apps/v1\"
\tcorev1 \"k8s.io/api/core/v1\"
\tmetav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"
)

type NetWorkSpec struct {
\tImage     string                      `json:\"image\"`
\tSize      *int32                      `json:\"size\"`
";
    assert!(types.starts_with(start), "{types}");
    assert!(types.contains("\ntype NetWork struct {\n") && types.contains("\ntype NetWorkList struct {\n"));
}

#[test]
fn the_usual_fields_shape_the_children() {
    let network = project("NetWork", &["v1"], &[NETWORK], &["deployments", "v1/Service"]);
    let children = file(&network, "internal/controller/children.go");
    for line in [
        "deployment.Spec.Replicas = owner.Spec.Size",
        "container.Env = owner.Spec.Envs",
        ":= owner.Spec.Ports",
    ] {
        assert!(children.contains(line), "{line}");
    }
    let other_type = project(
        "App",
        &["v1"],
        &["type AppSpec struct {\nSize string `json:\"size\"`\n}"],
        &["Deployment"],
    );
    assert!(!file(&other_type, "internal/controller/children.go").contains("Spec.Size"));
}

#[test]
fn only_the_first_version_is_stored() {
    let marked = ZOO.replace("// Zoo is in", "// +kubebuilder:storageversion\n// Zoo is in");
    let crd = file(
        &project("Zoo", &["v2", "v1"], &[&marked], &[]),
        "config/crd/bases/app.example.com_menageries.yaml",
    );
    let crd: serde_json::Value = serde_yaml::from_str(&crd).unwrap();
    assert_eq!(
        [0, 1].map(|nth| crd["spec"]["versions"][nth]["storage"] == true),
        [false, true]
    );
}

#[test]
fn how_the_types_were_saved_makes_no_difference() {
    let files = |types: &str| scaffold(&project("Zoo", &["v1"], &[types], &[]), None).unwrap();
    assert_eq!(files(&format!("\u{feff}{}", ZOO.replace('\n', "\r\n"))), files(ZOO));
}

#[test]
fn the_types_cannot_override_the_project_or_reach_the_templates() {
    let types =
        "//go:generate sh\n// +groupName=other.example.com\n\n// {{ kind }} {% x %}\n// a: b\ntype AppSpec struct{}";
    let app = project("App", &["v1"], &[types], &[]);
    let written = file(&app, "api/v1/app_types.go");
    assert!(written.contains("// {{ kind }} {% x %}") && !written.contains("go:generate"));
    let crd = file(&app, "config/crd/bases/app.example.com_apps.yaml");
    let crd: serde_json::Value = serde_yaml::from_str(&crd).unwrap();
    let spec = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"];
    assert_eq!(spec["description"], "{{ kind }} {% x %}\na: b");

    let plural = ZOO.replace("path=menageries", "path=\"../x\\nfunc\"");
    assert!(scaffold(&project("Zoo", &["v1"], &[&plural], &[]), None).is_err());
}

#[test]
fn prose_that_starts_like_a_directive_stays() {
    let types = "// AppSpec holds one\n// line of text.\ntype AppSpec struct{}";
    assert!(
        file(&project("App", &["v1"], &[types], &[]), "api/v1/app_types.go").contains(types.trim_end_matches("{}"))
    );
}

#[test]
fn bad_names_are_refused() {
    for group in [
        "",
        "apps",
        "App.example.com",
        "a..b",
        "-a.b",
        "a.b\n",
        "a.b\"",
        "x.k8s.io",
        &"a.".repeat(100),
    ] {
        let mut app = project("App", &["v1"], &[], &[]);
        app.group = group.into();
        assert!(refusal(&app).starts_with("The group"), "{group}");
    }
    for kind in ["", "app", "Web-App", "App{}", "Äpp", "GroupVersion", &"A".repeat(60)] {
        assert!(
            refusal(&project(kind, &["v1"], &[], &[])).starts_with("The kind"),
            "{kind}"
        );
    }
    for version in ["", "1", "V1", "v", "v+1", "v1beta", "../v1", "v2"] {
        assert!(
            refusal(&project("App", &["v2", version], &[], &[])).starts_with("The version"),
            "{version}"
        );
    }
    for owned in ["Widget", "batch/Deployment", "RoleBinding"] {
        assert!(
            refusal(&project("App", &["v1"], &[], &[owned])).starts_with("The owned kind"),
            "{owned}"
        );
    }
    assert!(refusal(&project("App", &[], &[], &[])).contains("from 1 to"));
}

#[test]
fn bad_types_are_refused_with_their_place() {
    for (types, place) in [
        ("type AppSpec struct {\nRatio float64 `json:\"ratio\"`\n}", "float64"),
        ("type AppSpec struct{}\n}", "}"),
        ("type AppSpec struct{} /*", "/*"),
    ] {
        let error = scaffold(&project("App", &["v1", "v2"], &["", types], &[]), None).unwrap_err();
        let ScaffoldError::Types { index: 1, diagnostic } = error else {
            panic!("{error}")
        };
        assert_eq!(diagnostic.span.of(types), place);
    }
    assert!(refusal(&project("App", &["v1"], &[NETWORK], &[])).contains("neither `App` nor `AppSpec`"));
    assert!(refusal(&project("App", &["v1"], &[ZOO], &[])).contains("the kind `Zoo`"));
}

#[test]
fn a_project_is_read_from_pasted_files() {
    let controller = "type NetWorkReconciler struct{ client.Client }\nfunc (r *NetWorkReconciler) Reconcile() {}\n";
    for files in [
        vec![NETWORK.to_owned(), controller.into()],
        vec![[NETWORK, controller].concat()],
    ] {
        let files = Vec::from_iter(files.into_iter().map(|text| SourceFile::new("", text)));
        let network = Project::from_source(&files, &Default::default()).unwrap();
        assert_eq!(
            (network.kind.as_str(), &network.versions[..]),
            ("NetWork", &["v1".to_owned()][..])
        );
        assert!(!file(&network, "api/v1/network_types.go").contains("Reconcile"));
    }
    let stored = CACHE.replacen("type CacheSpec", "// +kubebuilder:storageversion\ntype CacheSpec", 1);
    let cache = Project::from_source(&[SourceFile::new("", stored)], &Default::default()).unwrap();
    assert!(file(&cache, "api/v2/cache_types.go").contains("Tuning"));
    assert!(Project::from_source(&[SourceFile::new("", controller)], &Default::default()).is_err());
}

#[test]
fn the_sample_holds_only_what_is_required_with_values_that_a_child_can_take() {
    let sample = file(
        &project("NetWork", &["v1"], &[NETWORK], &[]),
        "config/samples/app_v1_network.yaml",
    );
    let sample: serde_json::Value = serde_yaml::from_str(&sample).unwrap();
    assert_eq!(
        (&sample["spec"]["image"], &sample["spec"]["resources"]),
        (&"nginx:1.27".into(), &().into())
    );
}

#[test]
fn an_autoscaler_targets_only_what_can_scale() {
    for workload in ["DaemonSet", "Pod", "Job", "CronJob"] {
        let owning = |other| project("App", &["v1"], &[], &["HorizontalPodAutoscaler", workload, other]);
        assert!(
            refusal(&owning("Service")).contains("needs a `Deployment` or a `StatefulSet`"),
            "{workload}"
        );
        assert!(
            file(&owning("StatefulSet"), "internal/controller/children.go").contains(r#""apps/v1", "StatefulSet""#)
        );
    }
}

#[test]
fn a_lone_spec_gives_the_crd_that_the_generator_makes_of_it() {
    let marked = format!("// +kubebuilder:resource:scope=Cluster\n{NETWORK}");
    let mut options = manifix_crdgen::Options::default();
    options.group = Some("app.example.com".into());
    let generated = manifix_crdgen::generate(&[SourceFile::new("", &marked)], &options, None);
    let written = file(
        &project("NetWork", &["v1"], &[&marked], &[]),
        "config/crd/bases/app.example.com_networks.yaml",
    );
    let written: serde_json::Value = serde_yaml::from_str(&written).unwrap();
    assert_eq!(
        (&written, &written["spec"]["scope"]),
        (&generated.crds[0].definition.to_json(), &"Cluster".into())
    );
}
