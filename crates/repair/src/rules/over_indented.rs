use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::{Lines, Parent, Wording};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::OverIndented,
    severity: Severity::Error,
    explanation: "Lines are indented too far, so they fall inside a block that has no place for them.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    hostNetwork: true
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
  hostNetwork: true
",
};

pub(crate) fn wording(lines: &Lines, parent: Parent) -> Wording {
    let directly = if parent.is_top() { "" } else { "directly " };
    let message = format!(
        "{} {directly}{}, but {} indented too far.",
        lines.belong(),
        parent.place(),
        lines.agree("is", "are")
    );
    let title = format!(
        "Outdent {} {} {}",
        lines.pronoun(),
        if parent.is_top() { "to" } else { "into" },
        parent.noun()
    );
    Wording::new(&RULE, message, title).labelling_parent(lines.agree("it belongs here", "they belong here"))
}

/// For lines that the block around them has no place for, even once they are in line.
pub(crate) fn out_of_line(lines: &Lines) -> Wording {
    let message = format!(
        "{} {} indented too far to line up with the lines above.",
        lines.subject(),
        lines.agree("is", "are")
    );
    Wording::new(&RULE, message, format!("Line {} up", lines.pronoun()))
}
