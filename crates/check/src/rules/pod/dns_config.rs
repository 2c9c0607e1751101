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

#[derive(Hash)]
struct SearchListTooLong {
    max_length: usize,
}

impl Violation for SearchListTooLong {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} may take {} characters in all.", self.max_length)
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.dnsPolicy", check_policy),
    on("PodDNSConfig.nameservers", check_name_servers),
    on("PodDNSConfig.searches", check_search_domains),
    on("PodDNSConfigOption", |cx, option| _ = cx.require(option, "name", &[])),
];

fn check_policy<'a>(cx: &mut Context<'a>, policy: Node<'a>) {
    if policy.as_str() == Some("None") {
        cx.require(cx.owner(), "dnsConfig.nameservers", &[]);
    }
}

fn check_name_servers<'a>(cx: &mut Context<'a>, servers: Node<'a>) {
    cx.max_items(servers, 3);
    for server in servers.items() {
        cx.ip(server);
    }
}

fn check_search_domains<'a>(cx: &mut Context<'a>, domains: Node<'a>) {
    let max_domains = if cx.since(26) { 32 } else { 6 };
    cx.max_items(domains, max_domains);

    // The server measures the domains joined by spaces.
    let characters: usize = domains.items().filter_map(Node::as_str).map(str::len).sum();
    let spaces = domains.items().len().saturating_sub(1);
    let max_length = if cx.since(26) { 2048 } else { 256 };
    if characters + spaces > max_length {
        cx.report(domains, SearchListTooLong { max_length });
    }

    let format = if cx.since(33) { relaxed_domain } else { strict_domain };
    for domain in domains.items() {
        cx.format(domain, format);
    }
}

fn strict_domain(domain: &str) -> formats::FormatResult {
    formats::dns_subdomain(domain.strip_suffix('.').unwrap_or(domain))
}

/// Also takes the root domain, and `_` anywhere but at the end of a part.
fn relaxed_domain(domain: &str) -> formats::FormatResult {
    if domain == "." {
        return Ok(());
    }
    let without_underscores = |part: &str| part.strip_prefix('_').unwrap_or(part).replace('_', "-");
    let parts: Vec<String> = domain.split('.').map(without_underscores).collect();
    strict_domain(&parts.join("."))
}

pub(super) static CASES: &[Case] = &[
    lacks(POD, "dnsPolicy: None"),
    bad(POD, "dnsConfig: {nameservers: [1.1.1.1, 1.1.1.2, 1.1.1.3, 1.1.1.4]}"),
    good(POD, "dnsConfig: {searches: [example.com.]}"),
    good(POD, "dnsConfig: {searches: [., _a_b.example]}").since(33),
    bad(POD, "dnsConfig: {searches: [_a.example]}").until(32),
    lacks(POD, "dnsConfig: {options: [{value: '2'}]}"),
];
