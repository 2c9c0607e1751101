use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity};
use manifix_go::File;
use manifix_go::ast::Expression;

use super::change_to;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::UnsupportedType,
    severity: Severity::Error,
    explanation: "controller-gen can make no schema of this type. It refuses interfaces, functions, channels, generic \
        types, structs without a name, maps whose keys are not strings, and imported structs without `json` \
        tags.",
    bad: r#"type WidgetSpec struct {
	Config map[string]interface{} `json:"config"`
}
"#,
    good: r#"type WidgetSpec struct {
	Config map[string]apiextensionsv1.JSON `json:"config"`
}
"#,
};

pub(crate) fn diagnostic(file: &File, expression: &Expression) -> Diagnostic {
    let span = file.span(expression);
    let written = span.of(file.text());
    let message = match (expression, written) {
        (Expression::TypeInterface(_), _) | (_, "any") => {
            "An interface has no schema. For any JSON, use `apiextensionsv1.JSON` or `runtime.RawExtension`.".into()
        }
        (Expression::TypeStruct(_), _) => {
            "controller-gen refuses a struct without a name. Declare it as a type.".into()
        }
        (Expression::Index(_) | Expression::IndexList(_), _) => "controller-gen refuses generic types.".into(),
        (_, "time.Time") => "controller-gen can make no schema of `time.Time`. Use `metav1.Time`.".into(),
        _ => format!("controller-gen can make no schema of {}.", backticked(written)),
    };
    let mut diagnostic = RULE.diagnostic(span, message);
    if written == "time.Time" {
        diagnostic.fixes.push(change_to("metav1.Time", span, false));
    }
    diagnostic
}

pub(crate) fn key(file: &File, key: &Expression) -> Diagnostic {
    let span = file.span(key);
    RULE.diagnostic(
        span,
        format!(
            "The keys of a map must be strings, and {} is not one.",
            backticked(span.of(file.text()))
        ),
    )
}
