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

#[derive(Hash)]
struct DenyAndWarn;

impl Violation for DenyAndWarn {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} cannot have both `Deny` and `Warn`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "ValidatingAdmissionPolicyBinding MutatingAdmissionPolicyBinding",
        check_policy_name,
    ),
    on("ValidatingAdmissionPolicyBindingSpec", check_actions),
    on("ParamRef", check_param_ref),
];

fn check_policy_name<'a>(cx: &mut Context<'a>, binding: Node<'a>) {
    let name = cx.require(binding, "spec.policyName", &[]);
    cx.format(name, formats::dns_subdomain);
}

fn check_actions<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let Some(actions) = cx.require(spec, "validationActions", &[]) else {
        return;
    };
    cx.unique(actions.items(), "action");
    let has_action = |action| list_contains(spec, "validationActions", action);
    if has_action("Deny") && has_action("Warn") {
        cx.report(actions, DenyAndWarn);
    }
}

fn check_param_ref<'a>(cx: &mut Context<'a>, reference: Node<'a>) {
    cx.exactly_one(reference, &["name", "selector"]);
    cx.format(reference.get("name"), formats::path_segment);
    cx.require(reference, "parameterNotFoundAction", &["Deny", "Allow"]);
}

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
