use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::Kustomization,
    severity: Severity::Info,
    explanation: "A kustomization has come without its folder, so the files that it lists are not checked. Check \
        the folder to have the overlay built.",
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

#[derive(Hash)]
struct Fault;

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        "Not checked: this is input for Kustomize. Check its folder to have it built.".into()
    }
}

/// The lists by which a Kustomization is recognised if it has no `apiVersion`.
const KUSTOMIZE_LISTS: &[&str] = &[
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

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, check_document)];

/// Replaces all the findings in a Kustomization with one note.
fn check_document<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    if is_kustomization(root) {
        let span = root.get("kind").unwrap_or(root).primary_span();
        cx.findings = vec![Finding::on_span(RULE.id(), span, Fault)];
    }
}

fn is_kustomization(root: Node) -> bool {
    let has_list = |field: &&str| root.get(field).is_some_and(|value| value.value() == Value::List);
    match (string_at(root, "apiVersion"), string_at(root, "kind")) {
        ("", "" | "Kustomization") => root.get("metadata").is_none() && KUSTOMIZE_LISTS.iter().any(has_list),
        (api_version, _) => api_version.starts_with("kustomize.config.k8s.io/"),
    }
}

pub(super) static CASES: &[Case] = &[
    bad(FILE, "resources:\n- ../base\nnamePrefix: dev-\n"),
    bad(
        FILE,
        "{apiVersion: kustomize.example.com/v1, kind: Kustomization, metadata: {name: a}}",
    )
    .reported_as(RuleCode::NotChecked),
];
