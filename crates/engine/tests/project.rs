//! The project that is made from pasted Go has the very CRDs and role that are shown for that Go.
//!
//! Each project is left in `target/tmp/pasted`, where `./dev operator` builds it and holds it against controller-gen.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use manifix_engine::{DEFAULT_ROLE_NAME, File, FileId, Files, Severity, SourceFile, Version, Workspace};
use serde_json::{Value, json};

static EMPTY: LazyLock<Workspace> = LazyLock::new(|| Workspace::bundled(Version::NEWEST).with_bundled_descriptions());

const KIND: &str = include_str!("../../../web/examples/go/kind.go");
const NETWORK: &str = include_str!("../../operator/tests/fixtures/scaffold/network.go");
const CONTROLLER: &str = include_str!("../../operator/tests/fixtures/scaffold/controller.go");
const APP: &str = "// AppSpec is what is wanted.\ntype AppSpec struct {\n\tImage string `json:\"image\"`\n}\n";

fn workspace_of(sources: &[SourceFile], options: Value) -> (Workspace, Vec<FileId>) {
    let mut workspace = EMPTY.clone();
    workspace.set_crd_options(serde_json::from_value(options).unwrap());
    let files = sources
        .iter()
        .map(|source| workspace.add(File::new(&source.path, &source.text)))
        .collect();
    (workspace, files)
}

fn files_with_errors(workspace: &Workspace) -> Vec<&str> {
    let errors = workspace
        .check_as_operator()
        .into_iter()
        .filter(|found| found.is_error());
    let mut names: Vec<&str> = errors.map(|error| workspace.name(error.span.file)).collect();
    names.dedup();
    names
}

fn tabs(texts: &[&str]) -> Vec<SourceFile> {
    texts
        .iter()
        .enumerate()
        .map(|(index, text)| SourceFile::new(format!("tab{index}.go"), *text))
        .collect()
}

struct Download {
    files: Vec<SourceFile>,
    notes: String,
    crds: String,
    role: String,
}

impl Download {
    #[track_caller]
    fn file(&self, path: &str) -> &str {
        &self.files.iter().find(|file| file.path == path).unwrap().text
    }
}

/// Asserts that the project equals what is shown, and that its Go has no errors.
#[track_caller]
fn download(name: &str, sources: &[SourceFile], options: Value) -> Download {
    let (workspace, _) = workspace_of(sources, options.clone());
    let shown = workspace.generate_crds();
    assert_eq!(files_with_errors(&workspace), [""; 0], "{:?}", shown.diagnostics);
    let mut project = workspace.project().unwrap();
    project.owns = vec!["Deployment".into()];
    let scaffolded = workspace.scaffold(&project).unwrap();

    let under = |start: &str| -> String {
        scaffolded
            .files
            .iter()
            .filter(|file| file.path.starts_with(start))
            .map(|file| file.text.as_str())
            .collect()
    };
    let (crds, role) = (under("config/crd/bases/"), under("config/rbac/role.yaml"));
    assert_eq!(crds, shown.text());
    assert_eq!(role, workspace.generate_project_roles(&project).unwrap().text());
    assert_eq!(shown.first_kind().unwrap().defines[0].1, project.kind);
    let go = Vec::from_iter(
        scaffolded
            .files
            .iter()
            .filter(|file| file.path.ends_with(".go"))
            .cloned(),
    );
    let (made, files) = workspace_of(&go, options);
    for file in files {
        assert_eq!(made.check(file), []);
    }

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pasted").join(name);
    fs::remove_dir_all(&folder).ok();
    for file in &scaffolded.files {
        let path = folder.join(&file.path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &file.text).unwrap();
    }
    Download {
        notes: scaffolded.notes.join("\n"),
        files: scaffolded.files,
        crds,
        role,
    }
}

#[test]
fn a_fragment_gains_nothing_that_is_not_shown() {
    let network = download("fragment", &tabs(&[NETWORK]), json!({}));
    assert!(network.crds.contains("status: {}") && !network.crds.contains("- spec\n"));
    let app = download("lone-spec", &tabs(&[APP]), json!({}));
    assert!(!app.crds.contains("status:") && !app.role.contains("/status") && app.notes.is_empty());
    assert!(app.file("config/samples/example_v1_app.yaml").contains("\nspec:\n"));
}

#[test]
fn markers_about_the_kind_move_from_a_lone_spec_to_the_kind() {
    let markers = "// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,path=programs,shortName=pg

// +kubebuilder:printcolumn:name=Image,type=string,JSONPath=`.spec.image`
// +kubebuilder:validation:XValidation:rule=\"size(self.image) > 0\"
";
    let app = download("markers", &tabs(&[&[markers, APP].concat()]), json!({}));
    for line in [
        "scope: Cluster",
        "jsonPath: .spec.image",
        "plural: programs",
        "x-kubernetes-validations",
    ] {
        assert!(app.crds.contains(line), "{line}");
    }
    assert!(app.role.contains("- programs\n"));
}

#[test]
fn any_struct_under_any_name_makes_a_project() {
    let plain = "// Config says how.\ntype Config struct {\n\tConfig string `json:\"config\"`\n}\n\n\
        func (c Config) Copy() Config { return Config{Config: c.Config} }\n";
    let headless =
        format!("// App runs.\ntype App struct {{ // It has no metadata.\n\tSpec AppSpec `json:\"spec\"`\n}}\n\n{APP}");
    let clash = "type AppSpec struct {\n\tPool Pool `json:\"pool\"`\n\tAll PoolList `json:\"all\"`\n}\n\n\
        type Pool struct{}\n\ntype PoolList []Pool\n";
    let moved = json!({"kind": "Proxy", "group": "net.example.org", "version": "v2beta1"});
    for (name, source, options, kind) in [
        ("renamed", NETWORK, moved.clone(), "Proxy"),
        ("plain", plain, json!({}), "Config"),
        ("headless", &headless, json!({}), "App"),
        ("headless-renamed", &headless, moved, "Proxy"),
        ("name-taken", clash, json!({"kind": "Pool"}), "Pool"),
    ] {
        assert!(
            download(name, &tabs(&[source]), options)
                .crds
                .contains(&format!("    kind: {kind}\n")),
            "{name}"
        );
    }
}

#[test]
fn each_option_reaches_the_crd_and_the_makefile() {
    let spec = |field: &str| format!("// AppSpec is wanted. It says more.\ntype AppSpec struct {{\n\t{field}\n}}\n");
    let template = "Template corev1.PodTemplateSpec `json:\"template\"`";
    let metadata = "Meta metav1.ObjectMeta `json:\"meta\"`";
    for (name, field, options, argument, effect) in [
        (
            "no-descriptions",
            template,
            json!({"maxDescLen": 0}),
            "maxDescLen=0",
            "spec:\n            properties:",
        ),
        (
            "short-descriptions",
            "",
            json!({"maxDescLen": 20}),
            "maxDescLen=20",
            "AppSpec is wanted.\n",
        ),
        (
            "metadata",
            metadata,
            json!({"embeddedObjectMeta": true}),
            "generateEmbeddedObjectMeta=true",
            "finalizers:",
        ),
        (
            "floats",
            "Ratio float64 `json:\"ratio\"`",
            json!({"allowFloats": true}),
            "allowDangerousTypes=true",
            "number",
        ),
        (
            "unexported",
            "seen []string",
            json!({"ignoreUnexportedFields": true}),
            "ignoreUnexportedFields=true",
            "spec:",
        ),
    ] {
        let app = download(name, &tabs(&[&spec(field)]), options);
        assert!(app.file("Makefile").contains(&format!(" crd:{argument} ")), "{name}");
        assert!(app.crds.contains(effect), "{name}");
    }
}

#[test]
fn the_role_has_the_users_markers_and_their_controller_is_set_aside_with_a_note() {
    let in_one_text = [NETWORK, CONTROLLER].join("\n");
    let in_two_packages = vec![
        SourceFile::new("api/v1/types.go", NETWORK),
        SourceFile::new("controllers/network.go", format!("package controllers\n\n{CONTROLLER}")),
    ];
    for (name, sources) in [
        ("controller-below", tabs(&[&in_one_text])),
        ("controller-beside", tabs(&[NETWORK, CONTROLLER])),
        ("controller-apart", in_two_packages),
    ] {
        let network = download(name, &sources, json!({}));
        assert!(
            network.role.contains("- secrets\n") && network.role.contains("namespace: vault"),
            "{name}"
        );
        assert!(
            network.role.contains("- networks/status\n") && network.role.contains("- deployments\n"),
            "{name}"
        );
        assert!(
            network
                .file("config/rbac/role_binding.yaml")
                .contains("kind: RoleBinding"),
            "{name}"
        );
        let (types, set_aside) = (
            network.file("api/v1/network_types.go"),
            network.file("not-built.go.txt"),
        );
        for code in ["NetWorkReconciler", "NewDeploy", "selectorOf"] {
            assert!(
                !types.contains(code) && set_aside.contains(code) && network.notes.contains(code),
                "{name}: {code}"
            );
        }
    }
}

#[test]
fn markers_that_cover_the_controller_give_the_role_of_the_markers_alone() {
    let markers = "// +kubebuilder:rbac:groups=example.com,resources=apps,verbs=get;list;watch;delete\n";
    let sources = tabs(&[APP, markers]);
    let (workspace, _) = workspace_of(&sources, json!({}));
    let project = workspace.project().unwrap();
    assert_eq!(
        workspace.generate_project_roles(&project).unwrap().text(),
        workspace.generate_roles(DEFAULT_ROLE_NAME).text()
    );
}

#[test]
fn code_goes_with_the_types_only_if_it_can_compile_there() {
    let helpers = "package v1

import appv1 \"example.com/mine/api/v1\"

func (c *Cache) Title() string { return fmt.Sprint(prefix(), c.Name) }

func prefix() string {
\tresource := struct{ name string }{\"cache\"}
\treturn strings.ToUpper(resource.name)
}

func ownPackage(cache *appv1.Cache) {}

func unknownPackage() { log.Info() }

func unpasted() { elsewhere() }

func (c *Cache) NeedsUnpasted() { unpasted() }

func NeedsThatMethod(c *Cache) { c.NeedsUnpasted() }
";
    let cut_short = "func (c *Cache) cutShort() {\n\tprefix()\n";
    let cache = download("helpers", &tabs(&[KIND, cut_short, helpers]), json!({}));
    let (types, set_aside) = (cache.file("api/v1/cache_types.go"), cache.file("not-built.go.txt"));
    assert!(
        types.contains("Title()") && types.contains("func prefix") && types.contains("\t\"strings\"\n"),
        "{types}"
    );
    for name in [
        "ownPackage",
        "unknownPackage",
        "unpasted",
        "NeedsUnpasted",
        "NeedsThatMethod",
        "cutShort",
    ] {
        assert!(!types.contains(name) && set_aside.contains(name), "{name}");
    }
}

#[test]
fn the_files_of_a_package_become_one_without_changing_their_meaning() {
    let doc = "// +groupName=shop.example.com\n// +kubebuilder:validation:Optional\npackage v1\n";
    let spec = "package v1\n\nimport v1 \"k8s.io/api/core/v1\"\n\n\
        type AppSpec struct {\n\tEnv []v1.EnvVar `json:\"env\"`\n\tWhen When `json:\"when\"`\n\
        \tPull Pull `json:\"pull\"`\n}\n";
    let when = "package v1\n\nimport v1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n\n\
        type When struct {\n\tAt v1.Time `json:\"at\"`\n}\n";
    let fragment = "type Pull struct {\n\tPolicy v1.PullPolicy `json:\"policy\"`\n}\n";
    let app = download("package", &tabs(&[doc, spec, when, fragment]), json!({}));
    assert!(!app.crds.contains("- when\n") && app.notes.is_empty());
}

#[test]
fn of_two_kinds_the_first_is_reconciled_and_both_have_their_crd() {
    let specs = [NETWORK, APP].join("\n");
    let both = download("two-specs", &tabs(&[&specs]), json!({"kind": "Zone"}));
    assert!(
        both.notes.starts_with("The controller is for `Zone`") && both.notes.contains("`App`"),
        "{}",
        both.notes
    );
    assert!(both.file("api/v1/groupversion_info.go").contains("&App{}, &AppList{}"));
    assert!(
        both.file("config/crd/kustomization.yaml")
            .contains("example.com_apps.yaml")
    );
    let second = KIND.replace("Cache", "Bin");
    assert!(
        download("two-kinds", &tabs(&[KIND, &second]), json!({}))
            .notes
            .contains("is for `Cache`")
    );
}

#[test]
fn a_project_with_two_versions_draws_no_warning() {
    let sources = [
        SourceFile::new("v1/types.go", include_str!("../../../web/examples/go/conversion-v1.go")),
        SourceFile::new("v2/types.go", include_str!("../../../web/examples/go/conversion-v2.go")),
    ];
    let crds = download("versions", &sources, json!({})).crds;
    let severities = |text: &str| Vec::from_iter(EMPTY.check_text(text).iter().map(|found| found.severity));
    assert_eq!(severities(&crds), [Severity::Info]);
    let handwritten = crds.replace("controller-gen.kubebuilder.io/version", "example.com/note");
    assert_eq!(severities(&handwritten), [Severity::Warning]);
}

#[test]
fn a_project_that_would_have_another_crd_is_refused() {
    let types = "package v1\n\nimport \"example.com/mine/shared\"\n\n\
        type AppSpec struct {\n\tSize shared.Size `json:\"size\"`\n}\n";
    let sources = [
        SourceFile::new("api/v1/types.go", types),
        SourceFile::new("shared/size.go", "package shared\n\ntype Size int32\n"),
    ];
    let (workspace, _) = workspace_of(&sources, json!({}));
    let refusal = workspace.scaffold(&workspace.project().unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("`size` would differ"), "{refusal}");
}

#[test]
fn a_file_is_faulty_whatever_sort_of_error_it_has() {
    let sources = tabs(&[
        APP,
        "// +kubebuilder:rbac:groups=apps,resources=deployments\n",
        "func broken( {",
        "// +kubebuilder:rbac:groups=apps,resources=deployment,verbs=get\n",
        "type OtherSpec struct {\n\tRatio float64 `json:\"ratio\"`\n}\n",
    ]);
    let (workspace, _) = workspace_of(&sources, json!({}));
    assert_eq!(files_with_errors(&workspace), ["tab1.go", "tab2.go", "tab4.go"]);
}

#[test]
fn a_whole_operator_gives_its_own_crd_and_role_again() {
    let first = download("whole-first", &tabs(&[KIND, CONTROLLER]), json!({}));
    let sources = Vec::from_iter(first.files.into_iter().filter(|file| file.path.ends_with(".go")));
    let second = download("whole-second", &sources, json!({}));
    assert_eq!((&second.crds, &second.role), (&first.crds, &first.role));
    assert!(
        second.notes.contains("`CacheReconciler`") && !second.notes.contains("SchemeBuilder"),
        "{}",
        second.notes
    );
}
