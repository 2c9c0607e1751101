use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidDnsConfig,
    severity: Severity::Error,
    explanation: "`dnsConfig` takes up to three name servers, as IP addresses, and a limited list of search domains. \
        With `dnsPolicy: None` it needs a name server.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  dnsConfig:
    nameservers: [dns.example.com]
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
  dnsConfig:
    nameservers: [192.0.2.53]
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.dnsPolicy", |cx, policy| {
        if policy.as_str() == Some("None") {
            cx.require(cx.owner(), "dnsConfig.nameservers", &[]);
        }
    }),
    on("PodDNSConfig.nameservers", |cx, servers| {
        cx.max_items(servers, 3);
        servers.items().for_each(|server| _ = cx.format(server, formats::ip));
    }),
    on("PodDNSConfig.searches", |cx, searches| {
        let (most_domains, most_bytes) = if cx.since(26) { (32, 2048) } else { (6, 256) };
        cx.max_items(searches, most_domains);
        if searches
            .items()
            .map(|domain| domain.as_str().map_or(0, str::len) + 1)
            .sum::<usize>()
            > most_bytes + 1
        {
            cx.refuse(searches, &format!("may take {most_bytes} characters in all"));
        }
        searches
            .items()
            .for_each(|domain| _ = cx.format(domain, if cx.since(33) { relaxed } else { strict }));
    }),
    on("PodDNSConfigOption", |cx, option| _ = cx.require(option, "name", &[])),
];

fn strict(domain: &str) -> formats::Verdict {
    formats::dns_subdomain(domain.strip_suffix('.').unwrap_or(domain))
}

/// Also takes the root domain, and `_` anywhere but at the end of a part.
fn relaxed(domain: &str) -> formats::Verdict {
    let parts: Vec<_> = domain
        .split('.')
        .map(|part| part.strip_prefix('_').unwrap_or(part).replace('_', "-"))
        .collect();
    if domain == "." {
        Ok(())
    } else {
        strict(&parts.join("."))
    }
}

pub(super) static CASES: &[Case] = &[
    lacks(POD, "dnsPolicy: None"),
    bad(POD, "dnsConfig: {nameservers: [1.1.1.1, 1.1.1.2, 1.1.1.3, 1.1.1.4]}"),
    good(POD, "dnsConfig: {searches: [example.com.]}"),
    good(POD, "dnsConfig: {searches: [., _a_b.example]}").since(33),
    bad(POD, "dnsConfig: {searches: [_a.example]}").until(32),
    lacks(POD, "dnsConfig: {options: [{value: '2'}]}"),
];
