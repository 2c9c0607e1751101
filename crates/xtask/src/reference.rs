//! The rule reference, made from the rules themselves.

use manifix_engine::{Rule, Severity};

const INTRODUCTION: &str = "\
# Rules

<!-- Made by `./dev reference`. To change an entry, edit its rule. -->

Every diagnostic names one of these rules by its code, which is stable.

| Severity | Meaning |
|---|---|
| error | The cluster refuses the manifest |
| warning | The cluster accepts it, but it is probably not what was meant |
| info | It could not be checked |

The examples are written for Kubernetes 1.34. [Verdicts](verdicts.md) says how they are held against a real server.
";

pub(crate) fn render() -> String {
    let mut rules: Vec<_> = manifix_engine::rules().map(|rule| (rule, "yaml")).collect();
    rules.sort_by_key(|(rule, _)| rule.code);
    let index: String = rules.iter().map(|(rule, _)| row(rule)).collect();
    let sections: String = rules.iter().map(|(rule, language)| section(rule, language)).collect();
    format!("{INTRODUCTION}\n| Code | Severity | Summary |\n|---|---|---|\n{index}{sections}")
}

fn severity(rule: &Rule) -> &'static str {
    match rule.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    }
}

fn row(rule: &Rule) -> String {
    let prose = rule.explanation.split_whitespace().collect::<Vec<_>>().join(" ");
    let summary = prose.split_inclusive(". ").next().unwrap_or_default().trim_end().replace('|', "\\|");
    format!("| [`{0}`](#{0}) | {1} | {summary} |\n", rule.code, severity(rule))
}

fn section(rule: &Rule, language: &str) -> String {
    let (bad, good) = (fenced(rule.bad, language), fenced(rule.good, language));
    let (code, explanation) = (rule.code, rule.explanation.trim());
    format!("\n## {code}\n\nSeverity: {}\n\n{explanation}\n\nBad:\n\n{bad}\nGood:\n\n{good}", severity(rule))
}

/// An example may hold a fence of its own.
fn fenced(example: &str, language: &str) -> String {
    let longest_run = example.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", example.trim_matches('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_reference_is_current() {
        let committed = include_str!("../../../docs/rules.md").replace("\r\n", "\n");
        assert!(committed == render(), "docs/rules.md is out of date: run `./dev reference`");
    }

    #[test]
    fn a_fence_is_longer_than_any_in_its_example() {
        assert_eq!(fenced("a: b\n", "yaml"), "```yaml\na: b\n```\n");
        assert_eq!(fenced("```\na: b\n```\n", "yaml"), "````yaml\n```\na: b\n```\n````\n");
    }
}
