use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};
use serde_json::Value;

use crate::markers::Setting;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::MarkerMismatch,
    severity: Severity::Error,
    explanation: "The marker does not fit the type that it is on. controller-gen judges by the type as the field \
        writes it: it sees through a named scalar of the same package, but not through a named list, map or \
        struct, nor through an imported type. Put the marker on that type, or state the type with \
        `+kubebuilder:validation:Type`.",
    bad: r#"type WidgetSpec struct {
	// +kubebuilder:validation:Minimum=1
	Name string `json:"name"`
}
"#,
    good: r#"type WidgetSpec struct {
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}
"#,
};

pub(crate) fn diagnostic(setting: &Setting, message: &str) -> Diagnostic {
    RULE.diagnostic(setting.marker.span, message)
}

/// `found` is empty for a type that controller-gen does not look into.
pub(crate) fn wrong_type(setting: &Setting, wanted: &str, found: &str) -> Diagnostic {
    let name = backticked(setting.definition.name.rsplit(':').next().unwrap_or_default());
    let items = if setting.is_for_items { "items:" } else { "" };
    let message = match found {
        "" => format!(
            "{name} needs the type `{wanted}`, and controller-gen does not look into this one. \
             If that is what it is, add `+kubebuilder:validation:{items}Type={wanted}`."
        ),
        "array" if wanted != "object" && items.is_empty() => format!(
            "{name} needs the type `{wanted}`, but this is a list. For its items, write `items:` before {name}."
        ),
        _ => format!(
            "{name} needs the type `{wanted}`, but this is of type {}.",
            backticked(found)
        ),
    };
    diagnostic(setting, &message)
}

pub(crate) fn required_choice(setting: &Setting, field: &str) -> Diagnostic {
    diagnostic(
        setting,
        &format!(
            "{} is required, so it cannot be one of a choice. Give it `omitempty`.",
            backticked(field)
        ),
    )
}

pub(crate) fn clash(span: Span, first: &Value, second: &Value) -> Diagnostic {
    let [first, second] = [first, second].map(|name| backticked(name.as_str().unwrap_or_default()));
    RULE.diagnostic(
        span,
        format!("This, or a field that it inlines, would have to be of type {first} and of type {second} at once."),
    )
}
