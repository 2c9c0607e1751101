use super::spec::containers;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidWindowsOptions,
    severity: Severity::Error,
    explanation: "A Windows user name has the form `user` or `domain\\user`. A Pod with a host process has only host \
        processes, and needs `hostNetwork`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  securityContext:
    windowsOptions: {hostProcess: true}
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
  hostNetwork: true
  securityContext:
    windowsOptions: {hostProcess: true}
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("WindowsSecurityContextOptions", |cx, options| {
        cx.format(options.get("gmsaCredentialSpecName"), formats::dns_subdomain);
        cx.format(options.get("runAsUserName"), user_name);
        let has_bad_size = |spec: &Node| spec.as_str().is_some_and(|spec| !(1..=64 << 10).contains(&spec.len()));
        cx.forbid_interim(
            options.get("gmsaCredentialSpec").filter(has_bad_size),
            "must have from 1 byte to 64 KiB",
        );
    }),
    on("PodSpec", host_processes),
];

fn host_processes<'a>(cx: &mut Context<'a>, pod: Node<'a>) {
    let own = |holder: Node<'a>| holder.at("securityContext.windowsOptions.hostProcess");
    let settings = containers(pod).map(|container| own(container).or(own(pod)));
    let is_on = |setting: Option<Node>| setting.and_then(Node::as_bool) == Some(true);
    let Some(on) = settings
        .clone()
        .chain([own(pod)])
        .find(|&setting| is_on(setting))
        .flatten()
    else {
        return;
    };
    if !settings.chain(own(pod).map(Some)).all(is_on) {
        cx.refuse(on, "must be the same for the Pod and all of its containers");
    } else if !is_true(pod, "hostNetwork") {
        cx.refuse(on, "needs `hostNetwork: true` in the Pod");
    }
}

fn user_name(name: &str) -> formats::Verdict {
    formats::demand(
        !name.contains(|c: char| c.is_ascii_control()),
        "must not hold control characters",
    )?;
    let user = match name.split_once('\\') {
        Some((domain, user)) => {
            let is_net_bios = (1..=15).contains(&domain.chars().count())
                && !domain.starts_with('.')
                && !domain.contains(['/', ':', '*', '?', '"', '<', '>', '|']);
            let is_dns = domain.len() < 256
                && domain
                    .to_ascii_lowercase()
                    .split('.')
                    .all(|part| formats::dns_label(part).is_ok());
            formats::demand(
                is_net_bios || is_dns,
                "must have a NetBIOS or DNS domain before the backslash",
            )?;
            user
        }
        None => name,
    };
    formats::demand(!user.trim_matches(['.', ' ']).is_empty(), "must name a user")?;
    formats::demand(
        !user.contains(|c| "\"/\\:;|=,+*?<>@[]".contains(c)),
        "has a character that Windows forbids in a user's name",
    )?;
    formats::at_most(user, 104)
}

pub(super) static CASES: &[Case] = &[
    good(CONTAINER, "securityContext: {windowsOptions: {runAsUserName: 'NT AUTHORITY\\Local service'}}"),
    bad(CONTAINER, "securityContext: {windowsOptions: {runAsUserName: me@example.com}}"),
    bad(CONTAINER, "securityContext: {windowsOptions: {gmsaCredentialSpec: ''}}"),
    bad(
        POD,
        "hostNetwork: true, initContainers: [{name: s, image: i, securityContext: {windowsOptions: {hostProcess: true}}}]",
    )
    .since(23),
];
