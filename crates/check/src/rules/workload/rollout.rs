use super::frames::{DAEMON_SET, DEPLOYMENT, STATEFUL_SET};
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

pub(super) static HOOKS: &[Hook] = &[
    on("DeploymentStrategy.rollingUpdate", |cx, update| {
        if string_at(cx.owner(), "type") == "Recreate" {
            return cx.exclude_interim(update, "cannot go with the strategy `Recreate`");
        }
        let unavailable = cx.int_or_percent(update.get("maxUnavailable"), true);
        if (unavailable, cx.int_or_percent(update.get("maxSurge"), false)) == (Some(0), Some(0)) {
            stalled(cx, update);
        }
    }),
    on("DaemonSetUpdateStrategy.rollingUpdate", |cx, update| {
        if string_at(cx.owner(), "type") == "OnDelete" {
            return;
        }
        let surge = update.get("maxSurge").filter(|_| cx.since(22));
        let unavailable = update
            .get("maxUnavailable")
            .map_or(Some(1), |node| cx.int_or_percent(node, true));
        match (unavailable, surge.map_or(Some(0), |node| cx.int_or_percent(node, true))) {
            (Some(0), Some(0)) => stalled(cx, update),
            (Some(1..), Some(1..)) => cx.forbid_interim(surge, "needs `maxUnavailable: 0` in a DaemonSet"),
            _ => {}
        }
    }),
    on("StatefulSetUpdateStrategy.rollingUpdate", |cx, update| {
        if string_at(cx.owner(), "type") == "OnDelete" {
            cx.exclude_interim(update, "cannot go with the strategy `OnDelete`");
        }
    }),
    on("RollingUpdateStatefulSetStrategy.maxUnavailable", |cx, count| {
        if cx.int_or_percent(count, true) == Some(0) {
            cx.refuse(count, "must not be 0");
        }
    }),
];

fn stalled<'a>(cx: &mut Context<'a>, update: Node<'a>) {
    let node = update.get("maxUnavailable").unwrap_or(update);
    cx.refuse(
        node,
        "cannot be 0 while `maxSurge` is 0, or no Pod could ever be replaced",
    );
}

pub(super) static CASES: &[Case] = &[
    good(DEPLOYMENT, "strategy: {rollingUpdate: {maxUnavailable: 0}}"),
    good(DEPLOYMENT, "strategy: {rollingUpdate: {maxSurge: 200%}}"),
    bad(DEPLOYMENT, "strategy: {rollingUpdate: {maxUnavailable: 101%}}"),
    bad(DEPLOYMENT, "strategy: {rollingUpdate: {maxSurge: '1'}}"),
    bad(DEPLOYMENT, "strategy: {type: Recreate, rollingUpdate: {}}"),
    bad(DAEMON_SET, "updateStrategy: {rollingUpdate: {maxUnavailable: 0%}}"),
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
