use manifix_check::Finding;
use manifix_check::wording::subject;
use manifix_diagnostic::wording::capitalized;
use manifix_diagnostic::{Edit, Fix, Rule, RuleCode, Severity};
use manifix_yaml::{Node, Style, Value, emit};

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

pub(super) fn finding<'a>(node: Node, predicate: &str) -> Finding<'a> {
    let finding = super::finding(
        &RULE,
        node.headline(),
        format!("{} {predicate}.", capitalized(&subject(node))),
    );
    // `cpu: 0.5` passes in a Pod, but a CRD's quantity is a whole number or a string.
    if matches!(node.value(), Value::Float(_))
        && node.style() == Style::Plain
        && predicate == crate::constraints::INT_OR_STRING
    {
        let quote = Edit::replace(node.span(), emit::quoted(node.source()));
        return finding.fix(Fix::new("Put it in quotes".into(), true, vec![quote]));
    }
    finding
}
