use super::{METADATA, is_validated};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidAnnotation,
    severity: Severity::Error,
    explanation: "An annotation's key must look like a label's, and an object's annotations may take 256 KiB in all.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    last editor: Ada
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    last-editor: Ada
",
};

#[derive(Hash)]
struct TooLarge {
    bytes: usize,
}

impl Violation for TooLarge {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} holds {} bytes, and the limit is {MAX_BYTES}.", self.bytes)
    }
}

pub(super) static HOOKS: &[Hook] = &[on("ObjectMeta.annotations", check_annotations)];

/// The server refuses an object whose annotations take more, keys and values together.
const MAX_BYTES: usize = 256 * 1024;

fn check_annotations<'a>(cx: &mut Context<'a>, annotations: Node<'a>) {
    if !is_validated(cx) {
        return;
    }
    let mut bytes = 0;
    for annotation in annotations.entries() {
        cx.format(annotation.key, formats::annotation_key);
        bytes += annotation.name().len() + annotation.value.as_str().map_or(0, str::len);
    }
    if bytes > MAX_BYTES {
        cx.forbid(annotations, TooLarge { bytes });
    }
}

pub(super) static CASES: &[Case] = &[
    good(METADATA, "annotations: {Example.com/Note: any text at all}"),
    bad(METADATA, "annotations: {example.com/a/b: c}"),
];
