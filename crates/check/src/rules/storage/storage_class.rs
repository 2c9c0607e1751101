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

#[derive(Hash)]
enum Fault {
    ParametersTooLarge,
    UnnamedParameter,
    NoParameters,
    RepeatedTopology,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::ParametersTooLarge => format!("{subject} may have at most 512 entries, of 256 KiB in all."),
            Self::UnnamedParameter => "A parameter needs a name.".into(),
            Self::NoParameters => format!("{subject} needs at least one entry."),
            Self::RepeatedTopology => "This topology is listed twice.".into(),
        }
    }
}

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
        check_parameters,
    ),
    on("VolumeAttributesClass", check_has_parameters),
    on("TopologySelectorTerm", |cx, term| {
        _ = cx.require(term, "matchLabelExpressions", &[])
    }),
    on("TopologySelectorTerm.matchLabelExpressions", check_label_expressions),
    on("StorageClass.allowedTopologies", check_unique_topologies),
];

/// The server refuses a class with more parameters.
const MAX_PARAMETERS: usize = 512;
/// The server refuses a class whose parameters take more, keys and values together.
const MAX_PARAMETER_BYTES: usize = 256 * 1024;

fn check_parameters<'a>(cx: &mut Context<'a>, parameters: Node<'a>) {
    let mut bytes = 0;
    for parameter in parameters.entries() {
        bytes += parameter.name().len() + parameter.value.as_str().map_or(0, str::len);
    }
    if parameters.entries().len() > MAX_PARAMETERS || bytes > MAX_PARAMETER_BYTES {
        cx.report(parameters, Fault::ParametersTooLarge);
    }
    if let Some(unnamed) = parameters.entry("") {
        cx.report(unnamed.key, Fault::UnnamedParameter);
    }
}

fn check_has_parameters<'a>(cx: &mut Context<'a>, class: Node<'a>) {
    let Some(parameters) = cx.require(class, "parameters", &[]) else {
        return;
    };
    if parameters.is_empty() {
        cx.report(parameters, Fault::NoParameters);
    }
}

fn check_label_expressions<'a>(cx: &mut Context<'a>, expressions: Node<'a>) {
    for expression in expressions.items() {
        cx.format(non_zero_at(expression, "key"), formats::qualified_name);
        cx.unique(items_at(expression, "values"), "value");
    }
    cx.unique_in(expressions, "key", "key");
}

fn check_unique_topologies<'a>(cx: &mut Context<'a>, terms: Node<'a>) {
    let by_content = terms.items().map(|term| (values_by_key(term), term));
    cx.unique_by(by_content, |_| Fault::RepeatedTopology);
}

/// What a term selects, in a form in which the order of its keys and values does not matter.
fn values_by_key(term: Node<'_>) -> Vec<(&str, &str)> {
    let mut pairs = Vec::new();
    for expression in items_at(term, "matchLabelExpressions") {
        for value in items_at(expression, "values").filter_map(Node::as_str) {
            pairs.push((string_at(expression, "key"), value));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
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
