//! What decides how much may run: autoscalers, disruption budgets, quotas and limit ranges.

mod autoscaler;
mod disruption_budget;
mod limit_range;
mod metric;
mod quota;
mod quota_scope;

use crate::cases::Fixture;

family![autoscaler, disruption_budget, limit_range, metric, quota, quota_scope];

const AUTOSCALER: Fixture = Fixture(
    "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, \
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}",
    "/spec",
);

const QUOTA: Fixture = Fixture(
    "{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {}}",
    "/spec",
);
