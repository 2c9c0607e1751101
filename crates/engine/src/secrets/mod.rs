//! Takes Secrets and private keys out of a text before it is stored or shared.
//!
//! People bring a Secret here because it is broken, so what may be one counts as one.

mod looks;
mod parts;
mod private_keys;

use manifix_diagnostic::{Edit, Span};
use manifix_yaml::{Document, Node, Value};

use self::looks::{Looks, is_data_key, is_kind_key, names_secret};
use crate::{Engine, FixOptions};

const STAND_IN: &str = "A Secret stood here. It was left out, so that it is neither stored nor shared.";
/// A longer part is not mended to find out what it is. It is still judged by its looks.
const MAX_MENDED_BYTES: usize = 16 << 10;

/// What one object of a text holds.
pub(crate) enum Holding {
    Secret,
    /// With what to put in place of each Secret within it, such as an item of a List.
    Other(Vec<Edit>),
}

impl Engine {
    /// The manifests of `text` with a remark in place of each Secret and private key, or `None` if there is none.
    pub fn without_secrets(&self, text: &str) -> Option<String> {
        // Of the same length, so that spans hold for both.
        let lines = if text.contains('\n') {
            text.replace("\r\n", " \n")
        } else {
            text.to_owned()
        }
        .replace('\r', "\n");
        let spans = parts::split(&lines);
        let holdings = self
            .holdings
            .all(spans.iter().map(|span| span.of(&lines)), |part| self.holding(part));

        let mut edits = Vec::new();
        let mut open_secret = None;
        for (span, holding) in spans.iter().zip(holdings) {
            let part = span.of(&lines);
            match &*holding {
                Holding::Secret => open_secret = Some(part),
                Holding::Other(_) if open_secret.is_some_and(|secret| parts::may_continue(secret, part)) => {}
                Holding::Other(within) => {
                    open_secret = None;
                    edits.extend(within.iter().map(|edit| Edit {
                        span: edit.span.shifted(span.start),
                        ..edit.clone()
                    }));
                    continue;
                }
            }
            if !part.trim().is_empty() {
                edits.push(Edit {
                    span: *span,
                    text: format!("# {STAND_IN}\n"),
                });
            }
        }
        redacted(text, edits)
    }

    fn holding(&self, part: &str) -> Holding {
        let parsed = Document::parse(part, Span::new(0, part.len()));
        // Of two keys with one name, or two documents, a tree shows only one.
        let whole = parsed
            .as_ref()
            .ok()
            .filter(|it| it.overwritten().next().is_none() && it.dropped().is_none());
        let root = whole
            .and_then(Document::root)
            .filter(|root| matches!(root.value(), Value::Map | Value::List));

        let schema = self.checker.schema();
        let looks = root.map_or_else(|| Looks::of_text(part, schema), |root| Looks::of_tree(root, schema));
        if looks.is_secret() || (looks.lacks_kind() && self.mends_into_secret(part)) {
            return Holding::Secret;
        }
        let mut edits = commented_out(part);
        edits.extend(root.into_iter().flat_map(nested));
        Holding::Other(edits)
    }

    fn mends_into_secret(&self, part: &str) -> bool {
        if part.len() > MAX_MENDED_BYTES {
            return false;
        }
        let mended = self.fix(part, FixOptions::default().guess(true)).text;
        let parsed = Document::parse(&mended, Span::new(0, mended.len()));
        parsed.is_ok_and(|document| document.root().and_then(|root| root.get("kind")?.as_str()) == Some("Secret"))
    }
}

/// As [`Engine::without_secrets`], for Go. A manifest in Go is in a raw string or a comment, or was pasted after it.
pub fn go_without_secrets(text: &str) -> Option<String> {
    let mut edits = Vec::new();
    let mut start = 0;
    for piece in go_pieces(text) {
        let secret = looks::secret_lines(piece.trim_end_matches(['`', '\n']));
        edits.extend(secret.map(|span| Edit {
            span: span.shifted(start),
            text: STAND_IN.into(),
        }));
        start += piece.len();
    }
    redacted(text, edits)
}

/// Cuts after each backtick and after each run of comment lines, so that no code goes with a Secret before it.
fn go_pieces(text: &str) -> Vec<&str> {
    let is_comment = |line: &str| line.trim_start().starts_with("//");
    let (mut pieces, mut start, mut end) = (Vec::new(), 0, 0);
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        end += line.len();
        if lines.peek().is_none_or(|next| is_comment(line) && !is_comment(next)) {
            pieces.extend(text[start..end].split_inclusive('`'));
            start = end;
        }
    }
    pieces
}

/// The Secrets below `root`: whole objects, and strings that spell one out.
fn nested(root: Node) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if node != root && (is_secret_object(node) || node.as_str().and_then(looks::secret_lines).is_some()) {
            let source = node.source().trim_end();
            let span = Span::new(node.span().start, node.span().start + source.len());
            // A quoted string is right in YAML and in JSON alike.
            edits.push(Edit {
                span,
                text: format!("\"{STAND_IN}\""),
            });
        } else {
            pending.extend(node.items().chain(node.entries().map(|entry| entry.value)));
        }
    }
    edits
}

/// A policy or a reference names the kind too, but has no `metadata` beside it.
fn is_secret_object(node: Node) -> bool {
    let is_item = node
        .parent()
        .is_some_and(|list| list.key().is_none_or(|key| key.as_str() == Some("items")));
    let has_data = node.entries().any(|entry| is_data_key(entry.name()));
    let kind = node
        .entries()
        .find(|entry| is_kind_key(entry.name()))
        .and_then(|entry| entry.value.as_str());
    let is_secret = kind.map_or_else(|| node.get("apiVersion").is_some(), names_secret);
    let is_listed = is_item && node.parent().is_some_and(|list| list.value() == Value::List);
    has_data && is_secret && (is_listed || node.get("metadata").is_some())
}

/// The runs of comment lines that spell out a Secret.
fn commented_out(part: &str) -> Vec<Edit> {
    let mut runs = Vec::<Span>::new();
    let mut start = 0;
    for line in part.split_inclusive('\n') {
        let (first, end) = (start + line.len() - line.trim_start().len(), start + line.len());
        if line.trim_start().starts_with('#') {
            match runs.last_mut().filter(|run| run.end == start) {
                Some(run) => run.end = end,
                None => runs.push(Span::new(first, end)),
            }
        }
        start = end;
    }
    runs.retain(|run| looks::secret_lines(run.of(part)).is_some());
    runs.into_iter()
        .map(|span| Edit {
            span,
            text: format!("# {STAND_IN}\n"),
        })
        .collect()
}

/// Applies `edits`, which may overlap, and then takes out the private keys.
fn redacted(text: &str, mut edits: Vec<Edit>) -> Option<String> {
    edits.sort_by_key(|edit| edit.span.start);
    let (mut kept, mut done) = (String::new(), 0);
    for edit in &edits {
        if edit.span.start >= done {
            kept.extend([&text[done..edit.span.start], &edit.text]);
        }
        done = done.max(edit.span.end);
    }
    kept += &text[done..];
    private_keys::removed(&kept).or((!edits.is_empty()).then_some(kept))
}
