//! The rule reference, made from the rules themselves.

use manifix_engine::{Language, Rule, Severity};

const INTRODUCTION: &str = "\
# Rules

<!-- Made by `./dev reference`. To change an entry, edit its rule. -->

Every diagnostic names one of these rules by its code, which is stable.

| Severity | Meaning |
|---|---|
| error | The cluster refuses the manifest, or controller-gen the Go source |
| warning | It is accepted, but it is probably not what was meant |
| info | It could not be checked |

The examples are written for Kubernetes 1.34. [Verdicts](verdicts.md) says how they are held against a real server.
";

pub(crate) fn render() -> String {
    let groups = [
        ("On manifests", Language::Yaml, sorted(manifix_engine::rules())),
        ("On Go", Language::Go, sorted(manifix_engine::go_rules())),
    ];
    let mut index = String::new();
    let mut sections = String::new();
    for (title, language, rules) in groups {
        index += &format!("\n## {title}\n\n| Code | Severity | Summary |\n|---|---|---|\n");
        for rule in rules {
            index += &index_row(rule, language);
            sections += &section(rule, language);
        }
    }
    format!("{INTRODUCTION}{index}{sections}")
}

fn sorted(rules: impl Iterator<Item = &'static Rule>) -> Vec<&'static Rule> {
    let mut rules: Vec<_> = rules.collect();
    rules.sort_by_key(|rule| rule.code);
    rules
}

fn severity(rule: &Rule) -> &'static str {
    match rule.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    }
}

/// A code that has a rule on manifests and one on Go needs two headings.
fn heading(rule: &Rule, language: Language) -> String {
    if language == Language::Go && manifix_engine::rules().any(|other| other.code == rule.code) {
        format!("{} in Go", rule.code)
    } else {
        rule.code.to_string()
    }
}

fn index_row(rule: &Rule, language: Language) -> String {
    let anchor = heading(rule, language).to_lowercase().replace(' ', "-");
    let summary = rule.summary().replace('|', "\\|");
    format!("| [`{}`](#{anchor}) | {} | {summary} |\n", rule.code, severity(rule))
}

fn section(rule: &Rule, language: Language) -> String {
    let heading = heading(rule, language);
    let explanation = rule.explanation.trim();
    let mut section = format!("\n## {heading}\n\nSeverity: {}\n\n{explanation}\n", severity(rule));
    if rule.has_examples() {
        let tag = match language {
            Language::Yaml => "yaml",
            Language::Go => "go",
            Language::Markdown => "markdown",
        };
        section += &format!("\nBad:\n\n{}", fenced(rule.bad, tag));
        section += &format!("\nGood:\n\n{}", fenced(rule.good, tag));
    }
    section
}

/// A code block. Its fence is longer than any run of backticks in the example, which may hold a fence of its own.
fn fenced(example: &str, tag: &str) -> String {
    let longest_run = example.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{tag}\n{}\n{fence}\n", example.trim_matches('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_reference_is_current() {
        let committed = include_str!("../../../docs/rules.md").replace("\r\n", "\n");
        assert!(
            committed == render(),
            "docs/rules.md is out of date: run `./dev reference`"
        );
    }

    #[test]
    fn a_fence_is_longer_than_any_in_its_example() {
        assert_eq!(fenced("a: b\n", "yaml"), "```yaml\na: b\n```\n");
        assert_eq!(fenced("```\na: b\n```\n", "yaml"), "````yaml\n```\na: b\n```\n````\n");
    }
}
