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

pub(super) static HOOKS: &[Hook] = &[
    on("CustomResourceColumnDefinition.type", |cx, name| {
        cx.one_of(name, &["boolean", "date", "integer", "number", "string"])
    }),
    on("CustomResourceColumnDefinition.format", |cx, name| {
        cx.one_of(
            name,
            &[
                "byte",
                "date",
                "date-time",
                "double",
                "float",
                "int32",
                "int64",
                "password",
            ],
        );
    }),
    on("CustomResourceColumnDefinition", |cx, column| {
        let Some(node) = non_zero_at(column, "jsonPath").or(non_zero_at(column, "JSONPath")) else {
            return;
        };
        if let Some(path) = node.as_str().filter(|path| !path.starts_with('.')) {
            let meant = format!(".{}", path.trim_matches(['{', '}']).trim_start_matches(['$', '.']));
            cx.push(
                cx.fault(node, "must start with a dot")
                    .with_replacement(node, &meant, true),
            );
        }
    }),
];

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
