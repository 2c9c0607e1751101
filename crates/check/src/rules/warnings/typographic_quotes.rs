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

const DOUBLE: [char; 3] = ['“', '”', '„'];
const SINGLE: [char; 2] = ['‘', '’'];

fn is_curly(c: char) -> bool {
    DOUBLE.contains(&c) || SINGLE.contains(&c)
}

pub(super) static HOOKS: &[Hook] = &[
    on(DOCUMENT, |cx, root| {
        if !root.source().is_ascii() {
            visit(cx, root);
        }
    }),
    on(
        "ConfigMap.data[] Secret.stringData[] ObjectMeta.annotations[] Container.command[] Container.args[]",
        in_code,
    ),
];

fn visit<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    match node.style() {
        Style::Alias | Style::Quoted => {}
        Style::Plain => around_scalar(cx, node),
        Style::Block | Style::Flow => {
            let children = node
                .items()
                .chain(node.entries().flat_map(|entry| [entry.key, entry.value]));
            children.for_each(|child| visit(cx, child));
        }
    }
}

fn around_scalar<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let inside = |quotes: &[char]| {
        node.as_str()?
            .strip_prefix(quotes)?
            .strip_suffix(quotes)
            .filter(|inside| !inside.contains(quotes))
    };
    let Some(meant) = inside(&DOUBLE).or_else(|| inside(&SINGLE)) else {
        return;
    };
    let fix = Fix::new(
        "Use straight quotes".into(),
        true,
        vec![Edit::replace(node.span(), emit::quoted(meant))],
    );
    match cx.error_at(node.headline()) {
        // The quotes are why the value is refused. With any other cause, `repair` finds that out by itself.
        Some(error) if matches!(error.cause, Cause::Other | Cause::ValidationRule) => error.fixes = vec![fix],
        Some(_) => {}
        None => {
            let message = "These curly quotes are not YAML's, so they become part of the value.";
            cx.push(Finding::on_span(RULE.id(), node.headline(), message).fix(fix));
        }
    }
}

/// In a file or a command, where one opens a list, a map or an assignment. Prose may have as many as it likes.
fn in_code<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let (source, start) = (node.source(), node.span().start);
    if source.is_ascii() || source.contains("](") {
        return;
    }
    let span = |(at, quote): (usize, &str)| Span::new(start + at, start + at + quote.len());
    let opens_code = |&(at, _): &(usize, &str)| source[..at].trim_end().ends_with(['[', '{', '=']);
    let Some(first) = source.match_indices(is_curly).find(opens_code) else {
        return;
    };
    let message = "The program that reads this will not take curly quotes for quotes.";
    let mut finding = Finding::on_span(RULE.id(), span(first), message);
    // Elsewhere a straight quote might end the YAML string.
    if node.style() == Style::Block {
        let straighten =
            |found: (usize, &str)| Edit::replace(span(found), if found.1.contains(DOUBLE) { "\"" } else { "'" });
        let edits = source.match_indices(is_curly).map(straighten).collect();
        finding = finding.fix(Fix::new("Use straight quotes".into(), false, edits));
    }
    cx.push(finding);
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
