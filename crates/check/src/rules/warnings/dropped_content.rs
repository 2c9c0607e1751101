use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DroppedContent,
    severity: Severity::Warning,
    explanation: "kubectl reads one object from each document and silently ignores whatever follows it: lines that \
        are indented less than the first, text after a closing brace, or text after `...`.",
    bad: "  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
data:
  mode: fast
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  mode: fast
",
};

#[derive(Hash)]
struct Fault;

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        "kubectl silently ignores everything from here to the next `---`, because the object above has ended. \
         Line this up with it, or put `---` before it."
            .into()
    }
}

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, check_document)];

fn check_document<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    if let Some(first_dropped_line) = root.document().dropped() {
        let finding = Finding::on_span(RULE.id(), first_dropped_line, Fault);
        cx.push(finding.label(root.primary_span(), "the object starts here"));
    }
}

pub(super) static CASES: &[Case] = &[
    bad(
        FILE,
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n...\ntype: Opaque\n",
    ),
    good(
        FILE,
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n...\n# the end\n",
    ),
];
