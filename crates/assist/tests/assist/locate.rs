//! Tests of finding what a kubectl error refers to.

use crate::{assistant, under};

const TEXT: &str = r#"apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports:
  - port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: db
  labels:
    app.kubernetes.io/name: -db
spec:
  ports:
  - port: 5432
  - port: "5433"
    protocl: TCP
---
apiVersion: apps/v1beta1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - name: web
        resources:
          limits: {cpu: 1, example.com/gpu: 2GB}
"#;

/// Each place as its line and its text, and `?` if it is only the nearest.
#[track_caller]
fn assert_places(text: &str, error: &str, expected: &[&str]) {
    let places = assistant().locate(text, error, &[]).into_iter().map(|place| {
        let line = text[..place.range.start].matches('\n').count() + 1;
        format!(
            "{line} {}{}",
            under(text, place.range),
            if place.exact { "" } else { "?" }
        )
    });
    assert_eq!(places.collect::<Vec<_>>(), expected);
}

#[test]
fn the_old_client_side_form() {
    let error = r#"error: error validating "a.yaml": error validating data: [ValidationError(Service.spec.ports[1]): unknown field "protocl" in io.k8s.api.core.v1.ServicePort, ValidationError(Deployment.spec): missing required field "selector" in io.k8s.api.apps.v1.DeploymentSpec]; if you choose to ignore these errors, turn validation off with --validate=false"#;
    assert_places(TEXT, error, &["18 protocl", "23 spec"]);
}

#[test]
fn strict_decoding() {
    let error = r#"Service in version "v1" cannot be handled as a Service: strict decoding error: unknown field "spec.ports[1].protocl", unknown field "spec.gone""#;
    assert_places(TEXT, error, &["18 protocl", "4 spec?"]);
    assert_places(TEXT, &error.replace('"', "\\\""), &["18 protocl", "4 spec?"]);
}

#[test]
fn a_key_that_starts_with_no_break_spaces() {
    let text = "name: a\nmetadata:\n\u{a0}\u{a0}name: b\n";
    assert_places(text, r#"unknown field "\u00a0\u00a0name""#, &["3 name"]);
}

#[test]
fn a_value_that_does_not_decode() {
    let error = "json: cannot unmarshal string into Go struct field ServicePort.spec.ports.port of type int32";
    assert_places(TEXT, error, &["17 5433"]);
    assert_places(TEXT, "quantities must match the regular expression '^…$'", &["29 2GB"]);
}

#[test]
fn the_causes_of_an_invalid_object() {
    let lines = "The Service \"db\" is invalid: \n* spec.ports[0].name: Required value\n* metadata.labels: Invalid value: \"-db\": no";
    assert_places(TEXT, lines, &["16 port", "13 -db"]);
    assert_places(
        TEXT,
        "The Service \"web\" is invalid: spec.ports[0].nodePort: Invalid value: 0: no",
        &["6 port"],
    );
    let bracketed = r#"Deployment.apps "web" is invalid: [spec.template.spec.containers[0].resources.limits[example.com/gpu]: Forbidden: a, spec.template.spec.containers[0].name: Duplicate value: "web"]"#;
    assert_places(TEXT, bracketed, &["29 2GB", "27 web"]);
}

#[test]
fn a_kind_that_is_not_served() {
    assert_places(
        TEXT,
        r#"no matches for kind "Deployment" in version "apps/v1beta1""#,
        &["20 apps/v1beta1"],
    );
}

#[test]
fn a_line_number_counts_from_its_own_document() {
    let error = "error: error parsing a.yaml: error converting YAML to JSON: yaml: line 3: did not find expected key";
    assert_places("a: 1\nb: 2\nc: 3\n---\nd:\n  e: []\n   \n f: 1\n", error, &["8 f: 1"]);
    assert_places("a: 1\nb: 2\nc: 3\n", error, &["3 c: 3?"]);
}

#[test]
fn an_error_about_something_else_has_no_place() {
    assert_places(TEXT, "The connection to the server was refused", &[]);
    assert_places(TEXT, r#"The Job "web" is invalid: spec.template: Required value"#, &[]);
}

const HEALTHY: &str = "apiVersion: apps/v1
kind: Deployment
metadata:
  name: good
spec:
  replicas: 1
  selector:
    matchLabels: {app: a}
  template:
    spec:
      containers:
      - name: web
        image: nginx
";

/// A healthy Deployment of 13 lines, and one with a fault.
fn two_deployments(right: &str, wrong: &str) -> String {
    format!("{HEALTHY}---\n{}", HEALTHY.replace("good", "bad").replace(right, wrong))
}

/// Each case is a part of the healthy Deployment, what replaces it, the error, and the places expected.
/// The errors are as kubectl 1.15 printed them, and as kubectl 1.34 did for servers of 1.21 and 1.34.
const OF_TWO_DEPLOYMENTS: [(&str, &str, &str, &[&str]); 7] = [
    (
        "replicas: 1",
        "replicas: two",
        r#"error: error validating "STDIN": error validating data: ValidationError(Deployment.spec.replicas): invalid type for io.k8s.api.apps.v1.DeploymentSpec.replicas: got "string", expected "integer"; if you choose to ignore these errors, turn validation off with --validate=false"#,
        &["20 two"],
    ),
    (
        "  selector:\n    matchLabels: {app: a}\n",
        "",
        r#"error: error validating "STDIN": error validating data: ValidationError(Deployment.spec): missing required field "selector" in io.k8s.api.apps.v1.DeploymentSpec; if you choose to ignore these errors, turn validation off with --validate=false"#,
        &["19 spec"],
    ),
    (
        "- name: web\n        image",
        "- image",
        r#"error: error validating "STDIN": error validating data: ValidationError(Deployment.spec.template.spec.containers[0]): missing required field "name" in io.k8s.api.core.v1.Container; if you choose to ignore these errors, turn validation off with --validate=false"#,
        &["26 image"],
    ),
    (
        "replicas: 1",
        "replicas: two",
        "Error from server: failed to create typed patch object: .spec.replicas: expected numeric (int or float), got string",
        &["20 two"],
    ),
    (
        "nginx\n",
        "nginx\n        imagePullPolcy: Always\n",
        r#"Error from server: failed to create typed patch object: .spec.template.spec.containers[name="web"].imagePullPolcy: field not declared in schema"#,
        &["28 imagePullPolcy"],
    ),
    (
        "nginx\n",
        "nginx\n  foo: 1\n",
        "Error from server: failed to create typed patch object (default/bad; apps/v1, Kind=Deployment): .spec.foo: field not declared in schema",
        &["28 foo"],
    ),
    (
        "nginx\n",
        "nginx\n        env:\n        - {name: A, value: 1}\n        - {name: B, value: true}\n",
        r#"Error from server: failed to create typed patch object (default/bad; apps/v1, Kind=Deployment): errors:
  .spec.template.spec.containers[name="web"].env[name="A"].value: expected string, got &value.valueUnstructured{Value:1}
  .spec.template.spec.containers[name="web"].env[name="B"].value: expected string, got &value.valueUnstructured{Value:true}"#,
        &["29 1", "30 true"],
    ),
];

#[test]
fn of_two_objects_of_a_kind_the_one_with_the_fault_is_meant() {
    for (right, wrong, error, places) in OF_TWO_DEPLOYMENTS {
        assert_places(&two_deployments(right, wrong), error, places);
    }
}

#[test]
fn the_checker_s_faults_decide_between_places_that_fit_alike() {
    let text = two_deployments("replicas: 1", "replicas: 1\n  replicas: 2");
    let second = text.rfind("replicas").unwrap();
    let fault = manifix_diagnostic::Span::new(second, second + "replicas".len());
    let places = assistant().locate(&text, r#"duplicate field "spec.replicas""#, &[fault]);
    assert_eq!(places[0].range.start, second);
}

#[test]
fn an_error_reads_the_same_however_it_is_wrapped() {
    let at_any_character = |line: &str, width| {
        line.as_bytes()
            .chunks(width)
            .map(|chunk| str::from_utf8(chunk).unwrap())
            .collect::<Vec<_>>()
            .join("\n")
    };
    let at_spaces = |line: &str, width: usize| {
        line.split(' ')
            .collect::<Vec<_>>()
            .chunks(width / 12)
            .map(|words| words.join(" "))
            .collect::<Vec<_>>()
            .join("\r\n")
    };
    for (right, wrong, error, places) in &OF_TWO_DEPLOYMENTS[..6] {
        for width in 40..130 {
            assert_places(&two_deployments(right, wrong), &at_any_character(error, width), places);
            assert_places(&two_deployments(right, wrong), &at_spaces(error, width), places);
        }
    }
}
