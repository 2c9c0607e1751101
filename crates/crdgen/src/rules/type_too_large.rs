use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};

use crate::expand::{Limit, MAX_DEPTH, MAX_SCHEMA_BYTES};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::TypeTooLarge,
    severity: Severity::Error,
    explanation: "With every named type written out, the kind is too deep or too large to generate. The limits are 100 \
        levels and about 16 MiB, which is far more than a cluster stores.",
    bad: r#"type WidgetSpec struct {
	Cells [][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][]Block `json:"cells"`
}

type Block [][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][]Row

type Row [][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][][]string
"#,
    good: r#"type WidgetSpec struct {
	Cells [][]string `json:"cells"`
}
"#,
};

pub(crate) fn diagnostic(span: Span, limit: &Limit) -> Diagnostic {
    let excess = match limit {
        Limit::Depth => format!("nests more than {MAX_DEPTH} levels deep"),
        Limit::Size => {
            format!(
                "passes the limit of {} MiB for a kind, or of eight times that for all",
                MAX_SCHEMA_BYTES >> 20
            )
        }
    };
    RULE.diagnostic(span, format!("With its types written out, this {excess}."))
}
