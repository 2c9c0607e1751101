use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::wording::{Message, Parent, Subject};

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

pub(crate) fn message(subject: &Subject, parent: Parent) -> Message {
    let (directly, preposition) = if parent.is_top_level() {
        ("", "to")
    } else {
        ("directly ", "into")
    };
    let message = format!(
        "{} {directly}{}, but {} indented too far.",
        subject.belong(),
        parent.place(),
        subject.agree("is", "are")
    );
    let title = format!("Outdent {} {preposition} {}", subject.pronoun(), parent.noun());
    Message::new(&RULE, message, title).with_parent_label(subject.agree("it belongs here", "they belong here"))
}

/// For lines that will not belong in the block around them even once they line up with it.
pub(crate) fn misaligned(subject: &Subject) -> Message {
    let message = format!(
        "{} {} indented too far to line up with the lines above.",
        subject.noun(),
        subject.agree("is", "are")
    );
    Message::new(&RULE, message, format!("Line {} up", subject.pronoun()))
}
