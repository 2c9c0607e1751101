use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};
use manifix_go::File;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::UnknownImport,
    severity: Severity::Warning,
    explanation: "The type is from a package that is neither among the files nor built in, so the CRD accepts anything \
        in its place and differs from controller-gen's. Add that package's files, in a folder that ends like \
        its import path.",
    bad: r#"import "example.com/shapes"

type WidgetSpec struct {
	Shape shapes.Shape `json:"shape"`
}
"#,
    good: r#"type Shape string

type WidgetSpec struct {
	Shape Shape `json:"shape"`
}
"#,
};

pub(crate) fn diagnostic(file: &File, span: Span, path: &str) -> Diagnostic {
    let (name, path) = (backticked(span.of(file.text())), backticked(path));
    RULE.diagnostic(
        span,
        format!("{name} is not known, so the CRD accepts anything here. Add the Go files of {path}."),
    )
}
