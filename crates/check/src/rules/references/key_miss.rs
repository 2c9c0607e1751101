use manifix_diagnostic::FileDiagnostic;

use super::index::Key;
use super::likeness::is_typo;
use super::members::Request;
use super::source::{Placed, Scope};
use super::summary::{Address, Class};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::KeyMiss,
    severity: Severity::Warning,
    explanation: "A variable or a volume asks for a key that its ConfigMap or Secret does not have. Unless the \
        reference is `optional`, the container does not start.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {log-level: debug}
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: shop
    env:
    - name: LOG_LEVEL
      valueFrom:
        configMapKeyRef: {name: settings, key: log_level}
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {log-level: debug}
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: shop
    env:
    - name: LOG_LEVEL
      valueFrom:
        configMapKeyRef: {name: settings, key: log-level}
",
};

/// Bounds the references of one object that are searched for the keys that it already uses, since that is done for
/// each key that is missing. A key that only a later one uses may be offered as a fix.
const MAX_SEARCHED_LINKS: usize = 200;

pub(super) static HOOKS: &[Hook] = &[];

pub(super) fn check(request: &Request) -> Option<FileDiagnostic> {
    let key = &request.written.text;
    let holders = request.holders_without(&|holder| holder.has_member_named(key))?;
    let holder = holders[0];
    if may_get_more_keys(request, holder) {
        return None;
    }
    let message = format!(
        "The {} {} has no key {}.",
        holder.kind,
        backticked(&holder.name.text),
        backticked(key)
    );
    // Short of a typo, a key is not the one meant if the object uses it elsewhere, or only one of them names a file.
    let is_ruled_out = |other: &str| {
        !is_typo(key, other) && (key.contains('.') != other.contains('.') || is_used(request, holder, other))
    };
    request.report(RULE.id(), message, &holders, &is_ruled_out)
}

/// Whether a generator, or a resource such as an ExternalSecret, may write to `holder`.
fn may_get_more_keys<'s>(request: &Request<'_, 's>, holder: &'s Placed<'s>) -> bool {
    let name = &holder.name.text;
    let namesakes = request
        .index
        .find(Key::Name(Class::Custom, name), holder, Scope::Folder);
    let has_writer = namesakes.is_none_or(|all| all.iter().any(|resource| resource.kind.contains(&holder.kind)));
    has_writer || request.index.surroundings().generates(holder.source.file, name)
}

fn is_used(request: &Request, holder: &Placed, key: &str) -> bool {
    request.from.links.iter().take(MAX_SEARCHED_LINKS).any(|link| {
        let is_to_holder = matches!(link.address, Address::Name(_)) && link.describes(holder);
        is_to_holder && link.members.iter().any(|member| member.text == key)
    })
}

/// A file with a Secret `db` that has these fields, and a Pod that has this volume.
macro_rules! secret_and_volume {
    ($secret:literal, $volume:literal) => {
        concat!(
            "{apiVersion: v1, kind: Secret, metadata: {name: db}, ",
            $secret,
            "}\n---\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\n\
            spec: {containers: [{name: c, image: i}], volumes: [{name: v, ",
            $volume,
            "}]}"
        )
    };
}

pub(super) static CASES: &[Case] = &[
    bad(
        FILE,
        secret_and_volume!(
            "stringData: {user: a, host: b}",
            "secret: {secretName: db, items: [{key: token, path: t}]}"
        ),
    ),
    bad(
        FILE,
        secret_and_volume!(
            "data: {user: YQ==}",
            "projected: {sources: [{secret: {name: db, items: [{key: username, path: u}]}}]}"
        ),
    ),
    good(
        FILE,
        secret_and_volume!(
            "stringData: {user: a}",
            "secret: {secretName: db, items: [{key: user, path: u}]}"
        ),
    ),
    good(
        FILE,
        secret_and_volume!(
            "stringData: {user: a}",
            "secret: {secretName: db, optional: true, items: [{key: token, path: t}]}"
        ),
    ),
    good(
        FILE,
        secret_and_volume!(
            "type: Opaque",
            "secret: {secretName: db, items: [{key: token, path: t}]}"
        ),
    ),
    good(
        FILE,
        secret_and_volume!(
            "stringData: {user: a}",
            "configMap: {name: db, items: [{key: token, path: t}]}"
        ),
    ),
];
