use super::frames::CRON_JOB;
use super::time_zone::is_zone;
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

/// Each field's name, its range, and the words for its values from the lowest up.
const FIELDS: [(&str, u32, u32, &str); 5] = [
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
];
const WORDS: [&str; 7] = [
    "@hourly",
    "@daily",
    "@weekly",
    "@monthly",
    "@yearly",
    "@midnight",
    "@annually",
];

pub(super) static HOOKS: &[Hook] = &[on("CronJobSpec.schedule", |cx, node| {
    let has_zone = node.as_str().is_some_and(|schedule| schedule.contains("TZ"));
    if has_zone && (cx.since(29) || (cx.since(25) && cx.owner().get("timeZone").is_some())) {
        return cx.refuse(node, "cannot name a time zone. Use the field `timeZone`");
    }
    if node.as_str().is_some_and(|schedule| schedule.starts_with("CRON_TZ=")) && !cx.since(22) {
        return cx.refuse(node, "cannot start with `CRON_TZ=` before Kubernetes 1.22");
    }
    cx.format(node, schedule);
})];

fn schedule(text: &str) -> formats::Verdict {
    let zoned = text
        .strip_prefix("CRON_")
        .unwrap_or(text)
        .strip_prefix("TZ=")
        .and_then(|rest| rest.split_once(' '));
    if let Some((zone, _)) = zoned {
        formats::demand(zone == "Local" || is_zone(zone), "names an unknown time zone")?;
    }
    let text = zoned.map_or(text, |(_, rest)| rest.trim());
    if let Some(duration) = text.strip_prefix("@every ") {
        return formats::demand(is_duration(duration), "needs a duration such as `1h30m`");
    }
    if text.starts_with('@') {
        return if WORDS.contains(&text) {
            Ok(())
        } else {
            Err(format!("is none of {}", list(WORDS, "and")))
        };
    }
    let count = text.split_whitespace().count();
    if count != FIELDS.len() {
        return Err(format!(
            "needs five fields, from the minute to the day of the week, and has {count}"
        ));
    }
    for (field, (name, least, most, words)) in text.split_whitespace().zip(FIELDS) {
        if let Some(part) = field
            .split(',')
            .find(|part| !part.is_empty() && range(part, least, most, words).is_none())
        {
            return Err(format!(
                "has {} as its {name}, which runs from {least} to {most}",
                backticked(part)
            ));
        }
    }
    Ok(())
}

/// `Some` for `*`, `3` or `1-5`, with or without a step such as `/2`.
fn range(text: &str, least: u32, most: u32, words: &str) -> Option<()> {
    let (span, step) = text.split_once('/').unwrap_or((text, "1"));
    step.parse::<u64>().ok().filter(|&step| step > 0)?;
    let (first, last) = span.split_once('-').unwrap_or((span, span));
    if matches!(first, "*" | "?") {
        return Some(());
    }
    let value = |text: &str| {
        let word = words
            .split_whitespace()
            .zip(least..)
            .find(|(word, _)| word.eq_ignore_ascii_case(text));
        word.map(|(_, value)| value).or(text.parse().ok())
    };
    [least, value(first)?, value(last)?, most].is_sorted().then_some(())
}

/// As Go writes one: numbers, each with a unit.
fn is_duration(text: &str) -> bool {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let is_unit = |unit| matches!(unit, "" | "ns" | "us" | "µs" | "μs" | "ms" | "s" | "m" | "h");
    let is_number = |number: &str| number.is_empty() || (number != "." && number.matches('.').count() < 2);
    text == "0"
        || (text.starts_with(is_numeric)
            && !text.ends_with(is_numeric)
            && text.split(is_numeric).all(is_unit)
            && text.split(|c| !is_numeric(c)).all(is_number))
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
    good(CRON_JOB, "schedule: 'CRON_TZ=UTC 0 0 * * *'").since(22).until(28),
    bad(CRON_JOB, "schedule: 'CRON_TZ=UTC 0 0 * * *'").until(21),
];
