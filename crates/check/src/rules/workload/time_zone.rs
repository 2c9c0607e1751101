use super::frames::CRON_JOB;
use crate::rules::prelude::*;
use crate::spelling::typo_distance;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::UnknownTimeZone,
    severity: Severity::Error,
    explanation: "A CronJob's `timeZone` is a name from the IANA time zone database, spelt exactly.",
    bad: "\
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
spec:
  schedule: \"0 3 * * *\"
  timeZone: America/New York
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: busybox}]
",
    good: "\
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
spec:
  schedule: \"0 3 * * *\"
  timeZone: America/New_York
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: busybox}]
",
};

/// The names in release 2025c of the IANA time zone database, which is in the public domain.
/// Each line has a region's prefix and then its places.
const ZONES: &str = include_str!("time_zones.txt");

pub(super) static HOOKS: &[Hook] = &[on("CronJobSpec.timeZone", |cx, node| {
    let name = node.as_str().unwrap_or_default();
    if !is_zone(name) {
        let choices = zones().map(|(region, place)| format!("{region}{place}"));
        let choices = choices
            .filter(|zone| typo_distance(name, zone).is_some() || zone.rsplit('/').next() == Some(name))
            .collect();
        let finding = cx.fault(
            node,
            &format!(
                "must be a zone such as `Europe/Paris` or `Etc/UTC`, not {}",
                backticked(name)
            ),
        );
        cx.push(finding.with_cause(Cause::NotAmong { node, choices }));
    }
})];

fn zones() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = ZONES.lines().filter_map(|line| line.split_once(':'));
    lines.flat_map(|(region, places)| places.split_whitespace().map(move |place| (region, place)))
}

pub(super) fn is_zone(name: &str) -> bool {
    zones().any(|(region, place)| name.strip_prefix(region) == Some(place))
}

pub(super) static CASES: &[Case] = &[
    good(CRON_JOB, "timeZone: UTC").since(25),
    good(CRON_JOB, "timeZone: America/Argentina/Buenos_Aires").since(25),
    bad(CRON_JOB, "timeZone: europe/paris").since(25),
    bad(CRON_JOB, "timeZone: UTC+2").since(25),
    bad(CRON_JOB, "timeZone: Local").since(25),
    bad(CRON_JOB, "timeZone: ''").since(25),
];
