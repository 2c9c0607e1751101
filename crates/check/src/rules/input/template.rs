use manifix_diagnostic::{Diagnostic, Span};
use manifix_yaml::outline::{self, Form, Line, Shape};

use super::refused_value;
use crate::rules::prelude::*;
use crate::{Checker, Finding};

pub(super) static RULE: Rule = Rule {
    code: "template",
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

/// A template seldom parses, so [`Checker::template`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

/// What gives an action away as Helm's, wherever the parser stumbles.
const HELM_WORDS: &[&str] = &[".Values", ".Release.", ".Chart.", ".Capabilities.", ".Files.", "include \"", "toYaml "];

impl Checker {
    /// If the document at `span` has errors because it is a template, the one diagnostic that replaces its `findings`.
    /// There is nothing to repair in such a document.
    pub fn template(&self, text: &str, span: Span, findings: &[Finding]) -> Option<Diagnostic> {
        let mut errors = findings.iter().filter(|finding| finding.diagnostic.is_error()).peekable();
        let action = match errors.peek()? {
            Finding { cause: Cause::Syntax, diagnostic } => in_broken_text(text, span, diagnostic.span.start),
            _ => errors.find_map(|error| {
                let value = refused_value(self.schema(), text, error)?;
                Some(action(value.of(text))?.shifted(value.start))
            }),
        }?;
        let message = "This is a template, which the server refuses as it stands. Render it first, as with \
            `helm template`, and check the output.";
        Some(RULE.diagnostic(action, message))
    }
}

/// The first action that YAML would read as syntax, if it is Helm's or stands on the line of the error.
fn in_broken_text(text: &str, span: Span, error: usize) -> Option<Span> {
    let (mut bar_indent, mut follows_text) = (None, false);
    let mut bare_actions = outline::lines(span.of(text)).filter(Line::has_data).filter_map(|line| {
        if bar_indent.is_some_and(|indent| line.indent.len() > indent) {
            return None;
        }
        let shape = Shape::read(line.content);
        bar_indent = (shape.form == Form::Bar).then_some(line.indent.len());
        // A line that has slipped out of a block of text may be a template for some other program.
        follows_text |= bar_indent.is_some();
        let is_at_fault = !follows_text && (line.start..line.end).contains(&(error - span.start));
        let found = action(line.content).filter(|_| shape.form != Form::Quoted || is_at_fault)?;
        Some((found.shifted(span.start + line.content_span().start), is_at_fault))
    });
    let (found, _) = bare_actions.find(|&(found, is_at_fault)| {
        let written = found.of(text);
        // `{{ $labels.pod }}` and `{{inputs.name}}` are for Prometheus and Argo, and only lack their quotes.
        let is_for_later = written.starts_with("{{ $") || written[2..].starts_with(char::is_alphabetic);
        HELM_WORDS.iter().any(|word| written.contains(word)) || (is_at_fault && !is_for_later)
    })?;
    Some(found)
}

/// The first `{{ … }}` or `{% … %}`.
fn action(text: &str) -> Option<Span> {
    let between = |open: &str, close: &str| {
        let start = text.find(open)?;
        Some(Span::new(start, start + 2 + text[start + 2..].find(close)? + 2))
    };
    between("{{", "}}").or_else(|| between("{%", "%}"))
}

pub(super) static CASES: &[Case] = &[
    bad(FILE, "{{- if .Values.enabled }}\napiVersion: v1\nkind: Secret\n{{- end }}\n"),
    bad(FILE, "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec:\n  ports:\n  - port: {{ port }}\n"),
    bad(CONTAINER, "name: '{{ .Chart.Name }}', ports: [{containerPort: '{{ .Values.port }}'}]"),
    bad(FILE, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n    Hello,\n  dear {{ .Name }}\n")
        .reported_as("under-indented"),
    good(CONTAINER, "args: ['{{ .Values.a }}']"),
    bad(
        FILE,
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name:a\n  namespace: b\ndata:\n  a: |\n    {{ .Values.a }}\n",
    )
    .reported_as("bad-punctuation"),
];
