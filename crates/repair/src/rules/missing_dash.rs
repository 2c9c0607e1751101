use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::wording::{Message, Parent};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::MissingDash,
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

pub(crate) fn message(list: Parent) -> Message {
    Message::new(
        &RULE,
        format!("{} is a list, so this item needs a dash.", backticked(list.name)),
        "Add the dash",
    )
}
