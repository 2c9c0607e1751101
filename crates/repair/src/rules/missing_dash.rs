use manifix_check::Rule;
use manifix_check::wording::code;
use manifix_diagnostic::Severity;

use super::{Parent, Wording};

pub(crate) static RULE: Rule = Rule {
    code: "missing-dash",
    severity: Severity::Error,
    explanation: "The field is a list, and one of its items does not start with a dash.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    port: 80
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
",
};

pub(crate) fn wording(list: Parent) -> Wording {
    Wording::new(&RULE, format!("{} is a list, so this item needs a dash.", code(list.name)), "Add the dash")
}
