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

pub(super) static HOOKS: &[Hook] = &[
    on("PriorityLevelConfigurationSpec", |cx, spec| {
        match (string_at(cx.root, "metadata.name"), string_at(spec, "type")) {
            ("exempt", _) => {
                cx.one_of(non_zero_at(spec, "type"), &["Exempt"]);
                cx.exclude_interim(spec.get("limited"), "cannot be set on the level `exempt`");
            }
            (_, "Exempt") => cx.one_of(spec.get("type"), &["Limited"]),
            _ => cx.tagged_union(spec, "type", &[("Exempt", "exempt"), ("Limited", "limited")]),
        }
    }),
    on(
        "LimitedPriorityLevelConfiguration.nominalConcurrencyShares LimitedPriorityLevelConfiguration.borrowingLimitPercent \
        LimitedPriorityLevelConfiguration.assuredConcurrencyShares ExemptPriorityLevelConfiguration.nominalConcurrencyShares \
        QueuingConfiguration.queueLengthLimit QueuingConfiguration.handSize",
        |cx, number| cx.range(number, 0..),
    ),
    on(
        "LimitedPriorityLevelConfiguration.lendablePercent ExemptPriorityLevelConfiguration.lendablePercent",
        |cx, share| {
            cx.range(share, 0..=100);
        },
    ),
    on("LimitResponse", |cx, response| match string_at(response, "type") {
        "Queue" => _ = cx.require(response, "queuing", &[]),
        "Reject" => cx.forbid_interim(response.get("queuing"), "needs `type: Queue`"),
        _ => {}
    }),
    on("QueuingConfiguration", |cx, queuing| {
        cx.range(non_zero_at(queuing, "queues"), 1..=10_000_000);
        let number = |field, default| non_zero_at(queuing, field).and_then(Node::as_int).unwrap_or(default);
        let (queues, hand) = (number("queues", 64), number("handSize", 8));
        // A hand is dealt from a hash of 60 bits.
        if cx.is_error_free(queuing) && (hand > queues || (queues as f64).log2() * hand as f64 > 60.0) {
            let message = format!("A hand of {hand} is too large to be dealt from {queues} queues.");
            cx.say(queuing.get("handSize").unwrap_or(queuing), message);
        }
    }),
];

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
