use super::examples::with_versions;
use super::{CRD, VERSION, is_strict};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidCrdVersion,
    severity: Severity::Error,
    explanation: "The versions of a CustomResourceDefinition have distinct names and a schema each, and exactly one is \
        the `storage` version. The paths of a `scale` subresource lead into `.spec` and `.status`.",
    bad: with_versions!(
        "
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
"
    ),
    good: with_versions!(
        "
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
"
    ),
};

pub(super) static HOOKS: &[Hook] = &[
    on("CustomResourceDefinitionSpec.versions", |cx, versions| {
        cx.unique_in(versions, "name", "version name");
        let mut flags = versions.items().filter_map(|version| version.get("storage"));
        let stored = flags.clone().filter(|flag| flag.as_bool() == Some(true));
        cx.unique_by(stored.map(|flag| ((), flag)), |()| {
            "Only one version can be the `storage` version.".to_owned()
        });
        if !versions.is_empty() && flags.clone().all(|flag| flag.as_bool() == Some(false)) {
            cx.say(
                flags.next_back().unwrap_or(versions),
                "One version must have `storage: true`.",
            );
        }
    }),
    on("CustomResourceDefinitionVersion", |cx, version| {
        cx.format(non_zero_at(version, "name"), formats::dns_1035_label);
        if is_strict(cx) {
            cx.require(version, "schema.openAPIV3Schema", &[]);
        }
    }),
    on("CustomResourceDefinitionVersion.deprecationWarning", |cx, warning| {
        if !is_true(cx.owner(), "deprecated") {
            return cx.forbid_interim(warning, "needs `deprecated: true`");
        }
        cx.format(warning, |text| {
            formats::made_of(text, |c| !c.is_control(), "printable characters")
                .and_then(|()| formats::at_most(text, 256))
        });
    }),
    on(
        "apiextensions/v1.CustomResourceDefinitionSpec.preserveUnknownFields",
        |cx, flag| {
            if flag.as_bool() == Some(true) {
                cx.refuse(
                    flag,
                    "cannot be `true`. Set `x-kubernetes-preserve-unknown-fields` in the schema instead",
                );
            }
        },
    ),
    on("CustomResourceSubresourceScale", |cx, scale| {
        check_path(cx, non_zero_at(scale, "specReplicasPath"), &[".spec."]);
        check_path(cx, non_zero_at(scale, "statusReplicasPath"), &[".status."]);
        check_path(cx, non_zero_at(scale, "labelSelectorPath"), &[".spec.", ".status."]);
    }),
];

fn check_path<'a>(cx: &mut Context<'a>, path: Option<Node<'a>>, starts: &[&str]) {
    let is_astray = |path: &Node| {
        path.as_str()
            .is_some_and(|path| !starts.iter().any(|start| path.starts_with(start)))
    };
    if let Some(path) = path.filter(is_astray) {
        cx.refuse(path, &format!("must start with {}", list(starts.iter().copied(), "or")));
    }
}

pub(super) static CASES: &[Case] = &[
    bad(VERSION, "storage: false"),
    bad(VERSION, "storage: null"),
    good(VERSION, "served: null"),
    bad(VERSION, "name: v1.0"),
    lacks(VERSION, "schema: null"),
    bad(VERSION, "deprecationWarning: old"),
    good(VERSION, "deprecationWarning: old, deprecated: true"),
    bad(
        VERSION,
        "subresources: {scale: {specReplicasPath: .spec.a, statusReplicasPath: .spec.a}}",
    ),
    bad(CRD, "preserveUnknownFields: true"),
];
