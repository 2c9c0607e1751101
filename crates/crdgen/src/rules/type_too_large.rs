use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};

pub(super) static RULE: Rule = Rule {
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

pub(crate) enum Fault {
    Depth { max_levels: usize },
    Size { max_bytes: usize },
}

impl Fault {
    fn message(&self) -> String {
        match self {
            Self::Depth { max_levels } => {
                format!("With its types written out, this nests more than {max_levels} levels deep.")
            }
            Self::Size { max_bytes } => format!(
                "With its types written out, this passes the limit of {} MiB for a kind, or of eight times that for \
                 all.",
                max_bytes >> 20
            ),
        }
    }

    pub(crate) fn at(&self, span: Span) -> Diagnostic {
        RULE.diagnostic(span, self.message())
    }
}
