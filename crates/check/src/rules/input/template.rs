use manifix_diagnostic::{Diagnostic, Span};
use manifix_schema::Schema;
use manifix_yaml::outline::{self, Form, Line, Shape};

use super::refused_value;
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

/// A template seldom parses, so [`diagnostic`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

/// What gives an action away as Helm's, wherever the parser stumbles.
const HELM_WORDS: &[&str] = &[
    ".Values",
    ".Release.",
    ".Chart.",
    ".Capabilities.",
    ".Files.",
    "include \"",
    "toYaml ",
];

/// If `document` has errors because it is a template, the one diagnostic that replaces its `findings`.
pub(crate) fn diagnostic(schema: &Schema, document: &str, findings: &[Finding]) -> Option<Diagnostic> {
    let mut errors = findings.iter().filter(|finding| finding.is_error()).peekable();
    let action = match errors.peek()? {
        Finding {
            cause: Cause::Syntax,
            span,
            ..
        } => in_broken_text(document, span.start),
        _ => errors.find_map(|error| {
            let value = refused_value(schema, document, error)?;
            Some(action(value.of(document))?.shifted(value.start))
        }),
    };
    let action = action.or_else(|| ytt_annotation(document))?;
    let message = "This is a template, which the server refuses as it stands. Render it first, as with \
        `helm template`, and check the output.";
    Some(RULE.diagnostic(action, message))
}

/// ytt writes its code as comments, which mean something only on the line where they stand.
fn ytt_annotation(document: &str) -> Option<Span> {
    outline::lines(document).find_map(|line| {
        let start = ["#@ ", "#@overlay/", "#@data/"]
            .iter()
            .find_map(|opener| line.content.find(opener))?;
        let content = line.content_span();
        Some(Span::new(content.start + start, content.end))
    })
}

/// The first action that YAML would read as syntax, if it is Helm's or stands on the line of the error.
fn in_broken_text(text: &str, error: usize) -> Option<Span> {
    let (mut bar_indent, mut follows_text) = (None, false);
    let mut bare_actions = outline::lines(text).filter(Line::has_data).filter_map(|line| {
        if bar_indent.is_some_and(|indent| line.indent.len() > indent) {
            return None;
        }
        let shape = Shape::read(line.content);
        bar_indent = (shape.form == Form::Bar).then_some(line.indent.len());
        // A line that has slipped out of a block of text may be a template for some other program.
        follows_text |= bar_indent.is_some();
        let is_at_fault = !follows_text && (line.start..line.end).contains(&error);
        let found = action(line.content).filter(|_| shape.form != Form::Quoted || is_at_fault)?;
        Some((found.shifted(line.content_span().start), is_at_fault, follows_text))
    });
    let (found, ..) = bare_actions.find(|&(found, is_at_fault, follows_text)| {
        let written = found.of(text);
        // `{{ $labels.pod }}` and `{{inputs.name}}` are for Prometheus and Argo, and only lack their quotes.
        let is_for_later = written.starts_with("{{ $") || written[2..].starts_with(char::is_alphabetic);
        let is_helms = HELM_WORDS.iter().any(|word| written.contains(word));
        is_helms || (is_statement(written) && !follows_text) || (is_at_fault && !is_for_later)
    })?;
    Some(found)
}

/// Whether the action steers the template, as `{{ if … }}` and `{{ $name := … }}` do, and so is no value.
fn is_statement(action: &str) -> bool {
    let mut words = action.trim_matches(['{', '}', '%', '-']).split_whitespace();
    let is_keyword = matches!(
        words.next(),
        Some("if" | "else" | "end" | "range" | "with" | "define" | "for")
    );
    is_keyword || words.next() == Some(":=")
}

/// The first `{{ … }}`, `{% … %}` or `<% … %>`.
fn action(text: &str) -> Option<Span> {
    let between = |open: &str, close: &str| {
        let start = text.find(open)?;
        Some(Span::new(start, start + 2 + text[start + 2..].find(close)? + 2))
    };
    between("{{", "}}")
        .or_else(|| between("{%", "%}"))
        .or_else(|| between("<%", "%>"))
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
