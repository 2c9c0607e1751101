use manifix_custom::Validator;
use manifix_diagnostic::Span;
use manifix_schema::Version;
use manifix_yaml::Document;
use serde_json::Value as Json;

use super::*;

fn read(yaml: &str) -> Json {
    Document::parse(yaml, Span::new(0, yaml.len()))
        .unwrap()
        .root()
        .unwrap()
        .to_json()
}

fn crd(spec: &str) -> CustomResourceDefinition {
    let schema = json!({"type": "object", "description": "A queue.", "properties": {"spec": read(spec)}});
    let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}});
    json!({"spec": {"group": "example.com", "names": {"kind": "Queue"}, "versions": [version]}}).into()
}

fn errors(crd: &CustomResourceDefinition, resource: Json) -> Vec<String> {
    let version = &crd.spec.versions[0];
    let validator = Validator::new(version.root_schema(), Version::NEWEST);
    let errors = validator.validate_resource(resource, version);
    errors.iter().map(FieldError::message).collect()
}

#[test]
fn a_sample_explains_its_fields() {
    let crd = crd(r#"
type: object
required: [topics]
properties:
  mode: {type: string, enum: [Fast, "On"], default: "On", description: "How it runs.\nkind: Secret"}
  topics:
    type: array
    items: {type: object, properties: {name: {type: string, description: "One\u2028line: only"}, port: {type: integer}}}
"#);
    let expected = "\
# A queue.
apiVersion: example.com/v1
kind: Queue
metadata:
  name: queue-sample
spec:
  # Required.
  topics:
    # One line: only
  - name: example
    port: 8080
  # How it runs.
  # One of: Fast, \"On\". Default: \"On\".
  mode: \"On\"
";
    assert_eq!(sample(&crd).unwrap().text, expected);
}

#[test]
fn a_sample_meets_limits_patterns_and_rules() {
    for field in [
        "{type: integer, minimum: 10, exclusiveMinimum: true, multipleOf: 7}",
        "{type: number, minimum: 0, maximum: 0.5, exclusiveMinimum: true, exclusiveMaximum: true}",
        "{type: integer, maximum: -3}",
        r"{type: string, pattern: '^arn:aws:[A-Z]{2}-\d{12}:(role|user)/\w+$'}",
        "{type: string, minLength: 40, pattern: '^[0-9]+$'}",
        "{type: string, maxLength: 2, minLength: 2}",
        "{type: string, format: ipv6}",
        "{type: array, items: {type: string}, properties: {a: {type: string}}}",
        "{type: array, items: {type: object, properties: {a: {type: string}, b: {type: string}}},
          x-kubernetes-validations: [{rule: 'self.all(item, !has(item.a))'}]}",
        "{type: array, minItems: 3, x-kubernetes-list-type: set, items: {type: string}}",
        "{type: object, minProperties: 2, properties: {a: {type: string}, b: {type: boolean}}}",
        "{type: object, properties: {a: {type: string}, b: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}",
        "{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}",
        "{type: string, x-kubernetes-validations: [{rule: \"self.startsWith('s3://')\"}]}",
        "{type: object, required: [low, high], properties: {low: {type: integer}, high: {type: integer}},
          x-kubernetes-validations: [{rule: self.low < self.high}]}",
        "{type: object, required: [type], properties: {type: {type: string, enum: [A, B]}, a: {type: string}, b: {type: string}},
          x-kubernetes-validations: [{rule: \"has(self.a) == (self.type == 'A')\"}, {rule: \"has(self.b) == (self.type == 'B')\"}]}",
    ] {
        let crd = crd(&format!("{{type: object, required: [x], properties: {{x: {field}}}}}"));
        let sample = sample(&crd).unwrap();
        assert_eq!((errors(&crd, read(&sample.text)), sample.unmet), (vec![], vec![]), "{field}\n{}", sample.text);
    }
}

#[test]
fn a_list_in_a_list_reads_back_the_same() {
    let item = r#"{type: object, required: ["\x7f"], properties: {"\x7f": {type: string, default: "a\x85b"}}}"#;
    let lists = format!("{{type: array, items: {{type: array, items: {item}}}}}");
    let crd = crd(&format!("{{type: object, required: [x], properties: {{x: {lists}}}}}"));
    assert_eq!(
        read(&sample(&crd).unwrap().text)["spec"]["x"],
        json!([[{"\u{7f}": "a\u{85}b"}]])
    );
}

#[test]
fn a_sample_says_what_it_could_not_meet() {
    let crd = crd("{type: object, required: [x], properties: {x: {type: integer, minimum: 2, maximum: 1}}}");
    let sample = sample(&crd).unwrap();
    assert_eq!(sample.unmet, ["`spec.x` must be at least 2."]);
    assert!(
        sample.text.contains("# - `spec.x` must be at least 2.\n"),
        "{}",
        sample.text
    );
}

#[test]
fn an_inferred_crd_takes_each_of_its_samples() {
    let samples = [
        "{port: 80, ratio: 1, labels: {a: b}, hosts: [], at: '2025-01-31T09:00:00Z', odd: 1, none: null}",
        "{port: http, ratio: 0.5, hosts: [{name: a}, null, {tls: true}], odd: [1], config: {}}",
    ]
    .map(|spec| {
        read(&format!(
            "{{apiVersion: a.example.com/v1, kind: Policy, metadata: {{name: a}}, spec: {spec}}}"
        ))
    });
    let [crd] = &infer(&samples, None).unwrap()[..] else {
        panic!("one kind, one CRD")
    };
    let expected = read(
        "
at: {type: string, format: date-time}
config: {type: object, x-kubernetes-preserve-unknown-fields: true}
hosts: {type: array, items: {type: object, nullable: true, properties: {name: {type: string}, tls: {type: boolean}}}}
labels: {type: object, additionalProperties: {type: string}}
none: {x-kubernetes-preserve-unknown-fields: true}
odd: {x-kubernetes-preserve-unknown-fields: true}
port: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}
ratio: {type: number}
",
    );
    assert_eq!(crd.metadata.name, "policies.a.example.com");
    assert_eq!(
        crd.spec.versions[0].root_schema().to_json()["properties"]["spec"]["properties"],
        expected
    );
    assert!(samples.into_iter().all(|sample| errors(crd, sample).is_empty()));
}

#[test]
fn inference_needs_a_custom_kind() {
    let pod = [json!({"apiVersion": "v1", "kind": "Pod"})];
    assert_eq!(infer(&pod, None), Err((0, InferError::BuiltInGroup)));
    assert_eq!(
        infer(&pod, Some("networking.k8s.io")),
        Err((0, InferError::BuiltInGroup))
    );
    assert_eq!(
        infer(&pod, Some("example.com")).unwrap()[0].metadata.name,
        "pods.example.com"
    );
    assert_eq!(infer(&[json!({"size": 1})], None), Err((0, InferError::NoKind)));
}
