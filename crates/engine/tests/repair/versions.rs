use manifix_engine::{Engine, FixOptions, Version};

use crate::harness::*;

#[test]
fn a_workload_gains_the_selector_that_was_assumed() {
    let mended = deployment("", "");
    let old =
        mended.replace("apps/v1", "extensions/v1beta1").replace("  selector:\n    matchLabels:\n      app: api\n", "");
    assert_eq!(ENGINE.fix(&old, FixOptions::default()).applied, ["Move it to `apps/v1`"]);
    assert_sure(&old, &mended);
}

#[test]
fn an_ingress_gains_backends_and_path_types() {
    let old = "spec:\n  backend:\n    serviceName: home\n    servicePort: http\n  rules:\n  - http:\n      paths:\n      - path: /a\n        backend:\n          serviceName: api # ours\n          servicePort: 80";
    let new = "spec:\n  defaultBackend:\n    service:\n      name: home\n      port:\n        name: http\n  rules:\n  - http:\n      paths:\n      - path: /a\n        backend:\n          service:\n            name: api # ours\n            port:\n              number: 80\n        pathType: ImplementationSpecific";
    assert_sure(&object("extensions/v1beta1", "Ingress", old), &object("networking.k8s.io/v1", "Ingress", new));
}

#[test]
fn an_autoscalers_metrics_gain_targets() {
    let autoscaler = |version: &str, rest: &str| {
        let head = "spec:\n  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}\n  maxReplicas: 3\n";
        object(version, "HorizontalPodAutoscaler", &format!("{head}{rest}"))
    };
    let cpu = "  metrics:\n  - type: Resource\n    resource:\n      name: cpu\n";
    let mended = autoscaler(
        "autoscaling/v2",
        &format!("{cpu}      target:\n        type: Utilization\n        averageUtilization: 70"),
    );
    for version in ["autoscaling/v2beta1", "autoscaling/v2"] {
        assert_sure(&autoscaler(version, &format!("{cpu}      targetAverageUtilization: 70")), &mended);
    }
    let object_metric = "  metrics:\n  - type: Object\n    object:\n      target: {apiVersion: v1, kind: Service, name: api}\n      metricName: hits\n      targetValue: 2k";
    for old in [
        autoscaler("autoscaling/v2beta1", object_metric),
        autoscaler("autoscaling/v2", "  targetCPUUtilizationPercentage: 70"),
    ] {
        assert_eq!(ENGINE.fix(&old, FixOptions::default()).diagnostics, []);
    }
}

#[test]
fn a_definition_gains_versions_that_hold_its_schema() {
    let definition = |version: &str, rest: &str| {
        let head = "kind: CustomResourceDefinition\nmetadata:\n  name: cats.example.com\nspec:\n  group: example.com\n  scope: Cluster\n  names: {plural: cats, kind: Cat}\n";
        format!("apiVersion: apiextensions.k8s.io/{version}\n{head}{rest}")
    };
    assert_sure(
        &definition(
            "v1beta1",
            "  version: v1\n  validation:\n    openAPIV3Schema:\n      # loose\n      description: A cat\n",
        ),
        &definition(
            "v1",
            "  versions:\n  - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        type: object\n        # loose\n        description: A cat\n",
        ),
    );
}

#[test]
fn a_budget_whose_meaning_would_change_needs_review() {
    let budget = |version: &str, selector: &str| {
        object(version, "PodDisruptionBudget", &format!("spec:\n  minAvailable: 1\n  selector: {selector}"))
    };
    let labels = "{matchLabels: {app: api}}";
    assert_sure(&budget("policy/v1beta1", labels), &budget("policy/v1", labels));
    assert_guess(&budget("policy/v1beta1", "{}"), &budget("policy/v1", "{}"));
}

#[test]
fn a_kind_with_no_successor_stays() {
    assert_abstains(&object("policy/v1beta1", "PodSecurityPolicy", ""));
}

#[test]
fn a_field_of_another_served_version_suggests_that_version() {
    let spec =
        "spec:\n  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}\n  maxReplicas: 3\n  behavior: {}";
    let scaler = |version| object(version, "HorizontalPodAutoscaler", spec);
    assert_guess(&scaler("autoscaling/v1"), &scaler("autoscaling/v2"));
}

/// The code and the fixes of each diagnostic, in an older release.
fn said_in(minor: u8, text: &str) -> Vec<(&'static str, Vec<(String, bool)>)> {
    let found = Engine::new(manifix_schema::bundled_pack(Version::v1(minor))).unwrap().check(text).into_iter();
    found.map(|it| (it.code, it.fixes.into_iter().map(|fix| (fix.title, fix.sure)).collect())).collect()
}

#[test]
fn a_field_that_is_too_new_is_not_buried_in_the_text_above() {
    let schema = "        type: object\n        description: |-\n          A pet.\n        x-kubernetes-validations:\n        - rule: 'true'";
    let spec = "spec:\n  group: example.com\n  scope: Cluster\n  names: {kind: Pet, plural: pets}\n  versions:\n  - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n";
    let crd = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", &format!("{spec}{schema}"))
        .replace("name: app", "name: pets.example.com");
    assert_eq!(said_in(21, &crd), [("unknown-field", vec![])]);
    let with_a_slip = said_in(21, &crd.replace("scope:", "scpe:"));
    assert_eq!(with_a_slip[1..], [("unknown-field", vec![])]);
}

#[test]
fn a_field_that_is_too_new_here_may_be_meant_for_elsewhere() {
    let text = deployment("", "resources:\n  limits: {cpu: 1}");
    assert_eq!(said_in(30, &text), [("unknown-field", vec![("Move it into container `api`".to_owned(), false)])]);
}
