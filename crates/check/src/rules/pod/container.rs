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

#[derive(Hash)]
struct PaddedImage;

impl Violation for PaddedImage {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} must not start or end with white space.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("Container.name", |cx, name| _ = cx.format(name, formats::dns_label)),
    on("Container.image", check_image),
];

fn check_image<'a>(cx: &mut Context<'a>, image: Node<'a>) {
    if is_pod(cx)
        && let Some(finding) = padded_image(cx, image)
    {
        cx.push(finding);
    }
}

/// The finding for an image with white space around it, with the fix that trims it.
pub(crate) fn padded_image<'a>(cx: &Context<'a>, image: Node<'a>) -> Option<Finding<'a>> {
    let written = image.as_str()?;
    let trimmed = written.trim();
    if trimmed == written {
        return None;
    }
    Some(
        cx.finding(image, PaddedImage)
            .with_replacement(image, trimmed, Applicability::Sure),
    )
}

pub(super) static CASES: &[Case] = &[bad(CONTAINER, "name: a.b"), bad(CONTAINER, "image: 'nginx '")];
