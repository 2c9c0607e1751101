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

pub(super) static HOOKS: &[Hook] = &[
    on("IngressSpec.rules", |cx, rules| {
        check(cx, rules, ["host", "http"], "these paths serve every host")
    }),
    on("IngressSpec.tls", |cx, tls| {
        check(cx, tls, ["hosts", "secretName"], "the hosts get no certificate")
    }),
];

fn check<'a>(cx: &mut Context<'a>, list: Node<'a>, halves: [&str; 2], consequence: &str) {
    let only_key = |item: Node<'a>| {
        item.entries()
            .next()
            .filter(|_| item.entries().len() == 1)
            .map(|entry| entry.key)
    };
    let mut items = list.items().peekable();
    while let Some(first) = items.next() {
        let (Some(above), Some(below)) = (only_key(first), items.peek().copied().and_then(only_key)) else {
            continue;
        };
        let names = [above, below].map(|key| key.as_str().unwrap_or_default());
        if let Some(item) = items.next_if(|_| halves.iter().all(|half| names.contains(half))) {
            let [above_name, below_name] = names.map(backticked);
            let message = format!("The dash before {below_name} parts it from {above_name}, so {consequence}.");
            let finding = Finding::on_span(RULE.id(), below.span(), message).label(above.span(), "an item of its own");
            cx.push(finding.with_cause(Cause::SplitItem { item }));
        }
    }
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
