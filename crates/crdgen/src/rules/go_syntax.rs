use manifix_check::Rule;
use manifix_diagnostic::Severity;
use manifix_go::SyntaxError;

pub(super) static RULE: Rule = Rule {
    code: SyntaxError::CODE,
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
