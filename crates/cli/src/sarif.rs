//! Results as SARIF 2.1.0, which code scanning services read.

use std::collections::BTreeSet;

use manifix_diagnostic::report::{Fix, Problem, Range};
use manifix_engine::Severity;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Default)]
pub(crate) struct Log {
    results: Vec<Json>,
    codes: BTreeSet<String>,
}

impl Log {
    pub(crate) fn add(&mut self, file: &str, problems: &[Problem]) {
        let path = file.replace(std::path::MAIN_SEPARATOR, "/");
        let scheme = if path.starts_with('/') { "file://" } else { "" };
        let artifact =
            json!({"uri": format!("{scheme}{}", utf8_percent_encode(path.trim_start_matches("./"), ESCAPED_IN_PATHS))});
        let place = |range| json!({"artifactLocation": artifact, "region": region(range)});
        let fix = |fix: &Fix| {
            let edits = fix.edits.iter();
            let replacements =
                edits.map(|edit| json!({"deletedRegion": region(edit.range), "insertedContent": {"text": edit.text}}));
            let change = json!({"artifactLocation": artifact, "replacements": replacements.collect::<Json>()});
            json!({"description": message(&fix.title), "artifactChanges": [change], "properties": {"sure": fix.sure}})
        };
        for problem in problems {
            let related = problem.labels.iter().enumerate().map(|(id, label)| {
                let text = message(&label.message);
                json!({"id": id, "physicalLocation": place(label.range), "message": text})
            });
            self.codes.insert(problem.code.clone());
            self.results.push(json!({
                "ruleId": problem.code,
                "level": level(problem.severity),
                "message": message(&problem.message),
                "locations": [{"physicalLocation": place(problem.range)}],
                "relatedLocations": related.collect::<Json>(),
                "fixes": problem.fixes.iter().map(fix).collect::<Json>(),
            }));
        }
    }

    pub(crate) fn finish(self, read_everything: bool) -> Json {
        let rules = self
            .codes
            .iter()
            .filter_map(|code| manifix_engine::rule(code))
            .map(|rule| {
                let summary = rule
                    .explanation
                    .split_inclusive(". ")
                    .next()
                    .unwrap_or_default()
                    .trim_end();
                json!({
                    "id": rule.code.as_str(),
                    "shortDescription": {"text": summary},
                    "help": {"text": rule.explanation, "markdown": rule.explanation},
                    "defaultConfiguration": {"level": level(rule.severity)},
                })
            });
        let driver = json!({"name": "manifix", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Json>()});
        json!({
            "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": driver},
                "invocations": [{"executionSuccessful": read_everything}],
                "columnKind": "unicodeCodePoints",
                "results": self.results,
            }],
        })
    }
}

/// In a message, `[text](target)` would be a link.
fn message(text: &str) -> Json {
    json!({"text": text.replace("](", "\\](")})
}

fn region(range: Range) -> Json {
    json!({
        "startLine": range.line,
        "startColumn": range.column,
        "endLine": range.end_line,
        "endColumn": range.end_column,
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}
