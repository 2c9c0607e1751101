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

#[derive(Hash)]
enum Fault {
    CredentialSpecSize,
    MixedHostProcesses,
    HostProcessWithoutHostNetwork,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::CredentialSpecSize => format!("{subject} must have from 1 byte to 64 KiB."),
            Self::MixedHostProcesses => format!("{subject} must be the same for the Pod and all of its containers."),
            Self::HostProcessWithoutHostNetwork => format!("{subject} needs `hostNetwork: true` in the Pod."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("WindowsSecurityContextOptions", check_options),
    on("PodSpec", check_host_processes),
];

/// The server refuses a longer `gmsaCredentialSpec`.
const MAX_CREDENTIAL_SPEC_BYTES: usize = 64 * 1024;

fn check_options<'a>(cx: &mut Context<'a>, options: Node<'a>) {
    cx.format(options.get("gmsaCredentialSpecName"), formats::dns_subdomain);
    cx.format(options.get("runAsUserName"), user_name);
    if let Some(credential_spec) = options.get("gmsaCredentialSpec")
        && let Some(text) = credential_spec.as_str()
        && (text.is_empty() || text.len() > MAX_CREDENTIAL_SPEC_BYTES)
    {
        cx.forbid(credential_spec, Fault::CredentialSpecSize);
    }
}

fn check_host_processes<'a>(cx: &mut Context<'a>, pod: Node<'a>) {
    const FIELD: &str = "securityContext.windowsOptions.hostProcess";
    let is_on = |setting: Node| setting.as_bool() == Some(true);

    let pod_setting = pod.at(FIELD);
    // A container without a setting of its own inherits the Pod's.
    let mut container_settings = containers(pod).map(|container| container.at(FIELD).or(pod_setting));
    let mut all_settings = container_settings.clone().flatten().chain(pod_setting);
    let Some(first_on) = all_settings.find(|&setting| is_on(setting)) else {
        return;
    };

    let is_on_in_every_container = container_settings.all(|setting| setting.is_some_and(is_on));
    let pod_agrees = pod_setting.is_none_or(is_on);
    if !is_on_in_every_container || !pod_agrees {
        cx.report(first_on, Fault::MixedHostProcesses);
    } else if !is_true(pod, "hostNetwork") {
        cx.report(first_on, Fault::HostProcessWithoutHostNetwork);
    }
}

fn user_name(name: &str) -> formats::FormatResult {
    formats::demand(
        !name.contains(|c: char| c.is_ascii_control()),
        "must not hold control characters",
    )?;
    let user = match name.split_once('\\') {
        Some((domain, user)) => {
            formats::demand(
                is_net_bios_domain(domain) || is_dns_domain(domain),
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

fn is_net_bios_domain(domain: &str) -> bool {
    (1..=15).contains(&domain.chars().count())
        && !domain.starts_with('.')
        && !domain.contains(['/', ':', '*', '?', '"', '<', '>', '|'])
}

fn is_dns_domain(domain: &str) -> bool {
    let lower_case = domain.to_ascii_lowercase();
    domain.len() < 256 && lower_case.split('.').all(|part| formats::dns_label(part).is_ok())
}

pub(super) static CASES: &[Case] = &[
    good(
        CONTAINER,
        "securityContext: {windowsOptions: {runAsUserName: 'NT AUTHORITY\\Local service'}}",
    ),
    bad(
        CONTAINER,
        "securityContext: {windowsOptions: {runAsUserName: me@example.com}}",
    ),
    bad(CONTAINER, "securityContext: {windowsOptions: {gmsaCredentialSpec: ''}}"),
    bad(
        POD,
        "hostNetwork: true, \
        initContainers: [{name: s, image: i, securityContext: {windowsOptions: {hostProcess: true}}}]",
    )
    .since(23),
];
