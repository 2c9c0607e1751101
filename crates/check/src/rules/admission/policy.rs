use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidAdmissionPolicy,
    severity: Severity::Error,
    explanation: "An admission policy says which resources it matches, and has validations, audit annotations or \
        mutations. Its variables are CEL identifiers, and a message is one line. The CEL itself is not compiled.",
    bad: "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: replicas
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE]}
  variables:
  - {name: max-replicas, expression: \"5\"}
  validations:
  - expression: object.spec.replicas <= 5
",
    good: "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: replicas
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE]}
  variables:
  - {name: maxReplicas, expression: \"5\"}
  validations:
  - expression: object.spec.replicas <= 5
",
};

const RESERVED: &str = "as break const continue else false for function if import in let loop namespace null package \
    return true var void while";

pub(super) static HOOKS: &[Hook] = &[
    on("ValidatingAdmissionPolicy MutatingAdmissionPolicy", |cx, policy| {
        _ = cx.require(policy, "spec.matchConstraints.resourceRules", &[])
    }),
    on("ValidatingAdmissionPolicySpec", |cx, spec| {
        if non_zero_at(spec, "auditAnnotations").is_none() {
            cx.require(spec, "validations", &[]);
        }
    }),
    on("MutatingAdmissionPolicySpec", |cx, spec| {
        cx.require(spec, "mutations", &[]);
        cx.require(spec, "reinvocationPolicy", &["Never", "IfNeeded"]);
    }),
    on(
        "MutatingAdmissionPolicySpec.matchConstraints MutatingAdmissionPolicyBindingSpec.matchResources",
        |cx, matches| {
            let operations = items_at(matches, "resourceRules").flat_map(|rule| items_at(rule, "operations"));
            operations.for_each(|operation| cx.one_of(operation, &["*", "CONNECT", "CREATE", "UPDATE"]));
        },
    ),
    on("Mutation", |cx, mutation| {
        cx.tagged_union(
            mutation,
            "patchType",
            &[("ApplyConfiguration", "applyConfiguration"), ("JSONPatch", "jsonPatch")],
        );
    }),
    on("ApplyConfiguration JSONPatch", |cx, patch| {
        _ = cx.require(patch, "expression", &[])
    }),
    on("ParamKind", |cx, kind| {
        let (api_version, name) = (cx.require(kind, "apiVersion", &[]), cx.require(kind, "kind", &[]));
        cx.format(api_version, group_and_version);
        cx.format(name, formats::kind_name);
    }),
    on("Variable.name", |cx, name| _ = cx.format(name, identifier)),
    on(
        "Variable.expression Validation.expression Validation.messageExpression AuditAnnotation.valueExpression",
        |cx, cel| {
            cx.format(cel, formats::not_blank);
        },
    ),
    on("Validation.message", |cx, message| {
        _ = cx.format(message, formats::one_line_message)
    }),
    on("Validation.reason", |cx, reason| {
        cx.one_of(reason, &["Forbidden", "Invalid", "RequestEntityTooLarge"])
    }),
    on("ValidatingAdmissionPolicySpec.auditAnnotations", |cx, annotations| {
        cx.max_items(annotations, 20);
        cx.named_items(annotations, "key", formats::label_value, "key");
    }),
];

fn group_and_version(text: &str) -> formats::Verdict {
    let (group, version) = text.split_once('/').unwrap_or(("", text));
    if !group.is_empty() {
        formats::dns_subdomain(group).map_err(|flaw| format!("has a group that {flaw}"))?;
    }
    formats::dns_1035_label(version).map_err(|flaw| format!("has a version that {flaw}"))
}

fn identifier(name: &str) -> formats::Verdict {
    formats::identifier(name)?;
    formats::demand(
        RESERVED.split(' ').all(|word| word != name),
        "is a reserved word of CEL",
    )
}

const POLICY: Fixture = Fixture(
    "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: a}, \
    spec: {validations: [{expression: 'true'}], matchConstraints: \
    {resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    lacks(POLICY, "matchConstraints: null").since(30),
    lacks(POLICY, "validations: []").since(30),
    good(
        POLICY,
        "validations: [], auditAnnotations: [{key: k, valueExpression: 'null'}]",
    )
    .since(30),
    bad(POLICY, "variables: [{name: namespace, expression: '1'}]").since(30),
    bad(POLICY, "validations: [{expression: 'true', message: \"a\\nb\"}]").since(30),
    bad(POLICY, "validations: [{expression: 'true', reason: Unauthorized}]")
        .reported_as(RuleCode::InvalidEnum)
        .since(30),
    bad(POLICY, "paramKind: {apiVersion: example.com, kind: K}").since(30),
];
