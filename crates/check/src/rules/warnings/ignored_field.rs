use manifix_schema::TypeId;
use manifix_yaml::Entry;

use crate::Finding;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: "ignored-field",
    severity: Severity::Warning,
    explanation: "Below `items` or `additionalProperties` in a CustomResourceDefinition's schema, the server drops \
        an unknown field silently, even under strict validation.",
    bad: "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: baskets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Basket, plural: baskets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          fruit:
            type: array
            items: {type: string, maxlength: 20}
",
    good: "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: baskets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Basket, plural: baskets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          fruit:
            type: array
            items: {type: string, maxLength: 20}
",
};

pub(super) static HOOKS: &[Hook] = &[];

pub(crate) fn finding(entry: Entry, parent: TypeId) -> Finding {
    let message = format!("{} is not a field of a schema. The server drops it silently.", code(entry.name()));
    RULE.finding(entry.key.span(), message).because(Cause::UnknownField { entry, parent })
}

pub(super) static CASES: &[Case] = &[];
