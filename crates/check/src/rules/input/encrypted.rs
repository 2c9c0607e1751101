use manifix_diagnostic::Span;

use super::SOPS_VALUE;
use crate::lookup::string_at as text_of;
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

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, |cx, root| {
    let Some(sops) = root
        .entry("sops")
        .filter(|sops| sops.value.source().contains(SOPS_VALUE))
    else {
        return;
    };
    let text = root.document().text();
    let is_on_encrypted_line = |span: Span| {
        text[span.start..]
            .lines()
            .next()
            .is_some_and(|it| it.contains(SOPS_VALUE))
    };
    let hides_kind = ["apiVersion", "kind"]
        .iter()
        .any(|key| text_of(root, key).starts_with(SOPS_VALUE));
    cx.findings.retain(|finding| {
        let is_about_a_key = matches!(finding.cause, Cause::UnknownField { .. } | Cause::MissingField { .. });
        let rests_on_encrypted_value = finding.labels.iter().any(|label| is_on_encrypted_line(label.span))
            || (!is_about_a_key && is_on_encrypted_line(finding.span));
        !hides_kind && !rests_on_encrypted_value && !sops.span().contains(finding.span)
    });
    let message = "Not checked: the values that SOPS has encrypted. This file gets no fixes, which would break it.";
    cx.findings.push(Finding::on_span(RULE.id(), sops.key.span(), message));
})];

pub(super) static CASES: &[Case] = &[bad(
    FILE,
    "apiVersion: ENC[AES256_GCM,data:a]\nkind: ENC[AES256_GCM,data:b]\nsops:\n  mac: ENC[AES256_GCM,data:c]\n",
)];
