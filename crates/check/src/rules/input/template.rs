use manifix_diagnostic::{Diagnostic, Span};
use manifix_schema::Schema;
use manifix_yaml::outline::{self, Form, Line, Shape};

use super::refused_string;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::Template,
    severity: Severity::Error,
    explanation: "The text is a template for Helm or a like tool, and the server refuses it as it stands. Check \
        the output of `helm template` instead. Braces inside a valid string, as in a ConfigMap's file, are left alone.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-settings
data:
  {{- toYaml .Values.settings | nindent 2 }}
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-settings
data:
  greeting: \"Hello, {{ .Name }}\"
",
};

#[derive(Hash)]
struct Fault;

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        "This is a template, which the server refuses as it stands. Render it first, as with `helm template`, and \
         check the output."
            .into()
    }
}

/// A template seldom parses, so [`diagnostic`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

/// What opens and closes an action, which is a piece of code in a template: in Go's templates, Jinja and ERB.
const DELIMITERS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("<%", "%>")];

/// An action with one of these is Helm's, even if it is far from the syntax error.
const HELM_WORDS: &[&str] = &[
    ".Values",
    ".Release.",
    ".Chart.",
    ".Capabilities.",
    ".Files.",
    "include \"",
    "toYaml ",
];

/// ytt writes its code as comments that start with one of these.
const YTT_PREFIXES: [&str; 3] = ["#@ ", "#@overlay/", "#@data/"];

/// If `document` has errors because it is a template, the one diagnostic that replaces its `findings`.
pub(crate) fn diagnostic(schema: &Schema, document: &str, findings: &[Finding]) -> Option<Diagnostic> {
    let first_error = findings.iter().find(|finding| finding.is_error())?;
    let action = match first_error.cause {
        Cause::Syntax => action_behind_syntax_error(document, first_error.span.start),
        _ => action_in_refused_string(schema, document, findings),
    };
    let template_code = action.or_else(|| first_ytt_annotation(document))?;
    Some(Finding::on_span(RULE.id(), template_code, Fault).to_diagnostic())
}

fn action_in_refused_string(schema: &Schema, document: &str, findings: &[Finding]) -> Option<Span> {
    findings.iter().find_map(|finding| {
        let string = refused_string(schema, document, finding)?;
        first_action(document, string)
    })
}

/// The first action outside a string that is Helm's, is a statement, or stands on the line of the syntax error.
fn action_behind_syntax_error(document: &str, error_offset: usize) -> Option<Span> {
    // The indent of the line that opened the block scalar that is being skipped.
    let mut block_scalar_indent = None;
    // From the first block scalar on, a line may be text that has lost its indentation. An action in such a line is
    // often for some other program, so only Helm's own words count there.
    let mut has_seen_block_scalar = false;

    for line in outline::lines(document).filter(Line::has_data) {
        if block_scalar_indent.is_some_and(|indent| line.indent.len() > indent) {
            continue;
        }
        let form = Shape::read(line.content).form;
        block_scalar_indent = (form == Form::BlockScalar).then_some(line.indent.len());
        has_seen_block_scalar |= form == Form::BlockScalar;

        let is_blamed = !has_seen_block_scalar && (line.start..line.end).contains(&error_offset);
        if form == Form::Quoted && !is_blamed {
            continue;
        }
        let Some(span) = first_action(document, line.content_span()) else {
            continue;
        };
        let action = span.of(document);
        let is_helms = HELM_WORDS.iter().any(|word| action.contains(word));
        let is_control_flow = !has_seen_block_scalar && is_statement(action);
        if is_helms || is_control_flow || (is_blamed && !is_expanded_in_cluster(action)) {
            return Some(span);
        }
    }
    None
}

/// Whether the action steers the template, as `{{ if … }}` and `{{ $name := … }}` do, and so is no value.
fn is_statement(action: &str) -> bool {
    let mut words = action.trim_matches(['{', '}', '%', '-']).split_whitespace();
    let first_word = words.next().unwrap_or_default();
    let second_word = words.next().unwrap_or_default();
    matches!(first_word, "if" | "else" | "end" | "range" | "with" | "define" | "for") || second_word == ":="
}

/// `{{ $labels.pod }}` and `{{inputs.name}}` are for Prometheus and Argo to expand, and only lack their quotes.
fn is_expanded_in_cluster(action: &str) -> bool {
    let after_delimiter = &action[2..];
    action.starts_with("{{ $") || after_delimiter.starts_with(char::is_alphabetic)
}

/// The first `{{ … }}` in the part `within` of `text`, or else the first action with the next [`DELIMITERS`].
fn first_action(text: &str, within: Span) -> Option<Span> {
    let part = within.of(text);
    DELIMITERS.iter().find_map(|(open, close)| {
        let start = part.find(open)?;
        let code_start = start + open.len();
        let code_end = code_start + part[code_start..].find(close)?;
        Some(Span::new(within.start + start, within.start + code_end + close.len()))
    })
}

/// From the start of the annotation to the end of its line.
fn first_ytt_annotation(document: &str) -> Option<Span> {
    outline::lines(document).find_map(|line| {
        let offset = YTT_PREFIXES.iter().find_map(|prefix| line.content.find(prefix))?;
        let content = line.content_span();
        Some(Span::new(content.start + offset, content.end))
    })
}

pub(super) static CASES: &[Case] = &[
    bad(
        FILE,
        "{{- if .Values.enabled }}\napiVersion: v1\nkind: Secret\n{{- end }}\n",
    ),
    bad(
        FILE,
        "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec:\n  ports:\n  - port: {{ port }}\n",
    ),
    bad(
        CONTAINER,
        "name: '{{ .Chart.Name }}', ports: [{containerPort: '{{ .Values.port }}'}]",
    ),
    bad(
        FILE,
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n    Hello,\n  dear {{ .Name }}\n",
    )
    .reported_as(RuleCode::UnderIndented),
    bad(
        FILE,
        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: #@ data.values.name\n",
    ),
    bad(
        FILE,
        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n{{if .Own}}\nspec: {}\n{{end}}\n",
    ),
    good(CONTAINER, "args: ['{{ .Values.a }}']"),
    bad(
        FILE,
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name:a\n  namespace: b\ndata:\n  a: |\n    {{ .Values.a }}\n",
    )
    .reported_as(RuleCode::BadPunctuation),
];
