use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::Kustomization,
    severity: Severity::Info,
    explanation: "A Kustomization is input for Kustomize, and never reaches the server. Check the output of \
        `kubectl kustomize` instead.",
    bad: "\
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop
resources:
- settings.yaml
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
",
};

/// Lists by which a Kustomization that has no `apiVersion` is known.
const OWN_LISTS: &[&str] = &[
    "bases",
    "components",
    "configMapGenerator",
    "helmCharts",
    "patches",
    "patchesJson6902",
    "patchesStrategicMerge",
    "resources",
    "secretGenerator",
];

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, |cx, root| {
    let has_own_list = || {
        OWN_LISTS
            .iter()
            .any(|name| root.get(name).is_some_and(|list| list.value() == Value::List))
    };
    let is_kustomization = match (string_at(root, "apiVersion"), string_at(root, "kind")) {
        ("", "" | "Kustomization") => root.get("metadata").is_none() && has_own_list(),
        (api_version, _) => api_version.starts_with("kustomize.config.k8s.io/"),
    };
    if is_kustomization {
        let message = "Not checked: this is input for Kustomize. Check the output of `kubectl kustomize` instead.";
        cx.findings = vec![Finding::on_span(
            RULE.id(),
            root.get("kind").unwrap_or(root).headline(),
            message,
        )];
    }
})];

pub(super) static CASES: &[Case] = &[
    bad(FILE, "resources:\n- ../base\nnamePrefix: dev-\n"),
    bad(
        FILE,
        "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}}",
    )
    .reported_as(RuleCode::NotChecked),
];
