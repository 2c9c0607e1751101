use super::spec::{enclosing_pod, names};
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

#[derive(Hash)]
enum Fault {
    UsedByPod,
    UsedTwice,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::UsedByPod => format!("{subject} can be used by a container, but not by the Pod as a whole."),
            Self::UsedTwice => "The container already uses this claim.".into(),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.resourceClaims", |cx, claims| {
        cx.unique_in(claims, "name", "claim")
    }),
    on("PodResourceClaim", check_pod_claim),
    on("ResourceRequirements.claims", check_container_claims),
];

/// Each claim of a container is compared with all before it, which takes quadratic time. Later ones are not checked.
const MAX_CHECKED_CLAIMS: usize = 256;

fn check_pod_claim<'a>(cx: &mut Context<'a>, claim: Node<'a>) {
    cx.format(non_zero_at(claim, "name"), formats::dns_label);
    let sources = ["resourceClaimName", "resourceClaimTemplateName"];
    if cx.exactly_one(claim, &sources).is_some() {
        for source in sources {
            cx.format(claim.get(source), formats::dns_subdomain);
        }
    }
}

fn check_container_claims<'a>(cx: &mut Context<'a>, claims: Node<'a>) {
    if cx.enclosing("Container").is_none() {
        cx.forbid(claims, Fault::UsedByPod);
        return;
    }
    let pod_claims = names(items_at(enclosing_pod(cx), "resourceClaims"));
    let mut earlier_uses: Vec<ClaimUse> = Vec::new();
    for claim in claims.items().take(MAX_CHECKED_CLAIMS) {
        let Some(name) = claim.get("name") else { continue };
        cx.reference(name, pod_claims.clone(), "resource claim");
        cx.format(non_zero_at(claim, "request"), formats::dns_label);

        let this_use = ClaimUse {
            name: name.as_str(),
            request: string_at(claim, "request"),
        };
        if earlier_uses.iter().any(|earlier| earlier.overlaps(&this_use)) {
            cx.report(name, Fault::UsedTwice);
        }
        earlier_uses.push(this_use);
    }
}

/// An item of a container's `claims`.
struct ClaimUse<'a> {
    name: Option<&'a str>,
    /// Empty if the container uses all of the claim's requests.
    request: &'a str,
}

impl ClaimUse<'_> {
    fn overlaps(&self, other: &Self) -> bool {
        let shares_a_request = self.request == other.request || self.request.is_empty() || other.request.is_empty();
        self.name == other.name && shares_a_request
    }
}

const RESOURCES: Fixture = Fixture(
    "{apiVersion: v1, kind: Pod, metadata: {name: a}, \
    spec: {containers: [{name: c, image: i, resources: {}}], resourceClaims: [{name: g, resourceClaimName: g}]}}",
    "/spec/containers/0/resources",
);

pub(super) static CASES: &[Case] = &[
    good(RESOURCES, "claims: [{name: g, request: a}, {name: g, request: b}]").since(34),
    bad(RESOURCES, "claims: [{name: g, request: a}, {name: g}]").since(34),
    bad(POD, "resourceClaims: [{name: g}]").since(34),
    bad(
        POD,
        "resourceClaims: [{name: g, resourceClaimName: g, resourceClaimTemplateName: ''}]",
    )
    .since(34),
];
