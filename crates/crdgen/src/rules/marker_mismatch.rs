use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::MarkerMismatch,
    severity: Severity::Error,
    explanation: "The marker does not fit the type that it is on. controller-gen judges by the type as the field \
        writes it: it sees through a named list or map, and through a named scalar of the same package, but \
        not through a struct or an imported scalar. Put the marker on that type, or state the type with \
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

pub(crate) enum Fault {
    /// `found` is `None` for a type that controller-gen does not look into.
    WrongType {
        marker: &'static str,
        is_for_items: bool,
        wanted: &'static str,
        found: Option<String>,
    },
    ItemsWithoutList,
    FractionOnInteger,
    ListKeyWithoutMap,
    EnumWithoutConstants,
    TextMarshalerNotString,
    RequiredInChoice {
        field: String,
    },
    /// Two schemas that are merged have different types.
    TypeClash {
        first: String,
        second: String,
    },
}

impl Fault {
    fn message(&self) -> String {
        match self {
            Self::WrongType {
                marker,
                is_for_items,
                wanted,
                found,
            } => {
                let name = backticked(marker.rsplit(':').next().unwrap_or_default());
                let items = if *is_for_items { "items:" } else { "" };
                match found.as_deref() {
                    None => format!(
                        "{name} needs the type `{wanted}`, and controller-gen does not look into this one. \
                         If that is what it is, add `+kubebuilder:validation:{items}Type={wanted}`."
                    ),
                    Some("array") if *wanted != "object" && !is_for_items => format!(
                        "{name} needs the type `{wanted}`, but this is a list. For its items, write `items:` before \
                         {name}."
                    ),
                    Some(found) => format!(
                        "{name} needs the type `{wanted}`, but this is of type {}.",
                        backticked(found)
                    ),
                }
            }
            Self::ItemsWithoutList => "An `items:` marker needs a type that is written as `[]…`.".into(),
            Self::FractionOnInteger => "This is an integer, so its limit must be a whole number.".into(),
            Self::ListKeyWithoutMap => "`+listMapKey` needs a list with `+listType=map`.".into(),
            Self::EnumWithoutConstants => {
                "`+k8s:enum` needs a string type with constants such as `const A Name = \"a\"`.".into()
            }
            Self::TextMarshalerNotString => "A type with a `MarshalText` method is always a string.".into(),
            Self::RequiredInChoice { field } => {
                format!(
                    "{} is required, so it cannot be one of a choice. Give it `omitempty`.",
                    backticked(field)
                )
            }
            Self::TypeClash { first, second } => format!(
                "This, or a field that it inlines, would have to be of type {} and of type {} at once.",
                backticked(first),
                backticked(second)
            ),
        }
    }

    pub(crate) fn at(&self, span: Span) -> Diagnostic {
        RULE.diagnostic(span, self.message())
    }
}

pub(crate) fn type_clash(span: Span, first: &str, second: &str) -> Diagnostic {
    let fault = Fault::TypeClash {
        first: first.into(),
        second: second.into(),
    };
    fault.at(span)
}
