use manifix_diagnostic::FileDiagnostic;

use super::index::{Index, Key};
use super::likeness::{added_word, have_same_stem, is_typo};
use super::source::{Placed, Scope};
use super::summary::{Address, Class, Link, Name, is_literal, may_become};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::NameMiss,
    severity: Severity::Warning,
    explanation: "A reference names an object that is in none of the files, while one close by nearly fits. That one \
        has a similar name, or the same name with another kind or namespace. This is checked for an autoscaler's \
        target, the Service of an Ingress or a route, a binding's role, and service accounts.",
    bad: "\
apiVersion: v1
kind: ServiceAccount
metadata:
  name: sweeper
---
apiVersion: v1
kind: Pod
metadata:
  name: sweep
spec:
  serviceAccountName: sweper
  containers: [{name: sweep, image: shop}]
",
    good: "\
apiVersion: v1
kind: ServiceAccount
metadata:
  name: sweeper
---
apiVersion: v1
kind: Pod
metadata:
  name: sweep
spec:
  serviceAccountName: sweeper
  containers: [{name: sweep, image: shop}]
",
};

/// Bounds the subjects of a binding that are compared with each other. With more, their namespaces are not checked.
const MAX_SUBJECTS: usize = 200;

pub(super) static HOOKS: &[Hook] = &[];

/// Checks a reference by name that leads to nothing.
pub(super) fn check<'s>(index: &Index<'s>, from: &Placed, link: &Link, name: &'s Name) -> Option<FileDiagnostic> {
    // Most Secrets are kept out of the repository, and many ConfigMaps are generated.
    if matches!(link.class, Class::ConfigMap | Class::Secret) || is_in_every_cluster(link.class, &name.name.text) {
        return None;
    }
    let reference = Reference {
        index,
        from,
        link,
        name,
    };
    reference.check_namesakes().or_else(|| reference.check_similar_names())
}

fn is_in_every_cluster(class: Class, name: &str) -> bool {
    match class {
        Class::ServiceAccount => name == "default",
        Class::Service => name == "kubernetes",
        Class::Role => name.starts_with("system:") || matches!(name, "view" | "edit" | "admin" | "cluster-admin"),
        _ => false,
    }
}

struct Reference<'r, 's> {
    index: &'r Index<'s>,
    from: &'r Placed<'r>,
    link: &'r Link,
    name: &'s Name,
}

impl Reference<'_, '_> {
    /// Looks for an object that has the name, but another kind or namespace.
    fn check_namesakes(&self) -> Option<FileDiagnostic> {
        let Self {
            index,
            from,
            link,
            name,
        } = *self;
        let namesakes = index.find(Key::Name(link.class, &name.name.text), from, Scope::Folder)?;
        let [namesake] = namesakes else { return None };

        if let Some(kind) = &name.kind
            && kind.text != namesake.kind
        {
            let is_meant = link.may_reach(namesake) && !namesake.is_taken(from) && is_literal(&kind.text);
            if !is_meant || index.may_be_supplied(from, &name.name.text) {
                return None;
            }
            let message = format!(
                "{} is a {} in these files, not a {}.",
                backticked(&name.name.text),
                backticked(&namesake.kind),
                backticked(&kind.text)
            );
            let mut diagnostic = from.report(RULE.id(), kind, message)?;
            diagnostic.labels.extend(namesake.label(&namesake.name, "defined here"));
            // It can bind nothing but a ClusterRole.
            if from.kind != "ClusterRoleBinding" {
                diagnostic.fixes.extend(from.replacement(kind, &namesake.kind));
            }
            return Some(diagnostic);
        }

        let namespace = name.namespace.as_ref()?;
        // Kustomize's `namespace` moves an account, and with it the subjects that name it.
        if self.has_sibling_for(namesake) || index.may_be_supplied(namesake, &namespace.text) {
            return None;
        }
        let message = format!(
            "The {} {} is in the namespace {}, not {}.",
            namesake.kind,
            backticked(&name.name.text),
            backticked(&namesake.namespace),
            backticked(&namespace.text)
        );
        let mut diagnostic = from.report(RULE.id(), namespace, message)?;
        diagnostic.labels.extend(namesake.label(&namesake.name, "defined here"));
        diagnostic
            .fixes
            .extend(from.replacement(namespace, &namesake.namespace));
        Some(diagnostic)
    }

    /// Whether the object also refers to `target` itself. It then means two different objects.
    fn has_sibling_for(&self, target: &Placed) -> bool {
        let leads_there =
            |link: &Link| matches!(link.address, Address::Name(_)) && link.describes(target) && link.may_reach(target);
        let links = &self.from.links;
        target.is_taken(self.from) && (links.len() > MAX_SUBJECTS || links.iter().any(leads_there))
    }

    fn check_similar_names(&self) -> Option<FileDiagnostic> {
        let Self {
            index,
            from,
            link,
            name,
        } = *self;
        for scope in Scope::FOR_EVIDENCE {
            let mut typos = Vec::new();
            let mut similar = Vec::new();
            for &candidate in index.find(Key::Class(link.class), from, scope)? {
                if !name.allows_kind_of(candidate) || !link.may_reach(candidate) {
                    continue;
                }
                // A placeholder may come to be the name that is sought.
                if scope.is_near() && may_become(&candidate.name.text, &name.name.text) {
                    return None;
                }
                if !link.reaches(candidate) {
                    continue;
                }
                if self.is_typo_of(candidate, scope) {
                    typos.push(candidate);
                } else if scope.is_near() && self.is_other_wording_of(candidate) {
                    similar.push(candidate);
                }
            }
            let candidates = if typos.is_empty() { similar } else { typos };
            if !candidates.is_empty() {
                return self.report_similar(&candidates);
            }
        }
        None
    }

    fn is_typo_of(&self, candidate: &Placed, scope: Scope) -> bool {
        let is_related = scope.is_near()
            || self.link.shares_named_namespace(candidate)
            || (scope == Scope::Neighborhood && !candidate.is_taken(self.from));
        is_related && is_typo(&self.name.name.text, &candidate.name.text)
    }

    /// Whether the names differ by a word, as `web` and `web-svc` do, and nothing else explains that.
    fn is_other_wording_of(&self, candidate: &Placed) -> bool {
        let (written, meant) = (&self.name.name.text, &candidate.name.text);
        let added = added_word(written, meant);
        if candidate.is_taken(self.from) || (added.is_none() && !have_same_stem(written, meant)) {
            return false;
        }
        // The word may be a kustomization's `namePrefix` or `nameSuffix`.
        let is_affix = added.is_some_and(|word| self.index.may_be_supplied(candidate, word));
        !is_affix && !self.index.may_be_made_by_controller(self.from, written)
    }

    /// Reports the first of the `candidates`, with a fix if they all have one name.
    fn report_similar(&self, candidates: &[&Placed]) -> Option<FileDiagnostic> {
        let written = &self.name.name;
        let meant = candidates[0];
        if self.index.may_be_supplied(self.from, &written.text) {
            return None;
        }
        let message = format!(
            "No {} in these files is named {}, but one is named {}.",
            backticked(&meant.kind),
            backticked(&written.text),
            backticked(&meant.name.text)
        );
        let mut diagnostic = self.from.report(RULE.id(), written, message)?;
        diagnostic.labels.extend(meant.label(&meant.name, "defined here"));
        if candidates.iter().all(|other| other.name.text == meant.name.text) {
            diagnostic
                .fixes
                .extend(self.from.replacement(written, &meant.name.text));
        }
        Some(diagnostic)
    }
}

/// A file with a ServiceAccount `bot` and a Role `reader` in `shop`, and a RoleBinding there with these fields.
macro_rules! binding {
    ($role:literal, $subjects:literal) => {
        concat!(
            "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: bot, namespace: shop}\n---\n\
            apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: reader, namespace: shop}\n---\n\
            apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {name: a, namespace: shop}\n\
            roleRef: ",
            $role,
            "\nsubjects: ",
            $subjects
        )
    };
}

pub(super) static CASES: &[Case] = &[
    bad(FILE, binding!("{kind: Role, name: raeder}", "[]")),
    bad(FILE, binding!("{kind: ClusterRole, name: reader}", "[]")),
    good(FILE, binding!("{kind: Role, name: writer}", "[]")),
    good(FILE, binding!("{kind: Role, name: reader2}", "[]")),
    bad(
        FILE,
        binding!("{kind: Role, name: reader}", "[{kind: ServiceAccount, name: bot-sa}]"),
    ),
    bad(
        FILE,
        binding!(
            "{kind: Role, name: reader}",
            "[{kind: ServiceAccount, name: bot, namespace: ci}]"
        ),
    ),
    good(
        FILE,
        binding!(
            "{kind: Role, name: reader}",
            "[{kind: ServiceAccount, name: bot}, {kind: ServiceAccount, name: bot, namespace: ci}]"
        ),
    ),
    good(
        FILE,
        binding!("{kind: Role, name: reader}", "[{kind: User, name: bots}]"),
    ),
];
