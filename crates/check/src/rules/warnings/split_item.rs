use manifix_yaml::Entry;

use crate::rules::network::INGRESS;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::SplitItem,
    severity: Severity::Warning,
    explanation: "A stray dash splits one item of an Ingress in two. A `host` cut off from its `http` has no paths, \
        and the paths then serve every host. The same goes for `hosts` and `secretName` under `tls`.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  rules:
  - host: shop.example.com
  - http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: web, port: {number: 80}}
",
    good: "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  rules:
  - host: shop.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: web, port: {number: 80}}
",
};

#[derive(Hash)]
struct Fault<'a> {
    list: IngressList,
    upper_key: &'a str,
    lower_key: &'a str,
}

#[derive(Clone, Copy, Hash)]
enum IngressList {
    Rules,
    Tls,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        let consequence = match self.list {
            IngressList::Rules => "these paths serve every host",
            IngressList::Tls => "the hosts get no certificate",
        };
        let upper = backticked(self.upper_key);
        let lower = backticked(self.lower_key);
        format!("The dash before {lower} parts it from {upper}, so {consequence}.")
    }
}

pub(super) static HOOKS: &[Hook] = &[on("IngressSpec.rules", check_rules), on("IngressSpec.tls", check_tls)];

fn check_rules<'a>(cx: &mut Context<'a>, rules: Node<'a>) {
    check_items(cx, rules, IngressList::Rules, ["host", "http"]);
}

fn check_tls<'a>(cx: &mut Context<'a>, tls: Node<'a>) {
    check_items(cx, tls, IngressList::Tls, ["hosts", "secretName"]);
}

/// Reports each two neighbouring items that have just one of `paired_keys` each, in either order.
fn check_items<'a>(cx: &mut Context<'a>, node: Node<'a>, list: IngressList, paired_keys: [&str; 2]) {
    let mut items = node.items().peekable();
    while let Some(upper_item) = items.next() {
        let Some(&lower_item) = items.peek() else { break };
        let (Some(upper), Some(lower)) = (only_entry(upper_item), only_entry(lower_item)) else {
            continue;
        };
        let upper_key = upper.name();
        let lower_key = lower.name();
        if paired_keys != [upper_key, lower_key] && paired_keys != [lower_key, upper_key] {
            continue;
        }
        let finding = Finding::on_span(
            RULE.id(),
            lower.key.span(),
            Fault {
                list,
                upper_key,
                lower_key,
            },
        )
        .label(upper.key.span(), "an item of its own")
        .with_cause(Cause::SplitItem { item: lower_item });
        cx.push(finding);
        // The lower item is used up, so it cannot also be the upper half of another pair.
        items.next();
    }
}

fn only_entry(map: Node) -> Option<Entry> {
    let mut entries = map.entries();
    if entries.len() == 1 { entries.next() } else { None }
}

pub(super) static CASES: &[Case] = &[
    bad(INGRESS, "tls: [{hosts: [a.example]}, {secretName: s}]"),
    bad(INGRESS, "tls: [{secretName: s}, {hosts: [a.example]}]"),
    good(
        INGRESS,
        "tls: [{hosts: [a.example]}, {hosts: [b.example], secretName: s}]",
    ),
    good(INGRESS, "rules: [{host: a.example}, {host: b.example}]"),
];
