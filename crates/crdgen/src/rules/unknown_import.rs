use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};
use manifix_go::File;

pub(super) static RULE: Rule = Rule {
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

struct Fault<'a> {
    type_name: &'a str,
    import_path: &'a str,
}

impl Fault<'_> {
    fn message(&self) -> String {
        let type_name = backticked(self.type_name);
        let import_path = backticked(self.import_path);
        format!("{type_name} is not known, so the CRD accepts anything here. Add the Go files of {import_path}.")
    }
}

pub(crate) fn diagnostic(file: &File, span: Span, import_path: &str) -> Diagnostic {
    let fault = Fault {
        type_name: span.of(file.text()),
        import_path,
    };
    RULE.diagnostic(span, fault.message())
}
