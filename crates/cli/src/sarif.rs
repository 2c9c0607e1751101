//! Results as SARIF 2.1.0, which code scanning services read.

use std::collections::BTreeSet;

use manifix_engine::report::{self, Edit, Problem, Range};
use manifix_engine::{FileDiagnostic, Files, Rule, RuleCode, Severity, Workspace};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_sarif::sarif::{
    self, ArtifactChange, ArtifactContent, ArtifactLocation, Invocation, Location, Message, MultiformatMessageString,
    PhysicalLocation, PropertyBag, Region, Replacement, ReportingConfiguration, ReportingDescriptor, ResultLevel, Run,
    Sarif, Tool, ToolComponent,
};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Default)]
pub(crate) struct Log {
    results: Vec<sarif::Result>,
    codes: BTreeSet<RuleCode>,
}

impl Log {
    pub(crate) fn add(&mut self, workspace: &Workspace, diagnostics: &[FileDiagnostic]) {
        for (diagnostic, problem) in diagnostics.iter().zip(report::problems(workspace, diagnostics)) {
            self.codes.insert(diagnostic.code);
            self.results
                .push(result(workspace.name(diagnostic.span.file), &problem));
        }
    }

    pub(crate) fn finish(self, read_everything: bool) -> Sarif {
        let rules: Vec<_> = self
            .codes
            .into_iter()
            .filter_map(manifix_engine::rule)
            .map(descriptor)
            .collect();
        let driver = ToolComponent::builder()
            .name("manifix")
            .version(env!("CARGO_PKG_VERSION"))
            .rules(rules)
            .build();
        let run = Run::builder()
            .tool(Tool::builder().driver(driver).build())
            .invocations(vec![
                Invocation::builder().execution_successful(read_everything).build(),
            ])
            .column_kind("unicodeCodePoints")
            .results(self.results)
            .build();
        Sarif::builder().schema(SCHEMA).version("2.1.0").runs(vec![run]).build()
    }
}

fn descriptor(rule: &Rule) -> ReportingDescriptor {
    let explanation = with_literal_braces(rule.explanation);
    let description = MultiformatMessageString::builder()
        .text(&explanation)
        .markdown(&explanation)
        .build();
    let summary = MultiformatMessageString::builder()
        .text(with_literal_braces(rule.summary()))
        .build();
    let configuration = ReportingConfiguration::builder()
        .level(level(rule.severity).to_string())
        .build();
    ReportingDescriptor::builder()
        .id(rule.code.as_str())
        .short_description(summary)
        .full_description(description.clone())
        .help(description)
        .default_configuration(configuration)
        .build()
}

/// `file` is the one that the problem is in.
fn result(file: &str, problem: &Problem) -> sarif::Result {
    let mut related = Vec::new();
    for (id, label) in (0..).zip(&problem.labels) {
        let place = place(label.file.as_deref().unwrap_or(file), label.range);
        related.push(
            Location::builder()
                .id(id)
                .physical_location(place)
                .message(message(&label.message))
                .build(),
        );
    }
    let fixes: Vec<_> = problem.fixes.iter().map(|offered| fix(file, offered)).collect();
    sarif::Result::builder()
        .rule_id(&problem.code)
        .level(level(problem.severity))
        .message(message(&problem.message))
        .locations(vec![
            Location::builder()
                .physical_location(place(file, problem.range))
                .build(),
        ])
        .related_locations(related)
        .fixes(fixes)
        .build()
}

fn fix(file: &str, fix: &report::Fix) -> sarif::Fix {
    let mut changes = Vec::new();
    for edits in fix.edits.chunk_by(|a, b| a.file == b.file) {
        let artifact = artifact(edits[0].file.as_deref().unwrap_or(file));
        let replacements: Vec<_> = edits.iter().map(replacement).collect();
        changes.push(
            ArtifactChange::builder()
                .artifact_location(artifact)
                .replacements(replacements)
                .build(),
        );
    }
    let properties = PropertyBag::builder()
        .additional_properties([("sure".to_owned(), fix.sure.into())])
        .build();
    sarif::Fix::builder()
        .description(message(&fix.title))
        .artifact_changes(changes)
        .properties(properties)
        .build()
}

fn replacement(edit: &Edit) -> Replacement {
    let content = ArtifactContent::builder().text(&edit.text).build();
    Replacement::builder()
        .deleted_region(region(edit.range))
        .inserted_content(content)
        .build()
}

fn place(file: &str, range: Range) -> PhysicalLocation {
    PhysicalLocation::builder()
        .artifact_location(artifact(file))
        .region(region(range))
        .build()
}

fn artifact(file: &str) -> ArtifactLocation {
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let escaped = utf8_percent_encode(path.trim_start_matches("./"), ESCAPED_IN_PATHS);
    ArtifactLocation::builder().uri(format!("{scheme}{escaped}")).build()
}

/// In a message, `[text](target)` would be a link.
fn message(text: &str) -> Message {
    Message::builder()
        .text(with_literal_braces(text).replace("](", "\\]("))
        .build()
}

fn region(range: Range) -> Region {
    Region::builder()
        .start_line(range.line as i64)
        .start_column(range.column as i64)
        .end_line(range.end_line as i64)
        .end_column(range.end_column as i64)
        .build()
}

fn level(severity: Severity) -> ResultLevel {
    match severity {
        Severity::Error => ResultLevel::Error,
        Severity::Warning => ResultLevel::Warning,
        Severity::Info => ResultLevel::Note,
    }
}

/// In any message, `{0}` is a placeholder and a doubled brace is a brace (SARIF 2.1.0, §3.11.5).
fn with_literal_braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
