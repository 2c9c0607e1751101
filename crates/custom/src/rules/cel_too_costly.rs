use manifix_check::cases::{Case, bad, good};
use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::fixtures::{SELECTOR, SPEC, TRICK, TRICKS};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::CelTooCostly,
    severity: Severity::Error,
    explanation: "The server estimates what a CRD's rule or a device selector could cost on the largest value that its \
        schema allows, and refuses it past a limit. A list, map or string without a bound counts as one that fills a \
        request of 3 MiB. Give it a `maxItems`, `maxProperties` or `maxLength`.",
    bad: crd!(
        "
            properties:
              topics:
                type: array
                items: {type: string}
                x-kubernetes-validations:
                - rule: self.all(topic, topic.matches('^[a-z]+(-[a-z]+)*$'))
"
    ),
    good: crd!(
        "
            properties:
              topics:
                type: array
                maxItems: 100
                items: {type: string, maxLength: 63}
                x-kubernetes-validations:
                - rule: self.all(topic, topic.matches('^[a-z]+(-[a-z]+)*$'))
"
    ),
};

pub(super) static CASES: &[Case] = &[
    bad(TRICK, rule!("self.matches('^[a-z]+$')")).since(25),
    bad(TRICKS, rule!("self.all(a, self.exists_one(b, size(a) == size(b)))")).since(25),
    bad(
        SPEC,
        "x-kubernetes-validations: [{rule: 'true', messageExpression: \"'has ' + string(self.legs)\"}]",
    )
    .since(27),
    good(
        SPEC,
        "x-kubernetes-validations: [{rule: 'true', messageExpression: \"'has %d'.format([self.legs])\"}]",
    )
    .since(30),
    // Each item costs 2, so these two are just at the limit and just past it.
    good(
        TRICKS,
        "maxItems: 5000000, items: {x-kubernetes-validations: [{rule: \"self == 'sit'\"}]}",
    )
    .since(25),
    bad(
        TRICKS,
        "maxItems: 5000001, items: {x-kubernetes-validations: [{rule: \"self == 'sit'\"}]}",
    )
    .since(25),
    bad(
        TRICKS,
        "maxItems: 5000000, items: {x-kubernetes-validations: [&rule {rule: \"self == 'sit'\"}, \
        *rule, *rule, *rule, *rule, *rule, *rule, *rule, *rule, *rule, *rule]}",
    )
    .since(25),
    bad(
        SELECTOR,
        "expression: 'device.capacity.all(a, device.capacity.all(b, device.capacity.all(c, \
        device.capacity.all(d, c == d))))'",
    )
    .since(34),
];
