use manifix_diagnostic::Severity;
use manifix_yaml::Node;

use crate::wording::code;
use crate::{Finding, Rule};

pub(crate) static RULE: Rule = Rule {
    code: "not-checked",
    severity: Severity::Info,
    explanation: "There is no schema for this kind, so only its syntax and `metadata` were checked. \
        Put its CustomResourceDefinition in the same text or in another tab, or give it with `--crd`. The same \
        note marks a CEL rule that manifix cannot evaluate.",
    bad: "\
apiVersion: shop.example.com/v1
kind: Basket
metadata:
  name: weekly
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: weekly
",
};

pub(crate) fn finding<'a>(kind: Node, api_version: &str) -> Finding<'a> {
    let name = code(kind.as_str().unwrap_or_default());
    RULE.finding(
        kind.span(),
        format!("Not checked: there is no schema for {name} in {}. A valid CRD would give one.", code(api_version)),
    )
}
