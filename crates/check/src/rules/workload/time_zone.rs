use super::fixtures::CRON_JOB;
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

#[derive(Hash)]
struct UnknownZone<'a> {
    name: &'a str,
}

impl Violation for UnknownZone<'_> {
    fn message(&self, subject: Subject) -> String {
        format!(
            "{subject} must be a zone such as `Europe/Paris` or `Etc/UTC`, not {}.",
            backticked(self.name)
        )
    }
}

pub(super) static HOOKS: &[Hook] = &[on("CronJobSpec.timeZone", check_time_zone)];

fn check_time_zone<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let name = node.as_str().unwrap_or_default();
    if is_zone(name) {
        return;
    }
    let cause = Cause::NotAmong {
        node,
        choices: similar_zones(name),
    };
    cx.push(cx.finding(node, UnknownZone { name }).with_cause(cause));
}

/// The zones of which `name` is a typo, or the last part alone, as `Paris` is of `Europe/Paris`.
fn similar_zones(name: &str) -> Vec<String> {
    zones()
        .map(|(region, place)| format!("{region}{place}"))
        .filter(|zone| typo_distance(name, zone).is_some() || zone.rsplit('/').next() == Some(name))
        .collect()
}

pub(super) fn is_zone(name: &str) -> bool {
    zones().any(|(region, place)| name.strip_prefix(region) == Some(place))
}

/// Each zone as its region's prefix and its place, such as `Europe/` and `Paris`.
fn zones() -> impl Iterator<Item = (&'static str, &'static str)> {
    let regions = ZONES.lines().filter_map(|line| line.split_once(':'));
    regions.flat_map(|(region, places)| places.split_whitespace().map(move |place| (region, place)))
}

pub(super) static CASES: &[Case] = &[
    good(CRON_JOB, "timeZone: UTC").since(25),
    good(CRON_JOB, "timeZone: America/Argentina/Buenos_Aires").since(25),
    bad(CRON_JOB, "timeZone: europe/paris").since(25),
    bad(CRON_JOB, "timeZone: UTC+2").since(25),
    bad(CRON_JOB, "timeZone: Local").since(25),
    bad(CRON_JOB, "timeZone: ''").since(25),
];
