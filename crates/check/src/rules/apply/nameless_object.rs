use super::METADATA;
use crate::rules::metadata::is_stored;
use crate::rules::metadata::name::is_kubernetes_object;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::NamelessObject,
    severity: Severity::Warning,
    explanation: "The object leaves its name to the server, with `generateName`. Only `kubectl create` takes \
        that, because both kinds of `kubectl apply` first look the object up by its name. An Argo CD hook is not \
        reported, since Argo CD creates it.",
    bad: "\
apiVersion: batch/v1
kind: Job
metadata:
  generateName: migrate-
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: migrate
        image: busybox:1.37
",
    good: "\
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: migrate
        image: busybox:1.37
",
};

#[derive(Hash)]
struct Fault;

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        "`kubectl apply` refuses an object without a `name`. Give it one, or use `kubectl create`.".into()
    }
}

pub(super) static HOOKS: &[Hook] = &[on("*", check_object)];

fn check_object<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    if non_zero_at(object, "metadata.name").is_some() || !is_stored(cx) || !is_kubernetes_object(cx, object) {
        return;
    }
    let is_hook = entries_at(object, "metadata.annotations").any(|entry| entry.name() == "argocd.argoproj.io/hook");
    if is_hook || !cx.is_error_free(object) {
        return;
    }
    // A LimitRange gets a name even without a `generateName`.
    cx.forbid(
        non_zero_at(object, "metadata.generateName").or(object.get("kind")),
        Fault,
    );
}

pub(super) static CASES: &[Case] = &[
    good(METADATA, "generateName: a-"),
    good(
        METADATA,
        "name: null, generateName: a-, annotations: {argocd.argoproj.io/hook: PreSync}",
    ),
    bad(METADATA.at(""), "kind: LimitRange, metadata: null"),
];
