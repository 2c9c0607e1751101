use std::collections::{BTreeMap, BTreeSet};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidStorageClass,
    severity: Severity::Error,
    explanation: "A StorageClass or a VolumeAttributesClass names its driver like a label's key, and has at most 512 \
        parameters. A StorageClass lists no topology twice.",
    bad: "\
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: example.com/disks/ssd
",
    good: "\
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: example.com/ssd
",
};

pub(super) static HOOKS: &[Hook] = &[
    on(
        "StorageClass.provisioner VolumeAttributesClass.driverName",
        |cx, name| _ = cx.format(name, formats::annotation_key),
    ),
    on("StorageClass.reclaimPolicy", |cx, policy| {
        cx.one_of(policy, &["Delete", "Retain"])
    }),
    on(
        "StorageClass.parameters VolumeAttributesClass.parameters",
        |cx, parameters| {
            let size: usize = parameters
                .entries()
                .map(|it| it.name().len() + it.value.as_str().map_or(0, str::len))
                .sum();
            if parameters.entries().len() > 512 || size > 256 << 10 {
                cx.refuse(parameters, "may have at most 512 entries, of 256 KiB in all");
            }
            if let Some(nameless) = parameters.entry("") {
                cx.say(nameless.key, "A parameter needs a name.");
            }
        },
    ),
    on("VolumeAttributesClass", |cx, class| {
        if let Some(parameters) = cx
            .require(class, "parameters", &[])
            .filter(|parameters| parameters.is_empty())
        {
            cx.refuse(parameters, "needs at least one entry");
        }
    }),
    on("TopologySelectorTerm", |cx, term| {
        _ = cx.require(term, "matchLabelExpressions", &[])
    }),
    on("TopologySelectorTerm.matchLabelExpressions", |cx, expressions| {
        for expression in expressions.items() {
            cx.format(non_zero_at(expression, "key"), formats::qualified_name);
            cx.unique(items_at(expression, "values"), "value");
        }
        cx.unique_in(expressions, "key", "key");
    }),
    on("StorageClass.allowedTopologies", |cx, terms| {
        cx.unique_by(terms.items().map(|term| (meaning(term), term)), |_| {
            "This topology is listed twice.".to_owned()
        });
    }),
];

fn meaning<'a>(term: Node<'a>) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    let values = |expression| items_at(expression, "values").filter_map(Node::as_str).collect();
    items_at(term, "matchLabelExpressions")
        .map(|expression| (string_at(expression, "key"), values(expression)))
        .collect()
}

const CLASS: Fixture = Fixture(
    "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}, provisioner: p}",
    "",
);

pub(super) static CASES: &[Case] = &[
    good(CLASS, "provisioner: Example.com/NFS"),
    bad(CLASS, "reclaimPolicy: Recycle").reported_as(RuleCode::InvalidEnum),
    lacks(CLASS, "allowedTopologies: [{}]"),
    bad(CLASS, "parameters: {'': a}"),
    bad(
        CLASS,
        "allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, a]}]}]",
    ),
    bad(
        CLASS,
        "allowedTopologies: [{matchLabelExpressions: [{key: k, values: [a, b]}]}, \
        {matchLabelExpressions: [{key: k, values: [b, a]}]}]",
    ),
    lacks(CLASS, "kind: VolumeAttributesClass, provisioner: null, driverName: d").since(34),
];
