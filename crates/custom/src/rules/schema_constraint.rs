use manifix_check::{Finding, Subject, Violation};
use manifix_diagnostic::{Edit, Fix, Rule, RuleCode, Severity};
use manifix_yaml::{Node, Style, Value, emit};

use crate::error::{Constraint, FieldError};
use crate::wording;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::SchemaConstraint,
    severity: Severity::Error,
    explanation: "A custom resource breaks a limit, pattern, format or choice of forms in its CRD's schema. \
        The CRD's defaults are filled in first.",
    bad: crd!(
        "
            properties:
              workers: {type: integer, maximum: 16}
",
        "
  workers: 20
"
    ),
    good: crd!(
        "
            properties:
              workers: {type: integer, maximum: 16}
",
        "
  workers: 16
"
    ),
};

#[derive(Hash)]
enum Fault {
    Unmet(Constraint),
    /// The error is in a value that a default supplies. Its path starts at the node of the finding.
    InDefault(FieldError),
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::Unmet(constraint) => format!("{subject} {}.", wording::requirement(constraint)),
            Self::InDefault(error) => format!("{subject} does not pass with its defaults. {}", error.message()),
        }
    }
}

pub(super) fn finding(node: Node, constraint: Constraint) -> Finding {
    // `cpu: 0.5` passes in a Pod, but a CRD's quantity is a whole number or a string.
    let is_bare_fraction = matches!(node.value(), Value::Float(_)) && node.style() == Style::Plain;
    let needs_quotes = is_bare_fraction && constraint == Constraint::IntOrString;
    let finding = Finding::new(RULE.id(), node, Fault::Unmet(constraint));
    if !needs_quotes {
        return finding;
    }
    let quote = Edit::replace(node.span(), emit::quoted(node.source()));
    finding.fix(Fix::new("Put it in quotes".into(), true, vec![quote]))
}

pub(super) fn finding_in_default(node: Node, error: FieldError) -> Finding {
    Finding::new(RULE.id(), node, Fault::InDefault(error))
}
