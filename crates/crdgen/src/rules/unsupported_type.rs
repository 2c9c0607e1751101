use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity};
use manifix_go::File;
use manifix_go::ast::Expression;

use super::fixes::change_to;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::UnsupportedType,
    severity: Severity::Error,
    explanation: "controller-gen can make no schema of this type. It refuses interfaces, functions, channels, generic \
        types, structs without a name, maps whose keys are neither strings nor have `MarshalText`, and \
        imported structs without `json` tags.",
    bad: r#"type WidgetSpec struct {
	Config map[string]interface{} `json:"config"`
}
"#,
    good: r#"type WidgetSpec struct {
	Config map[string]apiextensionsv1.JSON `json:"config"`
}
"#,
};

enum Fault<'a> {
    Interface,
    AnonymousStruct,
    Generic,
    StandardTime,
    Other { written: &'a str },
    MapKey { written: &'a str },
}

impl Fault<'_> {
    fn message(&self) -> String {
        match self {
            Self::Interface => {
                "An interface has no schema. For any JSON, use `apiextensionsv1.JSON` or `runtime.RawExtension`.".into()
            }
            Self::AnonymousStruct => "controller-gen refuses a struct without a name. Declare it as a type.".into(),
            Self::Generic => "controller-gen refuses generic types.".into(),
            Self::StandardTime => "controller-gen can make no schema of `time.Time`. Use `metav1.Time`.".into(),
            Self::Other { written } => format!("controller-gen can make no schema of {}.", backticked(written)),
            Self::MapKey { written } => format!(
                "The keys of a map must be strings, and {} is not one.",
                backticked(written)
            ),
        }
    }
}

pub(crate) fn diagnostic(file: &File, expression: &Expression) -> Diagnostic {
    let span = file.span(expression);
    let fault = match (expression, span.of(file.text())) {
        (Expression::TypeInterface(_), _) | (_, "any") => Fault::Interface,
        (Expression::TypeStruct(_), _) => Fault::AnonymousStruct,
        (Expression::Index(_) | Expression::IndexList(_), _) => Fault::Generic,
        (_, "time.Time") => Fault::StandardTime,
        (_, written) => Fault::Other { written },
    };
    let mut diagnostic = RULE.diagnostic(span, fault.message());
    if matches!(fault, Fault::StandardTime) {
        diagnostic.fixes.push(change_to("metav1.Time", span, false));
    }
    diagnostic
}

/// For the key type of a map, which is not a string.
pub(crate) fn map_key(file: &File, key: &Expression) -> Diagnostic {
    let span = file.span(key);
    let fault = Fault::MapKey {
        written: span.of(file.text()),
    };
    RULE.diagnostic(span, fault.message())
}
