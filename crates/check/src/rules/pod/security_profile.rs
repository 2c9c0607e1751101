use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidSecurityProfile,
    severity: Severity::Error,
    explanation: "A seccomp or AppArmor profile has a `localhostProfile` if, and only if, its type is `Localhost`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  securityContext:
    seccompProfile:
      type: RuntimeDefault
      localhostProfile: audit.json
  containers:
  - name: web
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  securityContext:
    seccompProfile:
      type: Localhost
      localhostProfile: audit.json
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
struct NotLocalhost;

impl Violation for NotLocalhost {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} needs `type: Localhost`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("SeccompProfile AppArmorProfile", check_profile),
    on("SeccompProfile.localhostProfile", |cx, path| {
        _ = cx.format(path, formats::descending_path)
    }),
    on("AppArmorProfile.localhostProfile", |cx, name| {
        _ = cx.format(name, app_armor_profile_name)
    }),
];

fn check_profile<'a>(cx: &mut Context<'a>, profile: Node<'a>) {
    let name = profile.get("localhostProfile");
    match string_at(profile, "type") {
        "Localhost" if name.is_none() => _ = cx.require(profile, "localhostProfile", &[]),
        "RuntimeDefault" | "Unconfined" => cx.forbid(name, NotLocalhost),
        _ => {}
    }
}

fn app_armor_profile_name(name: &str) -> formats::FormatResult {
    formats::demand(
        !name.is_empty() && name.trim() == name,
        "must be a name with no white space around it",
    )?;
    formats::at_most(name, 4095)
}

pub(super) static CASES: &[Case] = &[
    lacks(CONTAINER, "securityContext: {seccompProfile: {type: Localhost}}"),
    bad(
        CONTAINER,
        "securityContext: {seccompProfile: {type: Localhost, localhostProfile: /a.json}}",
    ),
    bad(
        CONTAINER,
        "securityContext: {appArmorProfile: {type: Localhost, localhostProfile: ' a'}}",
    )
    .since(30),
];
