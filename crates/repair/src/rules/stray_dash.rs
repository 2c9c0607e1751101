use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::{Lines, Parent, Wording};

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

pub(crate) fn wording(lines: &Lines, parent: Parent) -> Wording {
    let consequence = if parent.is_item {
        "a dash starts a new item"
    } else {
        "that is not a list"
    };
    let message = format!("{} {}, but {consequence}.", lines.belong(), parent.place());
    Wording::new(&RULE, message, lines.agree("Remove the dash", "Remove the dashes"))
}
