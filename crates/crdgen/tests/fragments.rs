use manifix_crdgen::{Assumption, Generated, Options, SourceFile, generate};
use manifix_descriptions::Descriptions;
use serde_json::{Value, json};

const FRAGMENT: &str = "... ...
// +kubebuilder:resource:shortName=rl
type RelaySpec struct {
   Env []corev1.EnvVar `json:\"env,omitempty\"`
   Upstream UpstreamSpec `json:\"upstream\"`
}

type UpstreamSpec struct{}

type RelayStatus struct {
   appsv1.DeploymentStatus `json:\",inline\"`
}
";

const KIND: &str = "type Relay struct {
   metav1.TypeMeta `json:\",inline\"`
   metav1.ObjectMeta `json:\"metadata,omitempty\"`
   Spec RelaySpec `json:\"spec,omitempty\"`
   Status RelayStatus `json:\"status,omitempty\"`
}
";

fn paste(text: &str, options: &Options) -> Generated {
    let generated = generate(&[SourceFile::new("", text)], options, None);
    assert_eq!(generated.diagnostics, []);
    generated
}

fn schema(generated: &Generated) -> Value {
    generated.crds[0].definition.spec.versions[0].root_schema().to_json()
}

#[test]
fn a_spec_alone_gives_the_crd_of_the_conventional_kind() {
    let generated = paste(FRAGMENT, &Options::default());
    assert_eq!(
        json!(generated.assumptions),
        json!([
            {"what": "kind", "kind": "Relay", "from": "RelaySpec", "status": "RelayStatus"},
            {"what": "group", "group": "example.com"},
            {"what": "version", "version": "v1"},
            {"what": "import", "alias": "corev1", "path": "k8s.io/api/core/v1"},
            {"what": "import", "alias": "appsv1", "path": "k8s.io/api/apps/v1"},
        ])
    );
    let markers = "// +kubebuilder:resource:shortName=rl\n";
    let whole = format!(
        "{markers}// +kubebuilder:subresource:status\n{KIND}{}",
        FRAGMENT.replace(markers, "")
    );
    let [crd] = &generated.crds[..] else {
        panic!("{:?}", generated.crds)
    };
    assert_eq!(crd.definition, paste(&whole, &Options::default()).crds[0].definition);
    assert_eq!(
        (crd.file_name.as_str(), crd.origins[0].span.of(FRAGMENT)),
        ("example.com_relays.yaml", "RelaySpec")
    );
}

#[test]
fn options_replace_what_is_assumed_and_nothing_that_is_declared() {
    let options = serde_json::from_value(json!({"group": "../a.io", "version": "v2", "kind": "Proxy"})).unwrap();
    let assumed = paste(FRAGMENT, &options);
    assert_eq!(assumed.crds[0].file_name, ".._a.io_proxies.yaml");
    assert_eq!(assumed.crds[0].definition.spec.versions[0].name, "v2");
    let declared = paste(
        &format!("// +groupName=b.io\npackage v3\n{KIND}type RelaySpec int\ntype RelayStatus int"),
        &options,
    );
    assert_eq!(declared.crds[0].file_name, "b.io_relays.yaml");
    assert!(
        declared
            .assumptions
            .iter()
            .all(|assumption| matches!(assumption, Assumption::Import { .. }))
    );
}

#[test]
fn other_structs_become_a_spec_or_are_completed() {
    let plain = paste(
        "type Backup struct { Path string `json:\"path\"` }",
        &Options::default(),
    );
    assert_eq!(plain.crds[0].file_name, "example.com_backups.yaml");
    assert_eq!(schema(&plain)["properties"]["spec"]["required"], json!(["path"]));
    let completed = paste(
        "type Job struct { Spec JobSpec `json:\"spec\"` }\ntype JobSpec struct{}",
        &Options::default(),
    );
    let root = schema(&completed);
    let fields: Vec<_> = root["properties"].as_object().unwrap().keys().collect();
    assert_eq!(fields, ["apiVersion", "kind", "metadata", "spec"]);
    assert!(
        paste("func main() {}\ntype server struct{ port int }", &Options::default())
            .crds
            .is_empty()
    );
}

#[test]
fn a_group_in_the_code_is_a_better_guess_than_the_usual_one() {
    for code in [
        "const GroupName = \"a.io\"",
        "var GroupVersion = schema.GroupVersion{Group: \"a.io\"}",
    ] {
        assert_eq!(
            paste(&format!("{FRAGMENT}{code}"), &Options::default()).crds[0].file_name,
            "a.io_relays.yaml"
        );
    }
}

#[test]
fn a_foreign_type_is_anything_until_its_package_is_given() {
    let text = "import \"a.io/lib/meta\"\ntype ASpec struct { Ref meta.Ref `json:\"ref\"` }";
    let library = SourceFile::new("vendor/a.io/lib/meta/ref.go", "package meta\ntype Ref string");
    let files = [SourceFile::new("a.go", text), library];
    let reference =
        |files| schema(&generate(files, &Options::default(), None))["properties"]["spec"]["properties"]["ref"].clone();
    assert_eq!(
        reference(&files[..1]),
        json!({"x-kubernetes-preserve-unknown-fields": true})
    );
    assert_eq!(reference(&files), json!({"type": "string"}));
}

#[test]
fn imported_types_take_the_descriptions_that_are_handed_in() {
    let mut descriptions = Descriptions::default();
    descriptions.insert("core/v1.EnvVar", None, "A variable.");
    descriptions.insert("core/v1.EnvVar", Some("name"), "Its name.");
    descriptions.insert("core/v1.Pod", Some("kind"), "The kind.");
    let generated = generate(
        &[SourceFile::new("", FRAGMENT)],
        &Options::default(),
        Some(&descriptions),
    );
    let root = &schema(&generated)["properties"];
    let item = &root["spec"]["properties"]["env"]["items"];
    let found = [item, &item["properties"]["name"], &root["kind"]].map(|schema| &schema["description"]);
    assert_eq!(found, ["A variable.", "Its name.", "The kind."]);
}
