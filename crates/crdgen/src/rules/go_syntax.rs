use manifix_diagnostic::{Rule, RuleCode, Severity};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::GoSyntax,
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
