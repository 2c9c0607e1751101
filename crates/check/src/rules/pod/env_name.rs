use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidEnvName,
    severity: Severity::Error,
    explanation: "The name of an environment variable is printable ASCII without `=`. Before 1.32 it has only \
        letters, digits, `_`, `-` and `.`, and does not start with a digit.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    env:
    - name: MODE=fast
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
    env:
    - name: MODE
      value: fast
",
};

pub(super) static HOOKS: &[Hook] = &[on("EnvVar.name EnvFromSource.prefix FileKeySelector.key", check_name)];

fn check_name<'a>(cx: &mut Context<'a>, name: Node<'a>) {
    let format = if cx.since(32) { relaxed_name } else { strict_name };
    cx.format(name, format);
}

fn relaxed_name(name: &str) -> formats::FormatResult {
    let is_allowed = |c: char| matches!(c, ' '..='~') && c != '=';
    formats::made_of(name, is_allowed, "printable ASCII other than `=`")
}

fn strict_name(name: &str) -> formats::FormatResult {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    formats::made_of(
        name,
        is_allowed,
        "letters, digits, `_`, `-` and `.` before Kubernetes 1.32",
    )?;
    formats::demand(
        !name.starts_with(char::is_numeric),
        "must not start with a digit before Kubernetes 1.32",
    )?;
    formats::demand(
        name != "." && !name.starts_with(".."),
        "must not be `.` or start with `..`",
    )
}

pub(super) static CASES: &[Case] = &[
    bad(CONTAINER, "env: [{name: 'Log:Level'}]").until(31),
    bad(CONTAINER, "env: [{name: 2FA}]").until(31),
    good(CONTAINER, "env: [{name: '2 Log:Level'}]").since(32),
    bad(CONTAINER, "envFrom: [{prefix: É, secretRef: {name: s}}]"),
];
