use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidPriorityLevel,
    severity: Severity::Error,
    explanation: "Only the priority level named `exempt` has the type `Exempt`. Any other has `limited`, which either \
        rejects requests or says how to queue them, with a hand no larger than the number of queues.",
    bad: "\
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata:
  name: batch
spec:
  type: Limited
  limited:
    limitResponse:
      type: Queue
      queuing: {queues: 4, handSize: 6}
",
    good: "\
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata:
  name: batch
spec:
  type: Limited
  limited:
    limitResponse:
      type: Queue
      queuing: {queues: 16, handSize: 6}
",
};

const DEFAULT_QUEUES: i64 = 64;
const DEFAULT_HAND_SIZE: i64 = 8;
/// The server picks a flow's queues, its "hand", with this many bits of a hash. A hand that needs more is an error.
const MAX_HASH_BITS: f64 = 60.0;

#[derive(Hash)]
enum Fault {
    LimitedOnExemptLevel,
    QueuingWithReject,
    HandTooLarge { hand_size: i64, queues: i64 },
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::LimitedOnExemptLevel => format!("{subject} cannot be set on the level `exempt`."),
            Self::QueuingWithReject => format!("{subject} needs `type: Queue`."),
            Self::HandTooLarge { hand_size, queues } => {
                format!("A hand of {hand_size} is too large to be dealt from {queues} queues.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PriorityLevelConfigurationSpec", check_type),
    on(
        "LimitedPriorityLevelConfiguration.nominalConcurrencyShares \
        LimitedPriorityLevelConfiguration.borrowingLimitPercent \
        LimitedPriorityLevelConfiguration.assuredConcurrencyShares \
        ExemptPriorityLevelConfiguration.nominalConcurrencyShares \
        QueuingConfiguration.queueLengthLimit QueuingConfiguration.handSize",
        |cx, number| cx.range(number, 0..),
    ),
    on(
        "LimitedPriorityLevelConfiguration.lendablePercent ExemptPriorityLevelConfiguration.lendablePercent",
        |cx, percent| cx.range(percent, 0..=100),
    ),
    on("LimitResponse", check_limit_response),
    on("QueuingConfiguration", check_queuing),
];

fn check_type<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    if string_at(cx.root, "metadata.name") == "exempt" {
        cx.one_of(non_zero_at(spec, "type"), &["Exempt"]);
        cx.exclude(spec.get("limited"), Fault::LimitedOnExemptLevel);
    } else if string_at(spec, "type") == "Exempt" {
        cx.one_of(spec.get("type"), &["Limited"]);
    } else {
        cx.tagged_union(spec, "type", &[("Exempt", "exempt"), ("Limited", "limited")]);
    }
}

fn check_limit_response<'a>(cx: &mut Context<'a>, response: Node<'a>) {
    match string_at(response, "type") {
        "Queue" => {
            cx.require(response, "queuing", &[]);
        }
        "Reject" => cx.forbid(response.get("queuing"), Fault::QueuingWithReject),
        _ => {}
    }
}

fn check_queuing<'a>(cx: &mut Context<'a>, queuing: Node<'a>) {
    cx.range(non_zero_at(queuing, "queues"), 1..=10_000_000);
    if !cx.is_error_free(queuing) {
        return;
    }
    let number_at = |field| non_zero_at(queuing, field).and_then(Node::as_int);
    let queues = number_at("queues").unwrap_or(DEFAULT_QUEUES);
    let hand_size = number_at("handSize").unwrap_or(DEFAULT_HAND_SIZE);
    let hash_bits = (queues as f64).log2() * hand_size as f64;
    if hand_size > queues || hash_bits > MAX_HASH_BITS {
        let span = queuing.get("handSize").unwrap_or(queuing).primary_span();
        cx.push(Finding::on_span(
            RULE.id(),
            span,
            Fault::HandTooLarge { hand_size, queues },
        ));
    }
}

const LEVEL: Fixture = Fixture(
    "{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: a}, \
    spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}",
    "/spec/limited",
);

pub(super) static CASES: &[Case] = &[
    lacks(LEVEL.at("/spec"), "limited: null").since(29),
    bad(LEVEL, "lendablePercent: 101").since(29),
    bad(LEVEL, "limitResponse: {queuing: {}}").since(29),
    lacks(LEVEL, "limitResponse: {type: Queue}").since(29),
    good(LEVEL, "limitResponse: {type: Queue, queuing: {handSize: 10}}").since(29),
    bad(LEVEL, "limitResponse: {type: Queue, queuing: {handSize: 11}}").since(29),
];
