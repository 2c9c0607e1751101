use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::wording::{Message, Parent, Subject};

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

pub(crate) fn message(subject: &Subject, parent: Parent) -> Message {
    let message = format!("{} {}.", subject.belong(), parent.place());
    let title = if parent.is_top_level() {
        format!("Line {} up with the rest", subject.pronoun())
    } else {
        format!("Indent {} under {}", subject.pronoun(), parent.noun())
    };
    Message::new(&RULE, message, title).with_parent_label(subject.agree("it belongs here", "they belong here"))
}

/// For lines that will not belong in the block around them even once they line up with it.
pub(crate) fn misaligned(subject: &Subject) -> Message {
    let message = format!(
        "{} {} indented too little to line up with the lines above.",
        subject.noun(),
        subject.agree("is", "are")
    );
    Message::new(&RULE, message, format!("Line {} up", subject.pronoun()))
}
