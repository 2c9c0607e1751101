//! The rule reference, made from the rules themselves.

use manifix_engine::{Rule, Severity};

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
    let mut rules: Vec<_> = manifix_engine::rules().map(|rule| (rule, "yaml")).collect();
    rules.extend(manifix_engine::go_rules().map(|rule| (rule, "go")));
    rules.sort_by_key(|&(rule, language)| (language == "go", rule.code));
    let index = |wanted: &str| -> String {
        let rows = rules
            .iter()
            .filter(|(_, language)| *language == wanted)
            .map(|(rule, _)| row(rule, wanted));
        ["| Code | Severity | Summary |\n|---|---|---|\n".to_owned()]
            .into_iter()
            .chain(rows)
            .collect()
    };
    let sections: String = rules.iter().map(|(rule, language)| section(rule, language)).collect();
    format!(
        "{INTRODUCTION}\n## On manifests\n\n{}\n## On Go\n\n{}{sections}",
        index("yaml"),
        index("go")
    )
}

fn severity(rule: &Rule) -> &'static str {
    match rule.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    }
}

/// A code that has a rule on manifests and one on Go needs two headings.
fn heading(rule: &Rule, language: &str) -> String {
    let is_shared = language == "go" && manifix_engine::rules().any(|other| other.code == rule.code);
    format!("{}{}", rule.code, if is_shared { " in Go" } else { "" })
}

fn row(rule: &Rule, language: &str) -> String {
    let anchor = heading(rule, language).to_lowercase().replace(' ', "-");
    let prose = rule.explanation.split_whitespace().collect::<Vec<_>>().join(" ");
    let summary = prose
        .split_inclusive(". ")
        .next()
        .unwrap_or_default()
        .trim_end()
        .replace('|', "\\|");
    format!("| [`{}`](#{anchor}) | {} | {summary} |\n", rule.code, severity(rule))
}

fn section(rule: &Rule, language: &str) -> String {
    let heading = heading(rule, language);
    let explanation = rule.explanation.trim();
    let mut section = format!("\n## {heading}\n\nSeverity: {}\n\n{explanation}\n", severity(rule));
    if rule.has_examples() {
        section += &format!(
            "\nBad:\n\n{}\nGood:\n\n{}",
            fenced(rule.bad, language),
            fenced(rule.good, language)
        );
    }
    section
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
