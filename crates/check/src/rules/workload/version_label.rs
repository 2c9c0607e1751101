use super::fixtures::{DEPLOYMENT, STATEFUL_SET};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::VersionLabel,
    severity: Severity::Warning,
    explanation: "A workload's selector or claim template has a label with the number of a release. Neither can be \
        changed later, so the server refuses the next release. A track such as `version: v1` is left alone, and so is \
        a workload that has the release in its name, because each release is then a new object.",
    bad: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web, app.kubernetes.io/version: 2.4.1}
  template:
    metadata:
      labels: {app: web, app.kubernetes.io/version: 2.4.1}
    spec:
      containers: [{name: web, image: 'web:2.4.1'}]
",
    good: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, app.kubernetes.io/version: 2.4.1}
    spec:
      containers: [{name: web, image: 'web:2.4.1'}]
",
};

const KEYS: [&str; 4] = ["app.kubernetes.io/version", "helm.sh/chart", "chart", "version"];

#[derive(Hash)]
struct Fault {
    place: &'static str,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        let place = self.place;
        format!(
            "{subject} changes with each release, but a {place} can never be changed, so the next upgrade is refused. \
             Leave it out of the {place}. A workload that is already running has to be deleted for that."
        )
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "DeploymentSpec.selector StatefulSetSpec.selector DaemonSetSpec.selector",
        |cx, selector| check_labels(cx, selector.get("matchLabels"), "selector"),
    ),
    // The server validates no claim template before 1.34, so no hook runs inside one.
    on("StatefulSetSpec", |cx, spec| {
        for claim in items_at(spec, "volumeClaimTemplates") {
            check_labels(cx, claim.at("metadata.labels"), "claim template");
        }
    }),
];

/// Reports only the first, since a chart brings its own version and its application's together.
fn check_labels<'a>(cx: &mut Context<'a>, labels: Option<Node<'a>>, place: &'static str) {
    let name = string_at(cx.root, "metadata.name");
    for label in labels.into_iter().flat_map(Node::entries) {
        let value = label.value.as_str().unwrap_or_default();
        if KEYS.contains(&label.name()) && is_release(value) && !has_digits_of(name, value) {
            return cx.report(label.value, Fault { place });
        }
    }
}

/// Whether it has a number such as `2.4`.
fn is_release(value: &str) -> bool {
    let mut triples = value.as_bytes().windows(3);
    triples.any(|triple| matches!(triple, [b'0'..=b'9', b'.', b'0'..=b'9']))
}

/// Whether `name` has the major and minor number of `release`, as `web-2-4` and `web-v24` have of `2.4.1`.
fn has_digits_of(name: &str, release: &str) -> bool {
    let digits = |text: &str| text.matches(|c: char| c.is_ascii_digit()).collect::<String>();
    let major_and_minor: String = release.split('.').take(2).map(digits).collect();
    // `web-v2` stands for `2.0`.
    let wanted = major_and_minor.strip_suffix('0').unwrap_or(&major_and_minor);
    digits(name).contains(wanted)
}

pub(super) static CASES: &[Case] = &[
    bad(
        DEPLOYMENT,
        "selector: {matchLabels: {chart: a-1.2.0}}, template: {metadata: {labels: {chart: a-1.2.0}}}",
    ),
    good(
        DEPLOYMENT,
        "selector: {matchLabels: {version: v1}}, template: {metadata: {labels: {version: v1}}}",
    ),
    good(
        DEPLOYMENT.at(""),
        "metadata: {name: a-1-2}, \
         spec: {selector: {matchLabels: {version: 1.2.3}}, template: {metadata: {labels: {version: 1.2.3}}}}",
    ),
    bad(
        STATEFUL_SET,
        "volumeClaimTemplates: [{metadata: {name: d, labels: {helm.sh/chart: a-1.2.0, version: 3.1.0}}, \
         spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]",
    ),
];
