use manifix_check::spelling::similar_names;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, RuleCode, Severity, Span};
use manifix_go::marker::{Arguments, Kind, Marker};

use super::change_to;
use crate::markers::{self, Definition};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::BadMarker,
    severity: Severity::Error,
    explanation: "controller-gen cannot read this marker's arguments. A bare string ends at a comma, a semicolon, a \
        colon or a closing brace, and what starts with a digit is read as a number; quotes or backticks \
        avoid both.",
    bad: r#"type WidgetSpec struct {
	// +kubebuilder:default=10s
	Timeout metav1.Duration `json:"timeout"`
}
"#,
    good: r#"type WidgetSpec struct {
	// +kubebuilder:default="10s"
	Timeout metav1.Duration `json:"timeout"`
}
"#,
};

pub(crate) fn diagnostic(span: Span, message: &str) -> Diagnostic {
    RULE.diagnostic(span, message)
}

pub(super) fn check(marker: &Marker, definition: &Definition) -> Option<Diagnostic> {
    let error = markers::arguments(marker, definition).err()?;
    let mut diagnostic = diagnostic(error.span, &error.message);
    let value = marker.value();
    match definition.arguments {
        Arguments::Named(parameters) => {
            let written = &marker.text[error.span.start - marker.span.start..error.span.end - marker.span.start];
            if let [(distance, name), ..] = similar_names(written, parameters.iter().map(|it| it.name))[..]
                && name != written
            {
                diagnostic.fixes.push(change_to(name, error.span, distance < 3));
            }
        }
        Arguments::Single(Kind::String | Kind::Any)
            if !value.is_empty() && !value.contains(['"', '`']) && !value.starts_with('{') =>
        {
            let quote = if value.contains('\\') { '`' } else { '"' };
            let edit = Edit::replace(
                Span::new(marker.span.end - value.len(), marker.span.end),
                format!("{quote}{value}{quote}"),
            );
            // With a comma, a default may have been meant as a list.
            let is_sure = definition.arguments == Arguments::Single(Kind::String) || !value.contains([',', ';', '[']);
            diagnostic
                .fixes
                .push(Fix::new("Quote the value".into(), is_sure, vec![edit]));
        }
        _ => {}
    }
    Some(diagnostic)
}
