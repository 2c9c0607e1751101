use manifix_diagnostic::{Edit, Fix, Span};
use manifix_yaml::{Style, emit};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::TypographicQuotes,
    severity: Severity::Warning,
    explanation: "Curly quotes, as word processors and blogs write them, are ordinary characters to YAML and to most \
        programs. They become part of the value.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  mode: “fast”
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  mode: \"fast\"
",
};

#[derive(Hash)]
enum Fault {
    AroundScalar,
    InEmbeddedCode,
}

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        let message = match self {
            Self::AroundScalar => "These curly quotes are not YAML's, so they become part of the value.",
            Self::InEmbeddedCode => "The program that reads this will not take curly quotes for quotes.",
        };
        message.to_owned()
    }
}

const DOUBLE_QUOTES: [char; 3] = ['“', '”', '„'];
const SINGLE_QUOTES: [char; 2] = ['‘', '’'];
const FIX_TITLE: &str = "Use straight quotes";

pub(super) static HOOKS: &[Hook] = &[
    on(DOCUMENT, check_document),
    on(
        "ConfigMap.data[] Secret.stringData[] ObjectMeta.annotations[] Container.command[] Container.args[]",
        check_embedded_code,
    ),
];

fn check_document<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    if !root.source().is_ascii() {
        visit(cx, root);
    }
}

/// Checks every plain scalar at or below `node`, keys included.
fn visit<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    match node.style() {
        Style::Alias | Style::Quoted => {}
        Style::Plain => check_plain_scalar(cx, node),
        Style::Block | Style::Flow => {
            for item in node.items() {
                visit(cx, item);
            }
            for entry in node.entries() {
                visit(cx, entry.key);
                visit(cx, entry.value);
            }
        }
    }
}

fn check_plain_scalar<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let Some(text) = node.as_str() else { return };
    let Some(unquoted) = strip_quotes(text, &DOUBLE_QUOTES).or_else(|| strip_quotes(text, &SINGLE_QUOTES)) else {
        return;
    };
    let edit = Edit::replace(node.span(), emit::quoted(unquoted));
    let fix = Fix::new(FIX_TITLE.into(), true, vec![edit]);
    match cx.error_at(node.primary_span()) {
        // The quotes are why the value is refused. With any other cause, `repair` finds that out by itself.
        Some(error) if matches!(error.cause, Cause::Other | Cause::ValidationRule) => error.fixes = vec![fix],
        Some(_) => {}
        None => cx.push(Finding::on_span(RULE.id(), node.primary_span(), Fault::AroundScalar).fix(fix)),
    }
}

/// The inside of a `text` that has one of `quotes` at each end, and none elsewhere.
fn strip_quotes<'t>(text: &'t str, quotes: &[char]) -> Option<&'t str> {
    let inside = text.strip_prefix(quotes)?.strip_suffix(quotes)?;
    (!inside.contains(quotes)).then_some(inside)
}

/// Checks a file or a command. Prose may have curly quotes, so one counts only after `[`, `{` or `=`.
fn check_embedded_code<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let source = node.source();
    // The text of a Markdown link may start with a quote.
    if source.is_ascii() || source.contains("](") {
        return;
    }
    let is_in_code = |quote: &CurlyQuote| quote.text_before.trim_end().ends_with(['[', '{', '=']);
    let Some(first) = curly_quotes(node).find(is_in_code) else {
        return;
    };
    let mut finding = Finding::on_span(RULE.id(), first.span, Fault::InEmbeddedCode);
    // Outside a block scalar, a straight quote might end the YAML string.
    if node.style() == Style::Block {
        let edits = curly_quotes(node)
            .map(|quote| Edit::replace(quote.span, quote.straight))
            .collect();
        finding = finding.fix(Fix::new(FIX_TITLE.into(), false, edits));
    }
    cx.push(finding);
}

struct CurlyQuote<'a> {
    span: Span,
    /// The ASCII quote that it stands for.
    straight: &'static str,
    /// From the start of its scalar.
    text_before: &'a str,
}

fn curly_quotes(scalar: Node<'_>) -> impl Iterator<Item = CurlyQuote<'_>> {
    let source = scalar.source();
    let is_curly = |c: char| DOUBLE_QUOTES.contains(&c) || SINGLE_QUOTES.contains(&c);
    source.match_indices(is_curly).map(move |(offset, quote)| {
        let start = scalar.span().start + offset;
        CurlyQuote {
            span: Span::new(start, start + quote.len()),
            straight: if quote.contains(DOUBLE_QUOTES) { "\"" } else { "'" },
            text_before: &source[..offset],
        }
    })
}

pub(super) static CASES: &[Case] = &[
    bad(
        FILE,
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n    {“b”: “c”}\n",
    ),
    bad(FILE, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ‘a’}\n").reported_as(RuleCode::InvalidName),
    good(
        FILE,
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: “Yes” or “no”\n  b: '“Yes”'\n",
    ),
    bad(CONTAINER, "args: [--name=“a”]"),
];
