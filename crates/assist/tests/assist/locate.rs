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
    let places = assistant().locate(text, error).into_iter().map(|place| {
        let line = text[..place.range.start].matches('\n').count() + 1;
        format!("{line} {}{}", under(text, place.range), if place.exact { "" } else { "?" })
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
    assert_places(TEXT, "The Service \"web\" is invalid: spec.ports[0].nodePort: Invalid value: 0: no", &["6 port"]);
    let bracketed = r#"Deployment.apps "web" is invalid: [spec.template.spec.containers[0].resources.limits[example.com/gpu]: Forbidden: a, spec.template.spec.containers[0].name: Duplicate value: "web"]"#;
    assert_places(TEXT, bracketed, &["29 2GB", "27 web"]);
}

#[test]
fn a_kind_that_is_not_served() {
    assert_places(TEXT, r#"no matches for kind "Deployment" in version "apps/v1beta1""#, &["20 apps/v1beta1"]);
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
