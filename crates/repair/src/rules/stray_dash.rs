use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::wording::{Message, Parent, Subject};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::StrayDash,
    severity: Severity::Error,
    explanation: "A dash starts a list, or a new item of one, where the line was meant as a plain entry.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
  - image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(crate) fn message(subject: &Subject, parent: Parent) -> Message {
    let consequence = if parent.is_item {
        "a dash starts a new item"
    } else {
        "that is not a list"
    };
    let message = format!("{} {}, but {consequence}.", subject.belong(), parent.place());
    Message::new(&RULE, message, subject.agree("Remove the dash", "Remove the dashes"))
}
