use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::wording::{Message, Parent};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::NeedlessParent,
    severity: Severity::Error,
    explanation: "There is a level too many: the key's children belong where the key itself is. A Service's \
        `selector`, unlike a Deployment's, takes its labels without `matchLabels`.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
  selector:
    matchLabels:
      app: web
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
  selector:
    app: web
",
};

pub(crate) fn message(wrapper: &str, parent: Parent) -> Message {
    let message = format!(
        "What is under {} belongs directly {}.",
        backticked(wrapper),
        parent.place()
    );
    Message::new(
        &RULE,
        message,
        format!("Remove {} and keep what is under it", backticked(wrapper)),
    )
}
