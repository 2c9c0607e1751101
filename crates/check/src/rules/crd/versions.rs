use super::examples::with_versions;
use super::{CRD, VERSION, is_v1};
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

#[derive(Hash)]
enum Fault {
    SecondStorageVersion,
    NoStorageVersion,
    WarningWithoutDeprecation,
    PreservesUnknownFields,
    BadScalePath { prefixes: &'static [&'static str] },
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::SecondStorageVersion => "Only one version can be the `storage` version.".into(),
            Self::NoStorageVersion => "One version must have `storage: true`.".into(),
            Self::WarningWithoutDeprecation => format!("{subject} needs `deprecated: true`."),
            Self::PreservesUnknownFields => {
                format!("{subject} cannot be `true`. Set `x-kubernetes-preserve-unknown-fields` in the schema instead.")
            }
            Self::BadScalePath { prefixes } => {
                format!("{subject} must start with {}.", list(prefixes.iter().copied(), "or"))
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("CustomResourceDefinitionSpec.versions", check_versions),
    on("CustomResourceDefinitionVersion", check_version),
    on(
        "CustomResourceDefinitionVersion.deprecationWarning",
        check_deprecation_warning,
    ),
    on(
        "apiextensions/v1.CustomResourceDefinitionSpec.preserveUnknownFields",
        check_preserve_unknown_fields,
    ),
    on("CustomResourceSubresourceScale", check_scale),
];

fn check_versions<'a>(cx: &mut Context<'a>, versions: Node<'a>) {
    cx.unique_in(versions, "name", "version name");

    let storage_flags = || versions.items().filter_map(|version| version.get("storage"));
    // All storage versions get the same key, so each one after the first is reported.
    let true_flags = storage_flags().filter(|flag| flag.as_bool() == Some(true));
    cx.unique_by(true_flags.map(|flag| ((), flag)), |()| Fault::SecondStorageVersion);

    if !versions.is_empty() && storage_flags().all(|flag| flag.as_bool() == Some(false)) {
        let span = storage_flags().next_back().unwrap_or(versions).primary_span();
        cx.push(Finding::on_span(RULE.id(), span, Fault::NoStorageVersion));
    }
}

fn check_version<'a>(cx: &mut Context<'a>, version: Node<'a>) {
    cx.format(non_zero_at(version, "name"), formats::dns_1035_label);
    if is_v1(cx) {
        cx.require(version, "schema.openAPIV3Schema", &[]);
    }
}

fn check_deprecation_warning<'a>(cx: &mut Context<'a>, warning: Node<'a>) {
    if is_true(cx.owner(), "deprecated") {
        cx.format(warning, warning_text);
    } else {
        cx.forbid(warning, Fault::WarningWithoutDeprecation);
    }
}

fn warning_text(text: &str) -> formats::FormatResult {
    formats::made_of(text, |c| !c.is_control(), "printable characters")?;
    formats::at_most(text, 256)
}

fn check_preserve_unknown_fields<'a>(cx: &mut Context<'a>, flag: Node<'a>) {
    if flag.as_bool() == Some(true) {
        cx.report(flag, Fault::PreservesUnknownFields);
    }
}

fn check_scale<'a>(cx: &mut Context<'a>, scale: Node<'a>) {
    check_scale_path(cx, scale, "specReplicasPath", &[".spec."]);
    check_scale_path(cx, scale, "statusReplicasPath", &[".status."]);
    check_scale_path(cx, scale, "labelSelectorPath", &[".spec.", ".status."]);
}

/// The path in `field` must start with one of `prefixes`.
fn check_scale_path<'a>(cx: &mut Context<'a>, scale: Node<'a>, field: &str, prefixes: &'static [&'static str]) {
    let Some(node) = non_zero_at(scale, field) else { return };
    let Some(path) = node.as_str() else { return };
    if !prefixes.iter().any(|prefix| path.starts_with(prefix)) {
        cx.report(node, Fault::BadScalePath { prefixes });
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
