use manifix_check::Rule;
use manifix_diagnostic::{Diagnostic, Severity};
use manifix_go::SyntaxError;

pub(crate) static RULE: Rule = Rule {
    code: "go-syntax",
    severity: Severity::Error,
    explanation: "The text is not Go. A paste may leave out the package clause and the imports, and may have lines of \
        dots where code was left out.",
    bad: r#"type WidgetSpec struct {
	Size int32 json:"size"
}
"#,
    good: r#"type WidgetSpec struct {
	Size int32 `json:"size"`
}
"#,
};

pub(crate) fn diagnostic(error: &SyntaxError) -> Diagnostic {
    RULE.diagnostic(error.span, &error.message)
}
