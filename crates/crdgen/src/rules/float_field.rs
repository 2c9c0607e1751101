use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::FloatField,
    severity: Severity::Error,
    explanation: "controller-gen refuses floats, as not all clients keep their exact value. Use `resource.Quantity` or \
        a string, or allow them with its option `allowDangerousTypes`.",
    bad: r#"type WidgetSpec struct {
	Ratio float64 `json:"ratio"`
}
"#,
    good: r#"type WidgetSpec struct {
	Ratio resource.Quantity `json:"ratio"`
}
"#,
};

struct Fault;

impl Fault {
    fn message(&self) -> String {
        "controller-gen refuses floats unless it is told to allow them. Use `resource.Quantity` or a string.".into()
    }
}

pub(crate) fn diagnostic(span: Span) -> Diagnostic {
    RULE.diagnostic(span, Fault.message())
}
