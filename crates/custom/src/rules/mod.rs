//! The rules, a file to each. [`resource`] reports those on custom resources, and [`definition`] runs those on CRDs.

/// A CRD for the examples, with these lines under the `spec` of its schema.
macro_rules! crd {
    ($spec:literal) => {
        concat!(
            "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.example.com
spec:
  group: example.com
  names: {kind: Queue, plural: queues}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object",
            $spec
        )
    };
    ($spec:literal, $resource:literal) => {
        concat!(
            crd!($spec),
            "---\napiVersion: example.com/v1\nkind: Queue\nmetadata:\n  name: orders\nspec:",
            $resource
        )
    };
}

/// A change for a case, which gives a schema this one rule.
macro_rules! rule {
    ($rule:literal) => {
        concat!("x-kubernetes-validations: [{rule: \"", $rule, "\"}]")
    };
}

pub(crate) mod definition;
mod fixtures;
mod nodes;
pub(crate) mod resource;

mod cel_rule;
pub(crate) mod cel_too_costly;
mod conversion_missing;
pub(crate) mod crd_too_large;
pub(crate) mod invalid_cel;
mod invalid_default;
pub(crate) mod invalid_pattern;
mod repeated_list_key;
mod schema_constraint;

use manifix_check::Case;
use manifix_diagnostic::Rule;

pub static RULES: &[&Rule] = &[
    &schema_constraint::RULE,
    &repeated_list_key::RULE,
    &cel_rule::RULE,
    &invalid_pattern::RULE,
    &invalid_cel::RULE,
    &cel_too_costly::RULE,
    &invalid_default::RULE,
    &crd_too_large::RULE,
    &conversion_missing::RULE,
];

/// Every case, with the rule that it belongs to.
pub fn cases() -> impl Iterator<Item = (&'static Rule, &'static Case)> {
    let cases_by_rule = [
        (&cel_rule::RULE, cel_rule::CASES),
        (&invalid_cel::RULE, invalid_cel::CASES),
        (&cel_too_costly::RULE, cel_too_costly::CASES),
    ];
    cases_by_rule
        .into_iter()
        .flat_map(|(rule, cases)| cases.iter().map(move |case| (rule, case)))
}
