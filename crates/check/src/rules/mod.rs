//! The rules. Each folder is a family of related rules, and each rule is one file in it.
//!
//! # Adding a rule
//!
//! A rule is an error only if the server refuses the object. It is a warning if the server accepts what its author
//! cannot have meant. Advice on style or security, such as against a `latest` tag, is for other tools.
//!
//! 1. Add its code to `RuleCode`, in `crates/diagnostic/src/rule_code.rs`, in alphabetical order. `PortNameDigit` is
//!    shown to users as `port-name-digit`.
//! 2. Write its file, as in the example below; `pod/host_port.rs` is a real one. Its family is that of the objects that
//!    it looks at, whatever its severity. `warnings` is for traps of YAML and of the server that span many kinds,
//!    `server_warnings` for what the server itself warns of, and `apply` for what only `kubectl apply` refuses.
//! 3. In the family's `mod.rs`, declare the module and add it to the `family!` list.
//! 4. Run `./dev snapshots`. It checks the examples and the cases, and writes the rule's messages and fixes to
//!    `crates/engine/tests/rules/snapshots/manifests/`. Read that file, and commit it. The new rule must also be silent
//!    on the examples and the fixtures of all other rules.
//! 5. Run `./dev conformance rules CODE`, which sends the examples and the cases to a real API server.
//! 6. Run `./dev reference`, which generates `docs/rules.md`, and add a line to `CHANGELOG.md`.
//!
//! A made-up rule, `pod/port_name_digit.rs`:
//!
//! ```ignore
//! use crate::rules::prelude::*;
//!
//! pub(super) static RULE: Rule = Rule {
//!     code: RuleCode::PortNameDigit,
//!     severity: Severity::Warning,
//!     explanation: "The name of a port starts with a digit, so it is easily taken for a number.",
//!     bad: "…",  // A whole manifest that breaks this rule and no other, in Kubernetes 1.34.
//!     good: "…", // The same manifest, corrected.
//! };
//!
//! // Each way to break the rule. It holds just what its message shows, and never a node or a span.
//! #[derive(Hash)]
//! enum Fault<'a> {
//!     StartsWithDigit { name: &'a str },
//! }
//!
//! // All of the rule's sentences. `subject` names the node that the finding is on: here, "`name`".
//! impl Violation for Fault<'_> {
//!     fn message(&self, subject: Subject) -> String {
//!         match self {
//!             Self::StartsWithDigit { name } => format!("{subject} starts with a digit: {}.", backticked(name)),
//!         }
//!     }
//! }
//!
//! pub(super) static HOOKS: &[Hook] = &[on("ContainerPort.name", check_name)];
//!
//! fn check_name<'a>(cx: &mut Context<'a>, node: Node<'a>) {
//!     let Some(name) = node.as_str() else { return };
//!     if name.starts_with(char::is_numeric) {
//!         cx.report(node, Fault::StartsWithDigit { name });
//!     }
//! }
//!
//! pub(super) static CASES: &[Case] = &[
//!     bad(CONTAINER, "ports: [{name: 9p, containerPort: 564}]"),
//!     good(CONTAINER, "ports: [{name: h2, containerPort: 443}]"),
//! ];
//! ```
//!
//! To offer a fix that rewrites a string, build the finding and push it. A fix that touches the layout is `repair`'s to
//! make, from the finding's [`Cause`](crate::Cause).
//!
//! ```ignore
//! let finding = cx.finding(node, Fault::StartsWithDigit { name });
//! cx.push(finding.with_replacement(node, &format!("p{name}"), Applicability::Maybe));
//! ```
//!
//! Common requirements, such as a range, a format or unique names, are methods of [`Context`](crate::Context) in
//! [`constraints`](crate::constraints). A rule that only calls those needs no `Fault`. To read the fields of a node,
//! see [`lookup`](crate::lookup).
//!
//! # Hooks
//!
//! `on(places, function)` calls the function at each of the places, which are separated by white space. A place is
//! named by its Go type, so the rule holds wherever that type is used: in a Pod, a Deployment or a CronJob.
//!
//! | Place | The function gets |
//! |---|---|
//! | `"Probe"` | Each object of this Go type |
//! | `"core/v1.Probe"` | The same, but only from this package |
//! | `"Probe.periodSeconds"` | The value of this field, if it is set and has the right type |
//! | `"PodSpec.containers[]"` | Each item of this list, or each value of this map, that has the right type |
//! | `"*"` | Each Kubernetes object, whatever its kind |
//! | `DOCUMENT` | The root of each document, be it an object or a List |
//!
//! A hook runs after everything below its place has been checked. Values below it may still be absent or of the wrong
//! type. The walk has reported those, so a rule passes over them in silence. No hook runs below a field that the
//! server does not validate, such as `status`.
//!
//! # Cases
//!
//! A case is a small change to a valid manifest, which is called a fixture. `Fixture(manifest, pointer)` names the map
//! that the change goes into, by a JSON pointer. The prelude has `POD` (a Pod's `spec`) and `CONTAINER`, and families
//! have their own. The change is the inside of a YAML map in braces: maps merge, lists replace, and `null` removes.
//!
//! ```ignore
//! const SERVICE: Fixture =
//!     Fixture("{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}", "/spec");
//!
//! bad(SERVICE, "ports: [{port: 70000}]"),            // One finding, of this rule.
//! good(SERVICE, "ports: [{port: 65535}]"),           // No finding.
//! lacks(SERVICE, "ports: null"),                     // One `missing-field`.
//! bad(SERVICE, "type: nodeport").reported_as(RuleCode::InvalidEnum), // One finding, of another rule.
//! bad(SERVICE.at("/metadata"), "name: A"),           // The change goes into another map.
//! bad(POD, "hostUsers: false").since(25).until(32),  // It holds only in 1.25 to 1.32.
//! bad(FILE, "404: Not Found"),                       // No fixture: this is the whole file.
//! ```

/// Registers the rules of a family. Each of the modules has a `RULE`, its `HOOKS` and its `CASES`.
macro_rules! family {
    ($($rule:ident),* $(,)?) => {
        pub(super) static RULES: &[&manifix_diagnostic::Rule] = &[$(&$rule::RULE),*];
        pub(super) static HOOKS: &[(manifix_diagnostic::RuleId, &[crate::hooks::Hook])] =
            &[$(($rule::RULE.id(), $rule::HOOKS)),*];
        pub(super) static CASES: &[(&manifix_diagnostic::Rule, &[crate::Case])] =
            &[$((&$rule::RULE, $rule::CASES)),*];
    };
}

/// Registers the families, whose hooks run in this order where they share a place.
///
/// It makes several lists and not one, so that the linker can leave out those that nothing reads.
macro_rules! families {
    (cel_kinds: [$($of_cel_kinds:ident),*], others: [$($family:ident),* $(,)?]) => {
        static RULES: &[&[&Rule]] = &[structure::RULES, $($family::RULES,)* $($of_cel_kinds::RULES),*];
        static HOOKS_OF_CEL_KINDS: &[&[(RuleId, &[Hook])]] = &[$($of_cel_kinds::HOOKS),*];
        static OTHER_HOOKS: &[&[(RuleId, &[Hook])]] = &[$($family::HOOKS),*];
        static CASES: &[&[(&Rule, &[Case])]] = &[$($family::CASES,)* $($of_cel_kinds::CASES),*];
    };
}

mod access;
mod admission;
mod apply;
mod capacity;
mod cluster;
mod crd;
mod data;
mod devices;
pub(crate) mod input;
mod metadata;
mod network;
mod pod;
mod references;
mod server_warnings;
mod storage;
pub(crate) mod structure;
mod versions;
pub(crate) mod warnings;
mod workload;

// `input` comes last, because it replaces what the others have found.
families! {
    cel_kinds: [admission, crd, devices],
    others: [
        metadata, pod, workload, data, network, storage, access, capacity, cluster, versions, warnings,
        server_warnings, apply, references, input,
    ]
}

/// What nearly every rule's file needs.
mod prelude {
    pub(super) use manifix_diagnostic::{Rule, RuleCode, Severity};
    pub(super) use manifix_yaml::{Node, Value};

    pub(super) use crate::cases::{CONTAINER, Case, FILE, Fixture, POD, bad, good, lacks};
    pub(super) use crate::finding::Applicability;
    pub(super) use crate::hooks::{DOCUMENT, Hook, on};
    pub(super) use crate::lookup::{entries_at, is_true, items_at, list_contains, non_zero_at, string_at};
    pub(super) use crate::quantity::Quantity;
    pub(super) use crate::{Cause, Context, Finding, Subject, Violation, formats};
    pub(super) use manifix_diagnostic::wording::{backticked, list};
}

use manifix_diagnostic::{Rule, RuleId};

use crate::Case;
use crate::hooks::Hook;
pub use input::placeholder::excuse as excuse_placeholder;
pub use input::{no_object::diagnostic as no_object, placeholder::is_placeholder};
pub use references::{Pairing, Scopes, Source, Summary, Surroundings, check_references};
pub use structure::not_checked::mentions_cel_kind;

/// Every rule of this crate.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    RULES.iter().copied().flatten().copied()
}

/// Every case, with the rule that it belongs to.
pub fn cases() -> impl Iterator<Item = (&'static Rule, &'static Case)> {
    CASES
        .iter()
        .copied()
        .flatten()
        .flat_map(|&(rule, cases)| cases.iter().map(move |case| (rule, case)))
}

/// Every hook, with the rule that it belongs to.
pub(crate) fn hooks() -> impl Iterator<Item = (RuleId, &'static Hook)> {
    hooks_in(HOOKS_OF_CEL_KINDS).chain(hooks_without_cel_kinds())
}

/// As [`hooks`], without those of CRDs, admission and devices.
pub(crate) fn hooks_without_cel_kinds() -> impl Iterator<Item = (RuleId, &'static Hook)> {
    hooks_in(OTHER_HOOKS)
}

fn hooks_in(families: &'static [&[(RuleId, &[Hook])]]) -> impl Iterator<Item = (RuleId, &'static Hook)> {
    let rules = families.iter().copied().flatten();
    rules.flat_map(|&(rule, hooks)| hooks.iter().map(move |hook| (rule, hook)))
}

/// The findings of a manifest in the newest version, for a test whose text has to be computed and so cannot be a case.
#[cfg(test)]
fn findings_in(text: &str) -> Vec<manifix_diagnostic::Diagnostic> {
    use manifix_schema::{Schema, Version, bundled_pack};

    let checker = crate::Checker::new(Schema::from_pack(bundled_pack(Version::NEWEST)).unwrap());
    let parsed = manifix_yaml::Document::parse(text, manifix_diagnostic::Span::new(0, text.len()));
    checker
        .check(&parsed)
        .iter()
        .map(crate::Finding::to_diagnostic)
        .collect()
}

#[cfg(test)]
fn codes_in(text: &str) -> Vec<manifix_diagnostic::RuleCode> {
    findings_in(text).iter().map(|diagnostic| diagnostic.code).collect()
}
