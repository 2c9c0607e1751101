use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Fix, Rule, RuleCode, Severity};
use manifix_go::lines;

use crate::Origin;
use crate::index::Index;

pub(crate) static RULE: Rule = Rule {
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

pub(crate) fn diagnostic(index: &Index, Origin { file, span }: Origin) -> Diagnostic {
    let file = index.program.file(file);
    let name = backticked(file.map_or("", |file| span.of(file.text())));
    let mut diagnostic = RULE.diagnostic(
        span,
        format!("{name} contains itself here, which a CRD cannot describe."),
    );
    let edit = file.and_then(|file| {
        let mut fields = file
            .types()
            .flat_map(|decl| decl.fields())
            .map(|field| file.field_span(field));
        let markers = [
            "// +kubebuilder:validation:Schemaless",
            "// +kubebuilder:pruning:PreserveUnknownFields",
        ];
        lines::attach(file.text(), fields.find(|field| field.contains(span))?.start, &markers)
    });
    diagnostic
        .fixes
        .extend(edit.map(|edit| Fix::new("Keep this field unchecked".into(), false, vec![edit])));
    diagnostic
}
