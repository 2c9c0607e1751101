use manifix_check::spelling::similar_names;
use manifix_diagnostic::wording::list;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, RuleCode, Severity, Span};
use manifix_go::SyntaxError;
use manifix_go::marker::{Arguments, Kind, Marker, Parameter};

use super::fixes::change_to;
use crate::markers;
use crate::markers::catalog::Definition;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::BadMarker,
    severity: Severity::Error,
    explanation: "controller-gen cannot read this marker's arguments. A bare string ends at a comma, a semicolon \
        or a closing brace. Quotes or backticks avoid that.",
    bad: r#"type WidgetSpec struct {
	// +kubebuilder:validation:Pattern=^[a-z]{1,8}$
	Name string `json:"name"`
}
"#,
    good: r#"type WidgetSpec struct {
	// +kubebuilder:validation:Pattern="^[a-z]{1,8}$"
	Name string `json:"name"`
}
"#,
};

/// The greatest distance from a parameter's name at which changing to that name is a sure fix.
const MAX_SURE_DISTANCE: usize = 2;

pub(crate) enum Fault {
    /// The arguments do not parse. The parser words its own errors.
    Syntax(SyntaxError),
    NotAmong(&'static [&'static str]),
    DefaultNotJson,
    TitleNotString,
    IncompleteUrl,
    NestedChoice,
    PairWithoutEquals,
}

impl Fault {
    fn message(&self) -> String {
        match self {
            Self::Syntax(error) => error.message.clone(),
            Self::NotAmong(allowed) => format!("Expected {}.", list(allowed.iter().copied(), "or")),
            Self::DefaultNotJson => "`+default` takes JSON, so a string needs double quotes.".into(),
            Self::TitleNotString => "A title is a string. Put it in quotes.".into(),
            Self::IncompleteUrl => "`url` must be a whole address in quotes, such as `\"https://example.com\"`.".into(),
            Self::NestedChoice => "Only the struct's own fields can be listed, not those inside them.".into(),
            Self::PairWithoutEquals => "Write each item as `\"name=value\"`.".into(),
        }
    }

    pub(crate) fn at(&self, span: Span) -> Diagnostic {
        RULE.diagnostic(span, self.message())
    }
}

pub(crate) fn check_arguments(marker: &Marker, definition: &Definition) -> Option<Diagnostic> {
    let error = markers::parse_arguments(marker, definition).err()?;
    let span = error.span;
    let fix = match definition.arguments {
        Arguments::Named(parameters) => rename_argument(marker, span, parameters),
        Arguments::Single(kind @ (Kind::String | Kind::Any)) => quote_value(marker, kind),
        _ => None,
    };
    let mut diagnostic = Fault::Syntax(error).at(span);
    diagnostic.fixes.extend(fix);
    Some(diagnostic)
}

/// The text at `span` may be a typo for the name of a parameter.
fn rename_argument(marker: &Marker, span: Span, parameters: &[Parameter]) -> Option<Fix> {
    let start = span.start - marker.span.start;
    let end = span.end - marker.span.start;
    let written = &marker.text[start..end];
    let names = parameters.iter().map(|parameter| parameter.name);
    let &(distance, name) = similar_names(written, names).first()?;
    if name == written {
        return None;
    }
    Some(change_to(name, span, distance <= MAX_SURE_DISTANCE))
}

fn quote_value(marker: &Marker, kind: Kind) -> Option<Fix> {
    let value = marker.value();
    if value.is_empty() || value.contains(['"', '`']) || value.starts_with('{') {
        return None;
    }
    let quote = if value.contains('\\') { '`' } else { '"' };
    let span = Span::new(marker.span.end - value.len(), marker.span.end);
    let edit = Edit::replace(span, format!("{quote}{value}{quote}"));
    let may_be_list = kind == Kind::Any && value.contains([',', ';', '[']);
    Some(Fix::new("Quote the value".into(), !may_be_list, vec![edit]))
}
