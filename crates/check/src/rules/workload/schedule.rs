use super::cron;
use super::fixtures::CRON_JOB;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidSchedule,
    severity: Severity::Error,
    explanation: "A CronJob's schedule has five fields (minute, hour, day of the month, month, day of the week) or \
        is a word such as `@daily`. There are no seconds, Sunday is 0, and the time zone goes in `timeZone`.",
    bad: "\
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
spec:
  schedule: \"0 0 3 * * *\"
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
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: busybox}]
",
};

#[derive(Hash)]
enum Fault {
    NamesTimeZone,
    CronTzBeforeSupport,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::NamesTimeZone => format!("{subject} cannot name a time zone. Use the field `timeZone`."),
            Self::CronTzBeforeSupport => format!("{subject} cannot start with `CRON_TZ=` before Kubernetes 1.22."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("CronJobSpec.schedule", check_schedule)];

fn check_schedule<'a>(cx: &mut Context<'a>, schedule: Node<'a>) {
    let written = schedule.as_str().unwrap_or_default();
    let has_time_zone_field = cx.since(25) && cx.owner().get("timeZone").is_some();
    if written.contains("TZ") && (cx.since(29) || has_time_zone_field) {
        cx.report(schedule, Fault::NamesTimeZone);
    } else if written.starts_with("CRON_TZ=") && !cx.since(22) {
        cx.report(schedule, Fault::CronTzBeforeSupport);
    } else {
        cx.format(schedule, cron::schedule);
    }
}

pub(super) static CASES: &[Case] = &[
    good(CRON_JOB, "schedule: '*/15 1-5,22 ? JAN-mar/2 sun'"),
    good(CRON_JOB, "schedule: '@every 1h30.5m'"),
    bad(CRON_JOB, "schedule: '@every 1d'"),
    bad(CRON_JOB, "schedule: '@reboot'"),
    bad(CRON_JOB, "schedule: '0 0 * * 7'"),
    bad(CRON_JOB, "schedule: '0 22-2 * * *'"),
    bad(CRON_JOB, "schedule: '*/0 * * * *'"),
    bad(CRON_JOB, "schedule: '0 0 L * *'"),
    bad(CRON_JOB, "schedule: 'CRON_TZ=UTC 0 0 * * *'").since(29),
    good(CRON_JOB, "schedule: 'CRON_TZ=UTC 0 0 * * *'").since(22).until(22),
    bad(CRON_JOB, "schedule: 'CRON_TZ=UTC 0 0 * * *'").until(21),
];
