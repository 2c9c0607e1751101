use super::spec::{names, pod};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidResourceClaim,
    severity: Severity::Error,
    explanation: "Each of a Pod's `resourceClaims` has a name of its own and one source, and a container can use \
        only the claims that its Pod lists.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resources:
      claims: [{name: gpu}]
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resources:
      claims: [{name: gpu}]
  resourceClaims:
  - {name: gpu, resourceClaimTemplateName: one-gpu}
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.resourceClaims", |cx, claims| {
        cx.unique_in(claims, "name", "claim")
    }),
    on("PodResourceClaim", |cx, claim| {
        cx.format(non_zero_at(claim, "name"), formats::dns_label);
        let sources = ["resourceClaimName", "resourceClaimTemplateName"];
        if cx.exactly_one(claim, &sources).is_some() {
            sources
                .iter()
                .for_each(|source| _ = cx.format(claim.get(source), formats::dns_subdomain));
        }
    }),
    on("ResourceRequirements.claims", |cx, claims| {
        if cx.enclosing("Container").is_none() {
            return cx.forbid_interim(claims, "can be used by a container, but not by the Pod as a whole");
        }
        let mut earlier = Vec::new();
        for claim in claims.items().take(256) {
            let Some(name) = claim.get("name") else { continue };
            cx.reference(name, names(items_at(pod(cx), "resourceClaims")), "resource claim");
            cx.format(non_zero_at(claim, "request"), formats::dns_label);
            // A claim without a `request` stands for all of its requests.
            let request = string_at(claim, "request");
            let overlaps = |other: &str| other == request || other.is_empty() || request.is_empty();
            if earlier
                .iter()
                .any(|&(known, other)| known == name.as_str() && overlaps(other))
            {
                cx.say(name, "The container already uses this claim.");
            }
            earlier.push((name.as_str(), request));
        }
    }),
];

const CLAIMING: Fixture = Fixture(
    "{apiVersion: v1, kind: Pod, metadata: {name: a}, \
    spec: {containers: [{name: c, image: i, resources: {}}], resourceClaims: [{name: g, resourceClaimName: g}]}}",
    "/spec/containers/0/resources",
);

pub(super) static CASES: &[Case] = &[
    good(CLAIMING, "claims: [{name: g, request: a}, {name: g, request: b}]").since(34),
    bad(CLAIMING, "claims: [{name: g, request: a}, {name: g}]").since(34),
    bad(POD, "resourceClaims: [{name: g}]").since(34),
    bad(
        POD,
        "resourceClaims: [{name: g, resourceClaimName: g, resourceClaimTemplateName: ''}]",
    )
    .since(34),
];
