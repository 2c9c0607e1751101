use super::CRD;
use super::examples::with_versions;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidCrdName,
    severity: Severity::Error,
    explanation: "A CustomResourceDefinition is named `PLURAL.GROUP`. The group is a domain with a dot, and each name \
        of the resource is a lower-case DNS label. Only the kinds may have capitals.",
    bad: "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: basket.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Basket, plural: baskets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
",
    good: with_versions!(
        "
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
"
    ),
};

#[derive(Hash)]
struct ListKindEqualsKind;

impl Violation for ListKindEqualsKind {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} must differ from `kind`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("CustomResourceDefinitionSpec.group", |cx, group| {
        cx.format(group, formats::domain);
    }),
    on(
        "CustomResourceDefinitionNames.plural CustomResourceDefinitionNames.singular \
        CustomResourceDefinitionNames.shortNames[] CustomResourceDefinitionNames.categories[]",
        |cx, name| {
            cx.format(name, formats::dns_1035_label);
        },
    ),
    on("CustomResourceDefinitionNames.kind", |cx, kind| {
        cx.format(kind, formats::kind_name);
    }),
    on("CustomResourceDefinitionNames.listKind", check_list_kind),
    on("CustomResourceDefinitionSpec", check_crd_name),
];

fn check_list_kind<'a>(cx: &mut Context<'a>, list_kind: Node<'a>) {
    let is_valid = cx.format(list_kind, formats::kind_name);
    if is_valid && list_kind.as_str() == Some(string_at(cx.owner(), "kind")) {
        cx.report(list_kind, ListKindEqualsKind);
    }
}

fn check_crd_name<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let valid_string_at = |path| non_zero_at(spec, path).filter(|&node| cx.is_error_free(node))?.as_str();
    let Some(plural) = valid_string_at("names.plural") else {
        return;
    };
    let Some(group) = valid_string_at("group") else { return };
    cx.named_after(&format!("{plural}.{group}"), "its plural and its group");
}

pub(super) static CASES: &[Case] = &[
    bad(CRD, "names: {plural: Pets}"),
    bad(CRD, "names: {kind: My_Pet}"),
    bad(CRD.at("/metadata"), "generateName: pets-"),
    bad(CRD, "names: {listKind: Pet}"),
    bad(CRD, "names: {shortNames: [p.t]}"),
    bad(CRD.at(""), "metadata: {name: pets.example}, spec: {group: example}"),
];
