//! Guesses which values are Kubernetes clients, and whether they read from the manager's cache.

use std::collections::HashSet;

use manifix_go::ast::Expression;

use super::{Analysis, Body, PackageRef, TypeName};
use crate::syntax::{as_call, callee, embeds};

/// Parts of the names of clients that talk to another cluster, or to none.
const OTHER_CLUSTER_HINTS: &[&str] = &["remote", "workload", "fake"];
/// Parts of the names of clients that read from the API server, and not from the cache.
const UNCACHED_HINTS: &[&str] = &["reader", "uncached", "noncach", "nocach", "direct", "live"];
/// controller-runtime's interfaces that a local type may embed in order to act as a client.
const CLIENT_INTERFACES: &[&str] = &["Client", "Reader", "Writer"];

impl<'a> Analysis<'a> {
    /// Whether a value may be a client of the cluster that the operator runs in.
    pub(super) fn may_be_client(&self, body: &Body<'a>, value: &'a Expression) -> bool {
        if self.text_contains_any(body, value, OTHER_CLUSTER_HINTS) {
            return false;
        }
        let Some(name) = self.type_name_of(body, value) else {
            return true;
        };
        if let Some(local) = self.local_type(name) {
            let fields = local.declared.fields();
            return CLIENT_INTERFACES.iter().any(|interface| embeds(fields, interface));
        }
        match name.package {
            PackageRef::Path(path) => path.starts_with("sigs.k8s.io/controller-runtime"),
            PackageRef::Local(_) | PackageRef::Qualifier(_) => true,
        }
    }

    pub(super) fn is_named_like_client(&self, body: &Body<'a>, value: &'a Expression) -> bool {
        self.text_contains_any(body, value, &["client"])
    }

    /// A client reads from the cache unless it, or an argument that a caller passes for it, seems not to.
    pub(super) fn reads_from_cache(&self, body: &Body<'a>, client: &'a Expression) -> bool {
        let find_uncached = |body: &Body<'a>, value| self.seems_uncached(body, value).then_some(());
        let uncached = self.evaluate_through_callers(body, client, find_uncached);
        uncached.iter().all(Option::is_none)
    }

    fn seems_uncached(&self, body: &Body<'a>, client: &'a Expression) -> bool {
        let constructor = body.latest_value(client).and_then(as_call).map(callee);
        self.text_contains_any(body, client, UNCACHED_HINTS)
            || matches!(constructor, Some("New" | "GetAPIReader"))
            || self
                .type_name_of(body, client)
                .is_some_and(|name| name.name == "Reader")
    }

    /// The types of all literals in the functions that switch the manager's cache off for some kinds.
    pub(super) fn uncached_kinds(&self) -> HashSet<TypeName<'a>> {
        let mut kinds = HashSet::new();
        for body in &self.bodies {
            if !body.mentions("DisableFor") && !body.mentions("ClientDisableCacheFor") {
                continue;
            }
            for literal in &body.literals {
                let literal_type = self.resolve_type(body.file, &literal.typ);
                if let Some(name) = literal_type.and_then(|resolved| resolved.name()) {
                    kinds.insert(name);
                }
            }
        }
        kinds
    }

    /// Whether the source text of an expression, put in lower case, contains one of `hints`.
    fn text_contains_any(&self, body: &Body, expression: &Expression, hints: &[&str]) -> bool {
        let file = self.file(body.file);
        let text = file.span(expression).of(file.text()).to_lowercase();
        hints.iter().any(|hint| text.contains(hint))
    }
}
