use manifix_engine::{FixOptions, Version, Workspace};
use serde_json::json;

use crate::harness::*;

#[test]
fn a_workload_that_takes_no_old_default_just_gains_its_selector() {
    let mended = deployment("revisionHistoryLimit: 3", "").replace("  name: app\n", "  name: app\n  labels: {a: b}\n");
    let selector = "  selector:\n    matchLabels:\n      app: api\n";
    let old = mended.replace("apps/v1", "apps/v1beta1").replace(selector, "");
    let fixed = WORKSPACE.fix_text(&old, FixOptions::default());
    assert_eq!(
        Vec::from_iter(fixed.applied.iter().map(|applied| &applied.title)),
        ["Move it to `apps/v1`"]
    );
    assert_eq!(data(&fixed.text), data(&mended));
}

#[test]
fn a_workload_may_keep_its_old_defaults_or_take_the_new_ones() {
    let old = deployment("", "").replace("apps/v1\nkind: Deployment", "extensions/v1beta1\nkind: DaemonSet");
    let titles: Vec<_> = offers(&old).into_iter().map(|(title, _)| title).collect();
    assert_eq!(titles[0], "Move it to `apps/v1`, and write out its old defaults");
    assert!(
        titles[1].contains("where `updateStrategy` goes from `OnDelete` to `RollingUpdate`"),
        "{titles:?}"
    );
    assert_abstains(&old);

    let guessed = |old: &str| {
        data(&WORKSPACE.fix_text(old, FixOptions::default().guess(true)).text)
            .unwrap()
            .remove(0)
    };
    assert_eq!(guessed(&old)["spec"]["updateStrategy"], json!({"type": "OnDelete"}));
    let deployment = guessed(&deployment("", "").replace("apps/v1", "extensions/v1beta1"));
    assert_eq!(deployment["metadata"]["labels"], json!({"app": "api"}));
    assert_eq!(
        deployment["spec"]["strategy"],
        json!({"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 1}})
    );
    assert_eq!(
        ["progressDeadlineSeconds", "revisionHistoryLimit"].map(|key| &deployment["spec"][key]),
        [i32::MAX; 2]
    );
}

#[test]
fn a_webhook_keeps_failing_open() {
    let webhook = |rest: &str| {
        let body = format!("webhooks:\n- name: a.example.com\n  clientConfig: {{url: 'https://a.example'}}\n{rest}");
        object(
            "admissionregistration.k8s.io/v1beta1",
            "MutatingWebhookConfiguration",
            &body,
        )
    };
    let fixed = WORKSPACE.fix_text(
        &webhook("  sideEffects: None\n  timeoutSeconds: 5"),
        FixOptions::default(),
    );
    let written = &data(&fixed.text).unwrap()[0]["webhooks"][0];
    let settings = ["failurePolicy", "matchPolicy", "timeoutSeconds"].map(|key| written[key].clone());
    assert_eq!(settings, [json!("Ignore"), json!("Exact"), json!(5)]);
    // The old default, `Unknown`, is not allowed any more.
    assert_abstains(&webhook(""));
}

#[test]
fn a_definition_keeps_unknown_fields_at_every_level_unless_it_pruned_them() {
    let keeps = |setting: &str| {
        let schema = "{type: object, properties: {metadata: {type: object}, spec: {type: object, properties: \
            {list: {type: array, items: {type: object}}}}}}";
        let spec = format!(
            "spec:\n  group: example.com\n  names: {{plural: cats, kind: Cat}}\n  version: v1\n{setting}  \
            validation:\n    openAPIV3Schema: {schema}"
        );
        let old = object("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", &spec);
        let fixed = WORKSPACE.fix_text(
            &old.replace("name: app", "name: cats.example.com"),
            FixOptions::default(),
        );
        assert_eq!(fixed.diagnostics, []);
        fixed.text.matches("x-kubernetes-preserve-unknown-fields").count()
    };
    assert_eq!((keeps(""), keeps("  preserveUnknownFields: false\n")), (3, 0));
}

#[test]
fn a_priority_levels_shares_are_renamed() {
    let level = |version: &str, shares: &str| {
        let spec = format!("spec:\n  type: Limited\n  limited:\n    {shares}\n    limitResponse: {{type: Reject}}");
        object(
            &format!("flowcontrol.apiserver.k8s.io/{version}"),
            "PriorityLevelConfiguration",
            &spec,
        )
    };
    assert_sure(
        &level("v1beta2", "assuredConcurrencyShares: 5"),
        &level("v1", "nominalConcurrencyShares: 5"),
    );
    assert_abstains(&level("v1beta3", "nominalConcurrencyShares: 0"));
}

#[test]
fn a_version_whose_defaults_were_never_compared_is_a_guess() {
    let class = |version: &str| object(&format!("scheduling.k8s.io/{version}"), "PriorityClass", "value: 1");
    assert_sure(&class("v1beta1"), &class("v1"));
    assert_guess(&class("v1alpha1"), &class("v1"));
}

#[test]
fn an_ingress_gains_backends_and_path_types() {
    let old = "spec:\n  backend:\n    serviceName: home\n    servicePort: http\n  rules:\n  - http:\n      paths:\n      - path: /a\n        backend:\n          serviceName: api # ours\n          servicePort: 80";
    let new = "spec:\n  defaultBackend:\n    service:\n      name: home\n      port:\n        name: http\n  rules:\n  - http:\n      paths:\n      - path: /a\n        backend:\n          service:\n            name: api # ours\n            port:\n              number: 80\n        pathType: ImplementationSpecific";
    assert_sure(
        &object("extensions/v1beta1", "Ingress", old),
        &object("networking.k8s.io/v1", "Ingress", new),
    );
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
        assert_sure(
            &autoscaler(version, &format!("{cpu}      targetAverageUtilization: 70")),
            &mended,
        );
    }
    let object_metric = "  metrics:\n  - type: Object\n    object:\n      target: {apiVersion: v1, kind: Service, name: api}\n      metricName: hits\n      targetValue: 2k";
    for old in [
        autoscaler("autoscaling/v2beta1", object_metric),
        autoscaler("autoscaling/v2", "  targetCPUUtilizationPercentage: 70"),
    ] {
        assert_eq!(WORKSPACE.fix_text(&old, FixOptions::default()).diagnostics, []);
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
            "  versions:\n  - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        x-kubernetes-preserve-unknown-fields: true\n        type: object\n        # loose\n        description: A cat\n",
        ),
    );
}

#[test]
fn a_budget_whose_meaning_would_change_needs_review() {
    let budget = |version: &str, selector: &str| {
        object(
            version,
            "PodDisruptionBudget",
            &format!("spec:\n  minAvailable: 1\n  selector: {selector}"),
        )
    };
    let labels = "{matchLabels: {app: api}}";
    assert_sure(&budget("policy/v1beta1", labels), &budget("policy/v1", labels));
    for empty in ["{}", "{matchLabels: {}}", "{matchExpressions: []}"] {
        assert_guess(&budget("policy/v1beta1", empty), &budget("policy/v1", empty));
        assert!(
            offers(&budget("policy/v1beta1", empty))[0]
                .0
                .ends_with("picks every Pod, not none")
        );
    }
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
    let found = Workspace::bundled(Version::v1(minor)).check_text(text).into_iter();
    found
        .map(|it| {
            (
                it.code.as_str(),
                it.fixes.into_iter().map(|fix| (fix.title, fix.sure)).collect(),
            )
        })
        .collect()
}

#[test]
fn a_field_that_is_too_new_is_not_buried_in_the_text_above() {
    let schema = "        type: object\n        description: |-\n          A pet.\n        x-kubernetes-validations:\n        - rule: 'true'";
    let spec = "spec:\n  group: example.com\n  scope: Cluster\n  names: {kind: Pet, plural: pets}\n  versions:\n  - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n";
    let crd = object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        &format!("{spec}{schema}"),
    )
    .replace("name: app", "name: pets.example.com");
    assert_eq!(said_in(21, &crd), [("unknown-field", vec![])]);
    let with_a_slip = said_in(21, &crd.replace("scope:", "scpe:"));
    assert_eq!(with_a_slip[1..], [("unknown-field", vec![])]);
}

#[test]
fn a_field_that_is_too_new_here_may_be_meant_for_elsewhere() {
    let text = deployment("", "resources:\n  limits: {cpu: 1}");
    assert_eq!(
        said_in(30, &text),
        [(
            "unknown-field",
            vec![("Move it into container `api`".to_owned(), false)]
        )]
    );
}
