use super::frames::{DEPLOYMENT, STATEFUL_SET};
use crate::rules::pod::container_name::padded_image;
use crate::rules::pod::spec::is_pod;
use crate::rules::prelude::*;
use crate::rules::structure::{unknown_field, wrong_type};

pub(super) static RULE: Rule = Rule {
    code: "doomed-template",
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

const CONSEQUENCE: &str = " The workload is accepted, but none of its Pods will be.";

pub(super) static HOOKS: &[Hook] = &[
    on("Container.image", |cx, image| {
        if let Some(mut finding) = padded_image(cx, image).filter(|_| !is_pod(cx)) {
            finding.diagnostic.message += CONSEQUENCE;
            cx.report(finding);
        }
    }),
    on("StatefulSetSpec.template", |cx, template| {
        if let Some(pod) = template.get("spec").filter(|_| !cx.since(34)) {
            soften(cx, pod);
        }
    }),
];

/// Turns the errors in `pod` into warnings, unless it fails to decode, which makes it refused all the same.
fn soften(cx: &mut Context, pod: Node) {
    let span = pod.span().cover(pod.headline());
    let policy = pod.get("restartPolicy").map(Node::headline);
    let diagnostics = cx.findings.iter_mut().map(|finding| &mut finding.diagnostic);
    let errors: Vec<_> = diagnostics.filter(|found| found.is_error() && span.contains(found.span)).collect();
    if errors.iter().any(|error| [unknown_field::RULE.code, wrong_type::RULE.code].contains(&error.code)) {
        return;
    }
    for error in errors.into_iter().filter(|error| Some(error.span) != policy) {
        (error.code, error.severity) = (RULE.code, RULE.severity);
        error.message += CONSEQUENCE;
    }
}

const OLD_POD: Frame = STATEFUL_SET.at("/spec/template/spec");

pub(super) static CASES: &[Case] = &[
    bad(DEPLOYMENT.at("/spec/template/spec/containers/0"), "image: 'nginx '"),
    bad(OLD_POD, "dnsPolicy: Cluster").until(33),
    bad(OLD_POD, "dnsPolicy: Cluster").reported_as("invalid-enum").since(34),
    bad(OLD_POD, "containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: /v}]}]").until(33),
    bad(OLD_POD, "restartPolicy: always").reported_as("invalid-enum"),
    bad(OLD_POD, "hostPID: 1").reported_as("wrong-type"),
];
