use std::hash::DefaultHasher;

use super::fixtures::{DEPLOYMENT, STATEFUL_SET};
use crate::rules::pod::container::padded_image;
use crate::rules::pod::spec::is_pod;
use crate::rules::prelude::*;
use crate::violation::Fingerprint;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DoomedTemplate,
    severity: Severity::Warning,
    explanation: "The server accepts this workload, but will refuse every Pod that is made from its template. It \
        checks a template less closely than a Pod, and before Kubernetes 1.34 hardly checks that of a StatefulSet.",
    bad: "\
apiVersion: batch/v1
kind: Job
metadata:
  name: report
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: report
        image: \"busybox:1.37 \"
",
    good: "\
apiVersion: batch/v1
kind: Job
metadata:
  name: report
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: report
        image: \"busybox:1.37\"
",
};

/// A violation that the server finds only once it makes a Pod from the template.
struct InTemplate<'a>(Box<dyn Violation + 'a>);

impl Violation for InTemplate<'_> {
    fn message(&self, subject: Subject) -> String {
        format!(
            "{} The workload is accepted, but none of its Pods will be.",
            self.0.message(subject)
        )
    }
}

impl Fingerprint for InTemplate<'_> {
    fn fingerprint(&self, hasher: &mut DefaultHasher) {
        self.0.as_ref().fingerprint(hasher);
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("Container.image", check_image),
    on("StatefulSetSpec.template", check_stateful_set),
];

fn check_image<'a>(cx: &mut Context<'a>, image: Node<'a>) {
    if !is_pod(cx)
        && let Some(finding) = padded_image(cx, image)
    {
        cx.push(as_warning(finding));
    }
}

/// Before 1.34, turns the errors in the Pod into warnings.
fn check_stateful_set<'a>(cx: &mut Context<'a>, template: Node<'a>) {
    let Some(pod) = template.get("spec") else { return };
    if cx.since(34) {
        return;
    }
    let pod_span = pod.span().cover(pod.primary_span());
    let is_error_in_pod = |finding: &Finding| finding.is_error() && pod_span.contains(finding.span);

    // A template that does not decode is refused in every version.
    let stops_decoding = |finding: &Finding| matches!(finding.rule.code, RuleCode::UnknownField | RuleCode::WrongType);
    if cx
        .findings
        .iter()
        .any(|finding| is_error_in_pod(finding) && stops_decoding(finding))
    {
        return;
    }
    // `restartPolicy` is the one field of the template that the server has always checked.
    let restart_policy = pod.get("restartPolicy").map(Node::primary_span);
    let is_accepted = |finding: &Finding| is_error_in_pod(finding) && Some(finding.span) != restart_policy;
    let findings = std::mem::take(&mut cx.findings).into_iter();
    cx.findings = findings
        .map(|finding| {
            if is_accepted(&finding) {
                as_warning(finding)
            } else {
                finding
            }
        })
        .collect();
}

/// Makes an error of a Pod into the warning that its template gets.
pub(crate) fn as_warning(finding: Finding) -> Finding {
    Finding {
        rule: RULE.id(),
        violation: Box::new(InTemplate(finding.violation)),
        ..finding
    }
}

const OLD_POD: Fixture = STATEFUL_SET.at("/spec/template/spec");

pub(super) static CASES: &[Case] = &[
    bad(DEPLOYMENT.at("/spec/template/spec/containers/0"), "image: 'nginx '"),
    bad(OLD_POD, "dnsPolicy: Cluster").until(33),
    bad(OLD_POD, "dnsPolicy: Cluster")
        .reported_as(RuleCode::InvalidEnum)
        .since(34),
    bad(
        OLD_POD,
        "containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: /v}]}]",
    )
    .until(33),
    bad(OLD_POD, "restartPolicy: always").reported_as(RuleCode::InvalidEnum),
    bad(OLD_POD, "hostPID: 1").reported_as(RuleCode::WrongType),
];
