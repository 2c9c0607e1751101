use manifix_check::cases::{Case, bad, good};
use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::fixtures::{LEGS, MUTATING_POLICY, NOTES, POLICY, ROOT, SELECTOR, SPEC, TRICK, WEBHOOK};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::InvalidCel,
    severity: Severity::Error,
    explanation: "A CEL expression does not compile: in a CRD's `x-kubernetes-validations`, an `XValidation` marker, an \
        admission policy, a webhook's match condition or a device selector. It must parse, use only the variables, \
        fields and functions that the chosen version has there, and give the right type.",
    bad: crd!(
        "
            properties: {workers: {type: integer}}
            x-kubernetes-validations:
            - rule: self.workers = 1
"
    ),
    good: crd!(
        "
            properties: {workers: {type: integer}}
            x-kubernetes-validations:
            - rule: self.workers == 1
"
    ),
};

pub(super) static CASES: &[Case] = &[

    // Syntax
    bad(SPEC, rule!("self.legs > 0 and true")).since(25),
    bad(SPEC, rule!("(self.legs > 0")).since(25),
    bad(SPEC, rule!(r"self.name.matches('^\\d+$')")).since(25),
    bad(SPEC, rule!("has(self['name'])")).since(25),
    // Names
    bad(SPEC, rule!("legs > 0")).since(25),
    bad(SPEC, rule!("len(self.name) > 0")).since(25),
    bad(SPEC, rule!("self.legs == oldSelf.leg")).since(25),
    bad(SPEC, rule!("self.spec.legs > 0")).since(25),
    bad(SPEC, rule!("self.max-age > 0")).since(25),
    good(SPEC, rule!("self.max__dash__age > 0")).since(25),
    bad(SPEC, rule!("has(self.notes)")).since(25),
    bad(NOTES, rule!("true")).since(25),
    bad(LEGS, rule!("self.legs > 0")).since(25),
    bad(ROOT, rule!("self.metadata.namespace == 'a'")).since(25),
    good(ROOT, rule!("self.metadata.name.startsWith(self.kind)")).since(25),
    bad(TRICK, rule!("self == oldSelf")).since(25),
    // Types
    bad(SPEC, rule!("self.legs == '4'")).since(25),
    bad(SPEC, rule!("self.name != null")).since(25),
    bad(SPEC, rule!("self.tricks.contains('sit')")).since(25),
    bad(SPEC, rule!("self.legs")).since(25),
    bad(SPEC, rule!("self.legs in [2, 4.0]")).since(25),
    bad(SPEC, "x-kubernetes-validations: [{rule: 'true', messageExpression: self.legs}]").since(27),
    good(SPEC, rule!("(has(self.tricks) ? self.tricks : []).size() < 9 && dyn(self.legs) != 4.5")).since(25),
    // Constants
    bad(SPEC, rule!("duration('5min') > duration('1s')")).since(25),
    bad(SPEC, rule!("self.name.matches('^(?!-)')")).since(25),
    bad(SPEC, rule!("'%d'.format([self.name]) != ''")).since(30),
    // Releases
    bad(SPEC, rule!("[2, 1].sort() == [1, 2]")).since(25).until(34),
    good(SPEC, rule!("[2, 1].sort() == [1, 2]")).since(35),
    bad(SPEC, rule!("isIP(self.name)")).since(25).until(30),
    good(SPEC, rule!("isIP(self.name)")).since(31),
    good(SPEC, rule!("self.?legs.orValue(4) < 4.5")).since(29),
    // Admission
    bad(POLICY, "validations: [{expression: 'self.spec.replicas < 5'}]").since(30),
    bad(POLICY, "validations: [{expression: 'params.limit < 5'}]").since(30),
    good(POLICY, "paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: 'params.limit < 5'}]").since(30),
    bad(POLICY, "validations: [{expression: object.spec.hostNetwork}]").since(30),
    bad(POLICY, "validations: [{expression: \"variables.limit == '5'\"}]").since(30),
    bad(POLICY, "matchConditions: [{name: a, expression: 'variables.limit > 0'}]").since(30),
    bad(POLICY, "validations: [{expression: 'true', messageExpression: \"authorizer.path('/').check('get').reason()\"}]").since(30),
    bad(WEBHOOK, "matchConditions: [{name: a, expression: \"request.userInfo.userName != 'a'\"}]").since(28),
    good(WEBHOOK, "matchConditions: [{name: a, expression: \"authorizer.requestResource.check('get').allowed()\"}]").since(28),
    good(MUTATING_POLICY, "mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: 'Object{spec: Object.spec{a: 1}}'}}]").since(36),
    bad(MUTATING_POLICY, "mutations: [{patchType: JSONPatch, jsonPatch: {expression: \"JSONPatch{op: 'add'}\"}}]").since(36),
    // Devices
    bad(SELECTOR, "expression: \"device.capacity['a.example'].memory > quantity('1Gi')\"").since(34),
    good(SELECTOR, "expression: \"cel.bind(own, device.attributes['a.example'], own.isFast)\"").since(34),
];
