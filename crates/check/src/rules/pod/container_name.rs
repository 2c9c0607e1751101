use super::spec::is_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidContainer,
    severity: Severity::Error,
    explanation: "A container's name has up to 63 lower-case letters, digits and `-`. In a Pod, its image must not \
        start or end with white space.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web_server
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web-server
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("Container.name", |cx, name| _ = cx.format(name, formats::dns_label)),
    on("Container.image", |cx, image| {
        if let Some(finding) = padded_image(cx, image).filter(|_| is_pod(cx)) {
            cx.push(finding);
        }
    }),
];

pub(crate) fn padded_image<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Finding<'a>> {
    let image = node.as_str().filter(|image| image.trim() != *image)?;
    Some(
        cx.fault(node, "must not start or end with white space")
            .with_replacement(node, image.trim(), true),
    )
}

pub(super) static CASES: &[Case] = &[bad(CONTAINER, "name: a.b"), bad(CONTAINER, "image: 'nginx '")];
