use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::{Lines, Parent, Wording};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::UnderIndented,
    severity: Severity::Error,
    explanation: "Lines are indented too little, so they fall outside the block that they belong in. The server then \
        calls them unknown fields, or the parser stops.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
  volumes:
  - name: logs
    hostPath:
    path: /var/log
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
  volumes:
  - name: logs
    hostPath:
      path: /var/log
",
};

pub(crate) fn wording(lines: &Lines, parent: Parent) -> Wording {
    let title = match parent.is_top() {
        true => format!("Line {} up with the rest", lines.pronoun()),
        false => format!("Indent {} under {}", lines.pronoun(), parent.noun()),
    };
    Wording::new(&RULE, format!("{} {}.", lines.belong(), parent.place()), title)
        .labelling_parent(lines.agree("it belongs here", "they belong here"))
}

/// For lines that the block around them has no place for, even once they are in line.
pub(crate) fn out_of_line(lines: &Lines) -> Wording {
    let message = format!(
        "{} {} indented too little to line up with the lines above.",
        lines.subject(),
        lines.agree("is", "are")
    );
    Wording::new(&RULE, message, format!("Line {} up", lines.pronoun()))
}
