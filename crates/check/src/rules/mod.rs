//! A folder to a family, a file to a rule.

/// Registers the rules of a family. Each module has a `RULE`, its `HOOKS` and its `CASES`.
macro_rules! family {
    ($($rule:ident),* $(,)?) => {
        pub(super) static RULES: &[&manifix_diagnostic::Rule] = &[$(&$rule::RULE),*];
        pub(super) static HOOKS: &[(manifix_diagnostic::RuleId, &[crate::hooks::Hook])] = &[$(($rule::RULE.id(), $rule::HOOKS)),*];
        pub(super) static CASES: &[(&manifix_diagnostic::Rule, &[crate::Case])] = &[$((&$rule::RULE, $rule::CASES)),*];
    };
}

/// Three lists and not one, so that the linker can leave out the prose and the cases where nothing reads them.
macro_rules! families {
    ($($family:ident),* $(,)?) => {
        static RULES: &[&[&Rule]] = &[structure::RULES, $($family::RULES),*];
        static HOOKS: &[&[(RuleId, &[Hook])]] = &[$($family::HOOKS),*];
        static CASES: &[&[(&Rule, &[Case])]] = &[$($family::CASES),*];
    };
}

mod access;
mod admission;
mod capacity;
mod cluster;
mod crd;
mod data;
mod devices;
pub(crate) mod input;
mod metadata;
mod network;
mod pod;
mod relations;
mod storage;
pub(crate) mod structure;
mod versions;
pub(crate) mod warnings;
mod workload;

// `input` comes last, because it replaces what the others have found.
families![
    metadata, pod, workload, data, network, storage, devices, access, capacity, cluster, admission, crd, versions,
    warnings, relations, input
];

/// What nearly every rule's file needs.
mod prelude {
    pub(super) use manifix_diagnostic::{Rule, RuleCode, Severity};
    pub(super) use manifix_yaml::{Node, Value};

    pub(super) use crate::cases::{CONTAINER, Case, FILE, Fixture, POD, bad, good, lacks};
    pub(super) use crate::hooks::{DOCUMENT, Hook, on};
    pub(super) use crate::lookup::{entries_at, is_true, items_at, list_contains, non_zero_at, string_at};
    pub(super) use crate::quantity::Quantity;
    pub(super) use crate::{Cause, Context, Finding, Subject, Violation, formats};
    pub(super) use manifix_diagnostic::wording::{backticked, list};
}

use manifix_diagnostic::{Rule, RuleId};

use crate::Case;
use crate::hooks::Hook;
pub use input::{no_object::diagnostic as no_object, placeholder::is_placeholder};
pub use relations::Summary;

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    RULES.iter().copied().flatten().copied()
}

/// The further examples of every rule.
pub fn cases() -> impl Iterator<Item = (&'static Rule, &'static Case)> {
    CASES
        .iter()
        .copied()
        .flatten()
        .flat_map(|&(rule, cases)| cases.iter().map(move |case| (rule, case)))
}

pub(crate) fn hooks() -> impl Iterator<Item = (RuleId, &'static Hook)> {
    HOOKS
        .iter()
        .copied()
        .flatten()
        .flat_map(|&(rule, hooks)| hooks.iter().map(move |hook| (rule, hook)))
}
