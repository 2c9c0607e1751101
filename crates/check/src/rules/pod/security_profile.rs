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

pub(super) static HOOKS: &[Hook] = &[
    on("SeccompProfile AppArmorProfile", |cx, profile| {
        match (string_at(profile, "type"), profile.get("localhostProfile")) {
            ("Localhost", None) => _ = cx.require(profile, "localhostProfile", &[]),
            ("RuntimeDefault" | "Unconfined", name) => cx.forbid_interim(name, "needs `type: Localhost`"),
            _ => {}
        }
    }),
    on("SeccompProfile.localhostProfile", |cx, path| {
        _ = cx.format(path, formats::descending_path)
    }),
    on("AppArmorProfile.localhostProfile", |cx, name| {
        cx.format(name, |name| {
            formats::demand(
                !name.is_empty() && name.trim() == name,
                "must be a name with no white space around it",
            )?;
            formats::at_most(name, 4095)
        });
    }),
];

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
