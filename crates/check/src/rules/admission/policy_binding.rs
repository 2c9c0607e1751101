use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidPolicyBinding,
    severity: Severity::Error,
    explanation: "The binding of an admission policy names the policy, and what to do when it fails: `Audit`, and \
        `Deny` or `Warn`. It finds parameters by `name` or by `selector`, and says what to do without any.",
    bad: "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: replicas
spec:
  policyName: replicas
  validationActions: [Deny, Warn]
",
    good: "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: replicas
spec:
  policyName: replicas
  validationActions: [Deny]
",
};

pub(super) static HOOKS: &[Hook] = &[
    on(
        "ValidatingAdmissionPolicyBinding MutatingAdmissionPolicyBinding",
        |cx, binding| {
            let policy = cx.require(binding, "spec.policyName", &[]);
            cx.format(policy, formats::dns_subdomain);
        },
    ),
    on("ValidatingAdmissionPolicyBindingSpec", |cx, spec| {
        let Some(actions) = cx.require(spec, "validationActions", &[]) else {
            return;
        };
        cx.unique(actions.items(), "action");
        if ["Deny", "Warn"]
            .iter()
            .all(|action| list_contains(spec, "validationActions", action))
        {
            cx.refuse(actions, "cannot have both `Deny` and `Warn`");
        }
    }),
    on("ParamRef", |cx, reference| {
        cx.exactly_one(reference, &["name", "selector"]);
        cx.format(reference.get("name"), formats::path_segment);
        cx.require(reference, "parameterNotFoundAction", &["Deny", "Allow"]);
    }),
];

const BINDING: Fixture = Fixture(
    "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: a}, \
    spec: {policyName: p, validationActions: [Deny]}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    lacks(BINDING, "validationActions: null").since(30),
    lacks(BINDING, "policyName: null").since(30),
    lacks(BINDING, "paramRef: {name: p}").since(30),
    bad(
        BINDING,
        "paramRef: {name: p, selector: {}, parameterNotFoundAction: Deny}",
    )
    .since(30),
];
