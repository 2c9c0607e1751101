use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidAdmissionPolicy,
    severity: Severity::Error,
    explanation: "An admission policy says which resources it matches, and has validations, audit annotations or \
        mutations. Its variables are CEL identifiers, and a message is one line.",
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

const CEL_RESERVED_WORDS: &str = "as break const continue else false for function if import in let loop namespace \
    null package return true var void while";

/// Each `patchType` of a mutation, and the field that holds such a patch.
const PATCH_TYPES: &[(&str, &str)] = &[("ApplyConfiguration", "applyConfiguration"), ("JSONPatch", "jsonPatch")];

pub(super) static HOOKS: &[Hook] = &[
    on("ValidatingAdmissionPolicy MutatingAdmissionPolicy", |cx, policy| {
        cx.require(policy, "spec.matchConstraints.resourceRules", &[]);
    }),
    on("ValidatingAdmissionPolicySpec", check_validating_policy),
    on("MutatingAdmissionPolicySpec", check_mutating_policy),
    on(
        "MutatingAdmissionPolicySpec.matchConstraints MutatingAdmissionPolicyBindingSpec.matchResources",
        check_mutated_operations,
    ),
    on("Mutation", |cx, mutation| {
        cx.tagged_union(mutation, "patchType", PATCH_TYPES)
    }),
    on("ApplyConfiguration JSONPatch", |cx, patch| {
        cx.require(patch, "expression", &[]);
    }),
    on("ParamKind", check_param_kind),
    on("Variable.name", |cx, name| {
        cx.format(name, cel_identifier);
    }),
    on(
        "Variable.expression Validation.expression Validation.messageExpression AuditAnnotation.valueExpression",
        |cx, expression| {
            cx.format(expression, formats::not_blank);
        },
    ),
    on("Validation.message", |cx, message| {
        cx.format(message, formats::one_line_message);
    }),
    on("Validation.reason", |cx, reason| {
        cx.one_of(reason, &["Forbidden", "Invalid", "RequestEntityTooLarge"])
    }),
    on(
        "ValidatingAdmissionPolicySpec.auditAnnotations",
        check_audit_annotations,
    ),
];

fn check_validating_policy<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    if non_zero_at(spec, "auditAnnotations").is_none() {
        cx.require(spec, "validations", &[]);
    }
}

fn check_mutating_policy<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    cx.require(spec, "mutations", &[]);
    cx.require(spec, "reinvocationPolicy", &["Never", "IfNeeded"]);
}

/// A mutating policy cannot match `DELETE`.
fn check_mutated_operations<'a>(cx: &mut Context<'a>, match_resources: Node<'a>) {
    for rule in items_at(match_resources, "resourceRules") {
        for operation in items_at(rule, "operations") {
            cx.one_of(operation, &["*", "CONNECT", "CREATE", "UPDATE"]);
        }
    }
}

fn check_param_kind<'a>(cx: &mut Context<'a>, param_kind: Node<'a>) {
    let api_version = cx.require(param_kind, "apiVersion", &[]);
    let kind = cx.require(param_kind, "kind", &[]);
    cx.format(api_version, group_and_version);
    cx.format(kind, formats::kind_name);
}

fn check_audit_annotations<'a>(cx: &mut Context<'a>, annotations: Node<'a>) {
    cx.max_items(annotations, 20);
    cx.named_items(annotations, "key", formats::label_value, "key");
}

fn group_and_version(text: &str) -> formats::FormatResult {
    let (group, version) = text.split_once('/').unwrap_or(("", text));
    if !group.is_empty() {
        formats::dns_subdomain(group).map_err(|flaw| flaw.in_part("a group"))?;
    }
    formats::dns_1035_label(version).map_err(|flaw| flaw.in_part("a version"))
}

fn cel_identifier(name: &str) -> formats::FormatResult {
    formats::identifier(name)?;
    let is_reserved = CEL_RESERVED_WORDS.split(' ').any(|word| word == name);
    formats::demand(!is_reserved, "is a reserved word of CEL")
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
