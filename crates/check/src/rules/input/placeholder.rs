use manifix_diagnostic::Span;

use super::refused_value;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::Placeholder,
    severity: Severity::Error,
    explanation: "A placeholder such as `${NAME}` stands where the server cannot take it. kubectl substitutes \
        nothing: run `envsubst` or the like first. Where any string will do, as in a shell command, a placeholder \
        is left alone.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${APP}-settings
  namespace: ${NAMESPACE}
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: web-settings
  namespace: shop
",
};

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, |cx, root| {
    let text = root.document().text();
    let mut spans = Vec::new();
    cx.findings.retain(|finding| {
        let value = match finding.cause {
            // It may stand for a whole list or map.
            Cause::WrongType { node, .. } if node.as_str().is_some_and(is_placeholder) => Some(node.span()),
            _ => refused_value(cx.schema, text, finding),
        };
        let found = value.and_then(|value| find(text, value));
        spans.extend(found);
        found.is_none()
    });
    spans.sort_by_key(|&it| it);
    spans.dedup();
    let Some((&first, others)) = spans.split_first() else {
        return;
    };
    let message = format!(
        "{} has not been replaced, and kubectl substitutes nothing.",
        backticked(first.of(text))
    );
    let finding = others
        .iter()
        .fold(Finding::on_span(RULE.id(), first, message), |finding, &span| {
            finding.label(span, "nor has this")
        });
    cx.findings.push(finding);
})];

/// Whether `value` is one placeholder and nothing else.
pub fn is_placeholder(value: &str) -> bool {
    let whole = Span::new(0, value.len());
    find(value, whole) == Some(whole)
}

/// The first `${name}`, `$(name)` or `$NAME` in `span`.
fn find(text: &str, span: Span) -> Option<Span> {
    let written = span.of(text);
    written.match_indices('$').take(16).find_map(|(at, _)| {
        let rest = &written[at + 1..];
        let name_length = |name: &str| {
            let length = name
                .bytes()
                .take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
                .count();
            (length > 1 && name.starts_with(char::is_uppercase)).then_some(length)
        };
        let length = match rest.bytes().next()? {
            b'{' => rest.find('}')? + 1,
            // Kustomize's variables may be in lower case. With a space it is a shell's command.
            b'(' => {
                rest.find([')', ' '])
                    .filter(|&end| end > 1 && rest[end..].starts_with(')'))?
                    + 1
            }
            // A password may have a dollar sign in its middle.
            _ => name_length(rest).filter(|_| !written[..at].ends_with(char::is_alphanumeric))?,
        };
        Some(Span::new(span.start + at, span.start + at + 1 + length))
    })
}

pub(super) static CASES: &[Case] = &[
    bad(
        CONTAINER,
        "name: $APP, imagePullPolicy: '${POLICY:-Always}', ports: [{containerPort: $(PORT)}]",
    ),
    good(
        CONTAINER,
        "image: '${REGISTRY}/web', args: ['echo ${HOME} $USER $(POD)']",
    ),
    bad(CONTAINER, "args: '${ARGS}'"),
    bad(CONTAINER, "name: $(app-name)"),
    bad(CONTAINER, "command: echo $HOME").reported_as(RuleCode::WrongType),
    bad(CONTAINER, "name: a$BC").reported_as(RuleCode::InvalidContainer),
];
