use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Fix, Rule, RuleCode, Severity, Span};
use manifix_go::{File, lines};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::RecursiveType,
    severity: Severity::Error,
    explanation: "A CRD cannot describe a type that contains itself. controller-gen leaves the inner one without a \
        type, and the cluster refuses that. Mark the field as schemaless, which keeps what is in it \
        unchecked.",
    bad: r#"type WidgetSpec struct {
	Parts []WidgetSpec `json:"parts"`
}
"#,
    good: r#"type WidgetSpec struct {
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Parts []WidgetSpec `json:"parts"`
}
"#,
};

struct Fault<'a> {
    type_name: &'a str,
}

impl Fault<'_> {
    fn message(&self) -> String {
        format!(
            "{} contains itself here, which a CRD cannot describe.",
            backticked(self.type_name)
        )
    }
}

/// `reference` is the name of a type, at the place where that closes a cycle.
pub(crate) fn diagnostic(file: &File, reference: Span) -> Diagnostic {
    let fault = Fault {
        type_name: reference.of(file.text()),
    };
    let mut diagnostic = RULE.diagnostic(reference, fault.message());
    diagnostic.fixes.extend(make_schemaless(file, reference));
    diagnostic
}

fn make_schemaless(file: &File, reference: Span) -> Option<Fix> {
    let fields = file.types().flat_map(|decl| decl.fields());
    let field = fields
        .map(|field| file.field_span(field))
        .find(|field| field.contains(reference))?;
    let markers = [
        "// +kubebuilder:validation:Schemaless",
        "// +kubebuilder:pruning:PreserveUnknownFields",
    ];
    let edit = lines::attach(file.text(), field.start, &markers)?;
    Some(Fix::new("Keep this field unchecked".into(), false, vec![edit]))
}
