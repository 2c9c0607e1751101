use super::fixtures::{DAEMON_SET, DEPLOYMENT, STATEFUL_SET};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidRollout,
    severity: Severity::Error,
    explanation: "A rolling update must be able to make progress: `maxUnavailable` and `maxSurge` are counts or \
        percentages, and not both 0. Other strategies have no `rollingUpdate`.",
    bad: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 0
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
",
    good: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
",
};

#[derive(Hash)]
enum Fault {
    OtherStrategy { strategy: &'static str },
    NoProgress,
    SurgeAndUnavailableInDaemonSet,
    ZeroUnavailableInStatefulSet,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::OtherStrategy { strategy } => format!("{subject} cannot go with the strategy `{strategy}`."),
            Self::NoProgress => {
                format!("{subject} cannot be 0 while `maxSurge` is 0, or no Pod could ever be replaced.")
            }
            Self::SurgeAndUnavailableInDaemonSet => format!("{subject} needs `maxUnavailable: 0` in a DaemonSet."),
            Self::ZeroUnavailableInStatefulSet => format!("{subject} must not be 0."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("DeploymentStrategy.rollingUpdate", check_deployment),
    on("DaemonSetUpdateStrategy.rollingUpdate", check_daemon_set),
    // The feature gate of `Recreate` is off by default.
    on("StatefulSetUpdateStrategy.type", |cx, strategy| {
        cx.one_of(strategy, &["OnDelete", "RollingUpdate"])
    }),
    on("StatefulSetUpdateStrategy.rollingUpdate", check_stateful_set),
    on(
        "RollingUpdateStatefulSetStrategy.maxUnavailable",
        check_stateful_set_unavailable,
    ),
];

fn check_deployment<'a>(cx: &mut Context<'a>, update: Node<'a>) {
    if string_at(cx.owner(), "type") == "Recreate" {
        cx.exclude(update, Fault::OtherStrategy { strategy: "Recreate" });
        return;
    }
    let unavailable = cx.int_or_percent(update.get("maxUnavailable"), true);
    // A Deployment may surge by more than 100%.
    let surge = cx.int_or_percent(update.get("maxSurge"), false);
    if unavailable == Some(0) && surge == Some(0) {
        report_no_progress(cx, update);
    }
}

fn check_daemon_set<'a>(cx: &mut Context<'a>, update: Node<'a>) {
    if string_at(cx.owner(), "type") == "OnDelete" {
        return;
    }
    // By default one Pod may be unavailable, and there is no surge.
    let unavailable = match update.get("maxUnavailable") {
        Some(written) => cx.int_or_percent(written, true),
        None => Some(1),
    };
    let surge = match update.get("maxSurge") {
        Some(written) if cx.since(22) => cx.int_or_percent(written, true),
        _ => Some(0),
    };
    match (unavailable, surge) {
        (Some(0), Some(0)) => report_no_progress(cx, update),
        (Some(1..), Some(1..)) => cx.forbid(update.get("maxSurge"), Fault::SurgeAndUnavailableInDaemonSet),
        _ => {}
    }
}

fn report_no_progress<'a>(cx: &mut Context<'a>, update: Node<'a>) {
    let node = update.get("maxUnavailable").unwrap_or(update);
    cx.report(node, Fault::NoProgress);
}

fn check_stateful_set<'a>(cx: &mut Context<'a>, update: Node<'a>) {
    if string_at(cx.owner(), "type") == "OnDelete" {
        cx.exclude(update, Fault::OtherStrategy { strategy: "OnDelete" });
    }
}

fn check_stateful_set_unavailable<'a>(cx: &mut Context<'a>, max_unavailable: Node<'a>) {
    let unavailable = cx.int_or_percent(max_unavailable, true);
    if unavailable == Some(0) {
        cx.report(max_unavailable, Fault::ZeroUnavailableInStatefulSet);
    }
}

pub(super) static CASES: &[Case] = &[
    good(DEPLOYMENT, "strategy: {rollingUpdate: {maxUnavailable: 0}}"),
    good(DEPLOYMENT, "strategy: {rollingUpdate: {maxSurge: 200%}}"),
    bad(DEPLOYMENT, "strategy: {rollingUpdate: {maxUnavailable: 101%}}"),
    bad(DEPLOYMENT, "strategy: {rollingUpdate: {maxSurge: '1'}}"),
    bad(DEPLOYMENT, "strategy: {type: Recreate, rollingUpdate: {}}"),
    bad(DAEMON_SET, "updateStrategy: {rollingUpdate: {maxUnavailable: 0%}}"),
    bad(STATEFUL_SET, "updateStrategy: {type: Recreate}")
        .reported_as(RuleCode::InvalidEnum)
        .since(37),
    bad(STATEFUL_SET, "updateStrategy: {type: recreate}")
        .reported_as(RuleCode::InvalidEnum)
        .since(37),
    bad(DAEMON_SET, "updateStrategy: {rollingUpdate: {maxSurge: 1}}").since(22),
    good(
        DAEMON_SET,
        "updateStrategy: {type: OnDelete, rollingUpdate: {maxUnavailable: 0}}",
    ),
    bad(
        STATEFUL_SET,
        "updateStrategy: {type: OnDelete, rollingUpdate: {partition: 1}}",
    ),
];
