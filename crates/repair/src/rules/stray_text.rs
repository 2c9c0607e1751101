use manifix_check::Rule;
use manifix_diagnostic::Severity;

use super::Wording;

pub(crate) static RULE: Rule = Rule {
    code: "stray-text",
    severity: Severity::Error,
    explanation: "A shell command, the end of a here-document or a Markdown fence was copied along with the manifest.",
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
    Wording::new(&RULE, message, if count == 1 { "Remove the line" } else { "Remove these lines" })
}
