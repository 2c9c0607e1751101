use manifix_diagnostic::FileDiagnostic;

use super::index::{Index, Key};
use super::source::{Pairing, Placed, Scope};
use super::summary::is_literal;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DuplicateObject,
    severity: Severity::Warning,
    explanation: "Two objects that are applied together have the same kind, namespace and name. kubectl lets the \
        later one replace the earlier, and Kustomize refuses to build. Copies for different environments, and \
        variants side by side, are not reported.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data: {port: '80'}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data: {queue: orders}
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data: {port: '80'}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: worker
data: {queue: orders}
",
};

pub(super) static HOOKS: &[Hook] = &[];

pub(super) fn check<'s>(index: &Index<'s>, objects: &'s [Placed<'s>], found: &mut Vec<FileDiagnostic>) {
    for folder in objects.chunk_by(|one, next| one.shares(Scope::Folder, next)) {
        let mut unexplained = Vec::new();
        for object in folder {
            let copies = earlier_copies(index, object);
            match copies
                .iter()
                .find(|copy| pairing(index, copy, object) == Pairing::Together)
            {
                Some(copy) => found.extend(report(object, copy)),
                None => unexplained.extend(copies.first().map(|&copy| (object, copy))),
            }
        }
        // A folder of variants, or one with a bundle beside its parts, repeats many objects. Here there is one repeat,
        // which has a file of its own and also stands among other objects, and a third file refers to it.
        if let [(object, copy)] = unexplained[..]
            && pairing(index, copy, object) == Pairing::Unknown
            && object.is_used_in_folder.get()
            && copy.is_used_in_folder.get()
            && has_company(folder, object) != has_company(folder, copy)
        {
            found.extend(report(object, copy));
        }
    }
}

/// Whether the file of `object` has other objects.
fn has_company(folder: &[Placed], object: &Placed) -> bool {
    folder.iter().filter(|other| other.shares(Scope::File, object)).count() > 1
}

fn earlier_copies<'s>(index: &Index<'s>, object: &'s Placed<'s>) -> Vec<&'s Placed<'s>> {
    let name = &object.name.text;
    let mut copies = Vec::new();
    if name.is_empty() || !is_literal(name) {
        return copies;
    }
    for &other in index
        .find(Key::Name(object.class, name), object, Scope::Folder)
        .unwrap_or_default()
    {
        if std::ptr::eq(other, object) {
            break;
        }
        if other.kind == object.kind && other.api_version == object.api_version && other.namespace == object.namespace {
            copies.push(other);
        }
    }
    copies
}

fn pairing(index: &Index, one: &Placed, other: &Placed) -> Pairing {
    if one.shares(Scope::File, other) {
        return Pairing::Together;
    }
    index.surroundings().pairing(one.source.file, other.source.file)
}

fn report(object: &Placed, copy: &Placed) -> Option<FileDiagnostic> {
    let message = format!(
        "The {} {} is defined twice, and only one can exist.",
        backticked(&object.kind),
        backticked(&object.name.text)
    );
    let mut diagnostic = object.report(RULE.id(), &object.name, message)?;
    diagnostic.labels.extend(copy.label(&copy.name, "also defined here"));
    Some(diagnostic)
}

pub(super) static CASES: &[Case] = &[
    good(
        FILE,
        "{apiVersion: v1, kind: Secret, metadata: {name: a}}\n---\n\
        {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
    ),
    good(
        FILE,
        "{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: dev}}\n---\n\
        {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: prod}}",
    ),
];
