use crate::rules::network::SERVICE;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::NodePortRange,
    severity: Severity::Warning,
    explanation: "Unless its operator has widened the range, a cluster hands out node ports from 30000 to 32767. A dry \
        run lets any other pass, but the real request fails.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: NodePort
  ports:
  - port: 80
    nodePort: 8080
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: NodePort
  ports:
  - port: 80
    nodePort: 30080
",
};

#[derive(Hash)]
struct Fault;

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} lies outside 30000 to 32767, the range that a cluster hands out by default.")
    }
}

pub(super) static HOOKS: &[Hook] = &[on(
    "ServicePort.nodePort ServiceSpec.healthCheckNodePort",
    check_node_port,
)];

fn check_node_port<'a>(cx: &mut Context<'a>, port: Node<'a>) {
    let Some(number) = port.as_int() else { return };
    let has_node_ports = matches!(string_at(cx.root, "spec.type"), "NodePort" | "LoadBalancer");
    // Zero asks the cluster to pick a port.
    if has_node_ports && !matches!(number, 0 | 30000..=32767) {
        cx.report(port, Fault);
    }
}

pub(super) static CASES: &[Case] = &[good(SERVICE, "type: NodePort, ports: [{port: 80, nodePort: 0}]")];
