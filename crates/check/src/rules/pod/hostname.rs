use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidHostname,
    severity: Severity::Error,
    explanation: "A Pod's `hostname` and `subdomain` are single DNS labels, and each of its `hostAliases` pairs an \
        IP address with host names.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  hostname: web.example.com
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
  hostname: web
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.hostname PodSpec.subdomain", |cx, name| {
        // A StatefulSet overwrites both.
        if cx.kind_name() != "StatefulSet" {
            cx.format(name, formats::dns_label);
        }
    }),
    on("PodSpec.hostnameOverride", |cx, name| {
        cx.format(name, |name| {
            formats::at_most(name, 64).and_then(|()| formats::dns_subdomain(name))
        });
        if let Some(rival) = ["hostNetwork", "setHostnameAsFQDN"]
            .iter()
            .find(|field| is_true(cx.owner(), field))
        {
            cx.exclude_interim(name, &format!("cannot be used together with `{rival}`"));
        }
    }),
    on("HostAlias", |cx, alias| {
        let address = cx.require(alias, "ip", &[]);
        cx.format(address, formats::ip);
        items_at(alias, "hostnames").for_each(|name| _ = cx.format(name, formats::dns_subdomain));
    }),
];

pub(super) static CASES: &[Case] = &[
    good(POD, "hostAliases: [{ip: '::1', hostnames: [a.local]}]"),
    bad(POD, "hostAliases: [{ip: localhost}]"),
    bad(POD, "hostAliases: [{ip: 127.0.0.1, hostnames: ['*.local']}]"),
    lacks(POD, "hostAliases: [{hostnames: [a]}]"),
    bad(POD, "hostnameOverride: a.b, hostNetwork: true").since(35),
];
