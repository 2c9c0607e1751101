use super::VERSION;
use super::examples::with_versions;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidPrinterColumn,
    severity: Severity::Error,
    explanation: "A printer column has a JSON path that starts with a dot, and one of the types `string`, `integer`, \
        `number`, `boolean` and `date`.",
    bad: with_versions!(
        "
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object}}
    additionalPrinterColumns:
    - {name: Age, type: date, jsonPath: metadata.creationTimestamp}
"
    ),
    good: with_versions!(
        "
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object}}
    additionalPrinterColumns:
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
"
    ),
};

const TYPES: &[&str] = &["boolean", "date", "integer", "number", "string"];
const FORMATS: &[&str] = &[
    "byte",
    "date",
    "date-time",
    "double",
    "float",
    "int32",
    "int64",
    "password",
];

#[derive(Hash)]
struct NoLeadingDot;

impl Violation for NoLeadingDot {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} must start with a dot.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("CustomResourceColumnDefinition.type", |cx, name| cx.one_of(name, TYPES)),
    on("CustomResourceColumnDefinition.format", |cx, name| {
        cx.one_of(name, FORMATS)
    }),
    on("CustomResourceColumnDefinition", check_path),
];

fn check_path<'a>(cx: &mut Context<'a>, column: Node<'a>) {
    // The beta API calls it `JSONPath`.
    let Some(node) = non_zero_at(column, "jsonPath").or(non_zero_at(column, "JSONPath")) else {
        return;
    };
    let Some(path) = node.as_str() else { return };
    if path.starts_with('.') {
        return;
    }
    // kubectl's own JSONPath is written as `{.spec.size}` or `$.spec.size`.
    let steps = path.trim_matches(['{', '}']).trim_start_matches(['$', '.']);
    let finding = cx.finding(node, NoLeadingDot);
    cx.push(finding.with_replacement(node, &format!(".{steps}"), Applicability::Sure));
}

pub(super) static CASES: &[Case] = &[
    bad(
        VERSION,
        "additionalPrinterColumns: [{name: A, type: array, jsonPath: .a}]",
    )
    .reported_as(RuleCode::InvalidEnum),
    bad(
        VERSION,
        "additionalPrinterColumns: [{name: A, type: string, jsonPath: '{.a}'}]",
    ),
];
