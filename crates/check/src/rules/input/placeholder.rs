use manifix_diagnostic::{Diagnostic, Span};
use manifix_schema::Schema;

use super::refused_string;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::Placeholder,
    severity: Severity::Error,
    explanation: "A placeholder such as `${NAME}` stands where the server cannot take it. kubectl substitutes \
        nothing: run `envsubst` or the like first. Where any string will do, as in a shell command, a placeholder \
        is left alone. In a file that was found in a folder it is only a note, since Flux or a script may fill it in.",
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

#[derive(Hash)]
struct Fault<'a> {
    placeholder: &'a str,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        format!(
            "{} has not been replaced, and kubectl substitutes nothing.",
            backticked(self.placeholder)
        )
    }
}

/// Turns this rule's `diagnostic` of `document` into a note, for a file that may yet go through Flux or `envsubst`.
pub fn excuse(document: &str, diagnostic: &mut Diagnostic) {
    let placeholder = backticked(diagnostic.span.of(document));
    diagnostic.severity = Severity::Info;
    diagnostic.message = format!("Not checked: {placeholder}, which has to be replaced before kubectl gets it.");
    diagnostic.fixes.clear();
    for label in &mut diagnostic.labels {
        label.message = "nor this".into();
    }
}

/// Bounds the dollar signs of one value that are tried, since each may scan the rest of it.
/// A placeholder after them is not recognised, and the value keeps its own error.
const MAX_DOLLAR_SIGNS: usize = 16;

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, check_document)];

/// Replaces all the errors that placeholders cause with one.
fn check_document<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    let text = root.document().text();
    let mut placeholders = Vec::new();
    for finding in std::mem::take(&mut cx.findings) {
        match placeholder_behind(cx.schema, text, &finding) {
            Some(placeholder) => placeholders.push(placeholder),
            None => cx.findings.push(finding),
        }
    }
    placeholders.sort();
    placeholders.dedup();

    let Some((&first, others)) = placeholders.split_first() else {
        return;
    };
    let placeholder = first.of(text);
    let mut finding = Finding::on_span(RULE.id(), first, Fault { placeholder });
    for &other in others {
        finding = finding.label(other, "nor has this");
    }
    cx.findings.push(finding);
}

/// The placeholder that causes `finding`, if one does.
fn placeholder_behind(schema: &Schema, text: &str, finding: &Finding) -> Option<Span> {
    let value = match finding.cause {
        // A value that is only a placeholder may stand for a whole list or map.
        Cause::WrongType { node, .. } if node.as_str().is_some_and(is_placeholder) => node.span(),
        _ => refused_string(schema, text, finding)?,
    };
    first_placeholder(text, value)
}

/// Whether `value` is one placeholder and nothing else.
pub fn is_placeholder(value: &str) -> bool {
    let whole = Span::new(0, value.len());
    first_placeholder(value, whole) == Some(whole)
}

/// The first `${name}`, `$(name)` or `$NAME` in the part `within` of `text`.
fn first_placeholder(text: &str, within: Span) -> Option<Span> {
    let value = within.of(text);
    for (dollar, _) in value.match_indices('$').take(MAX_DOLLAR_SIGNS) {
        if let Some(length) = length_after_dollar(&value[..dollar], &value[dollar + 1..]) {
            let start = within.start + dollar;
            return Some(Span::new(start, start + 1 + length));
        }
    }
    None
}

/// How much of the text `after` a dollar sign belongs to a placeholder. `None` if the sign starts none.
fn length_after_dollar(before: &str, after: &str) -> Option<usize> {
    if after.starts_with('{') {
        return Some(after.find('}')? + 1);
    }
    if after.starts_with('(') {
        // Kustomize's variables may be in lower case. With a space it is a shell's command.
        let end = after.find([')', ' '])?;
        let is_variable = end > 1 && after[end..].starts_with(')');
        return is_variable.then_some(end + 1);
    }
    // A password may have a dollar sign in its middle.
    if before.ends_with(char::is_alphanumeric) {
        return None;
    }
    let is_name_byte = |byte: &u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_');
    let name_length = after.bytes().take_while(is_name_byte).count();
    let is_variable = name_length > 1 && after.starts_with(char::is_uppercase);
    is_variable.then_some(name_length)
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
