//! The rules for what Helm itself refuses in a chart, and the list of all rules on charts.

use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::silent::{MISPRINTED_NUMBER, UNREAD_VALUE};

pub(crate) static RULES: &[&Rule] = &[
    &INVALID_CHART,
    &MISPRINTED_NUMBER,
    &TEMPLATE_FAILURE,
    &TEMPLATE_SYNTAX,
    &UNREAD_VALUE,
    &VALUES_SCHEMA,
];

static INVALID_CHART: Rule = Rule {
    code: RuleCode::InvalidChart,
    severity: Severity::Error,
    explanation: "Helm cannot load the chart or its values. `Chart.yaml` lacks a field or has a wrong one, something \
        under `charts/` is no chart, a values file holds no map, or a `--set` cannot be read.",
    bad: "",
    good: "",
};

static TEMPLATE_FAILURE: Rule = Rule {
    code: RuleCode::TemplateFailure,
    severity: Severity::Error,
    explanation: "A template of a chart stops while it runs. It reads a field of a value that is not set, includes a \
        helper that is not defined, gives a function the wrong type, or calls `required` or `fail`. The last two are \
        errors only when you have given values.",
    bad: "",
    good: "",
};

static TEMPLATE_SYNTAX: Rule = Rule {
    code: RuleCode::TemplateSyntax,
    severity: Severity::Error,
    explanation: "A template of a chart does not parse, as when an `if` has no `end` or a function does not exist. \
        Helm then refuses the whole chart, even if that template is switched off.",
    bad: "",
    good: "",
};

static VALUES_SCHEMA: Rule = Rule {
    code: RuleCode::ValuesSchema,
    severity: Severity::Error,
    explanation: "The values of a chart break its `values.schema.json`, so Helm refuses them.",
    bad: "",
    good: "",
};
