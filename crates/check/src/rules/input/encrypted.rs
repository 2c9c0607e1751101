use manifix_diagnostic::Span;

use super::SOPS_PREFIX;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::Encrypted,
    severity: Severity::Info,
    explanation: "SOPS has encrypted this object, so its encrypted values and its `sops` block were not checked. The \
        rest was. No fix is offered in such a file, because SOPS cannot decrypt one that has been edited. Check the \
        output of `sops decrypt` instead.",
    bad: "\
apiVersion: v1
kind: Secret
metadata:
  name: login
data:
  password: ENC[AES256_GCM,data:c2hvcA==,iv:aXY=,tag:dGFn,type:str]
sops:
  mac: ENC[AES256_GCM,data:bWFj,iv:aXY=,tag:dGFn,type:str]
",
    good: "\
apiVersion: v1
kind: Secret
metadata:
  name: login
data:
  password: c2hvcA==
",
};

#[derive(Hash)]
struct Fault;

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        "Not checked: the values that SOPS has encrypted. This file gets no fixes, which would break it.".into()
    }
}

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, check_document)];

/// Replaces the findings that are only due to the encryption with one note.
fn check_document<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    let Some(sops) = root.entry("sops") else { return };
    if !sops.value.source().contains(SOPS_PREFIX) {
        return;
    }
    let is_encrypted = |field| string_at(root, field).starts_with(SOPS_PREFIX);
    if is_encrypted("apiVersion") || is_encrypted("kind") {
        // Nothing can be said of an object whose kind is hidden.
        cx.findings.clear();
    }
    let text = root.document().text();
    cx.findings
        .retain(|finding| !sops.span().contains(finding.span) && !depends_on_encrypted_value(text, finding));
    cx.findings.push(Finding::on_span(RULE.id(), sops.key.span(), Fault));
}

fn depends_on_encrypted_value(text: &str, finding: &Finding) -> bool {
    if finding
        .labels
        .iter()
        .any(|label| is_on_encrypted_line(text, label.span))
    {
        return true;
    }
    // SOPS leaves keys as they are.
    let is_about_a_key = matches!(finding.cause, Cause::UnknownField { .. } | Cause::MissingField { .. });
    !is_about_a_key && is_on_encrypted_line(text, finding.span)
}

fn is_on_encrypted_line(text: &str, span: Span) -> bool {
    let rest_of_line = text[span.start..].lines().next().unwrap_or_default();
    rest_of_line.contains(SOPS_PREFIX)
}

pub(super) static CASES: &[Case] = &[bad(
    FILE,
    "apiVersion: ENC[AES256_GCM,data:a]\nkind: ENC[AES256_GCM,data:b]\nsops:\n  mac: ENC[AES256_GCM,data:c]\n",
)];
