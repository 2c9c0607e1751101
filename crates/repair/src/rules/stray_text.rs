use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::Wording;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::StrayText,
    severity: Severity::Error,
    explanation: "A shell command, the end of a here-document, a Markdown fence, a caption or line numbers were \
        copied along with the manifest.",
    bad: "\
cat <<EOF | kubectl apply -f -
apiVersion: v1
kind: Namespace
metadata:
  name: shop
EOF
",
    good: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
",
};

pub(crate) fn wording(line: &str, count: usize) -> Wording {
    let message = match line.starts_with(['`', '~']) {
        true => "This line is a Markdown fence, not YAML.",
        false => "This line was copied along with the manifest, and is not YAML.",
    };
    Wording::new(
        &RULE,
        message,
        if count == 1 {
            "Remove the line"
        } else {
            "Remove these lines"
        },
    )
}

pub(crate) fn prose() -> Wording {
    Wording::new(
        &RULE,
        "This text stood beside the manifest, and is not YAML.",
        "Make it a comment",
    )
}

pub(crate) fn margin() -> Wording {
    Wording::new(
        &RULE,
        "Each line starts with a number or a mark that was copied along with it.",
        "Remove them",
    )
}
