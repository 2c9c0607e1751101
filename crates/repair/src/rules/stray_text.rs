use manifix_diagnostic::{Rule, RuleCode, Severity, Span};

use crate::wording::{Message, titles};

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

/// For fences and shell lines. The diagnostic is on the first, and `other_lines` get a label each.
pub(crate) fn wrappers(first_line: &str, other_lines: &[Span]) -> Message {
    let text = if first_line.starts_with(['`', '~']) {
        "This line is a Markdown fence, not YAML."
    } else {
        "This line was copied along with the manifest, and is not YAML."
    };
    let title = if other_lines.is_empty() {
        "Remove the line"
    } else {
        "Remove these lines"
    };
    let mut message = Message::new(&RULE, text, title);
    for &line in other_lines {
        message = message.with_label(line, "nor is this");
    }
    message
}

pub(crate) fn prose() -> Message {
    Message::new(
        &RULE,
        "This text stood beside the manifest, and is not YAML.",
        titles::COMMENT_OUT,
    )
}

pub(crate) fn line_prefixes() -> Message {
    Message::new(
        &RULE,
        "Each line starts with a number or a mark that was copied along with it.",
        "Remove them",
    )
}
