//! Takes Secrets and private keys out of a text before it is stored or shared.
//!
//! People bring a Secret here because it is broken, so what may be one counts as one.

mod evidence;
mod parts;
mod private_keys;
#[cfg(feature = "full")]
mod project;

use manifix_diagnostic::{Edit, Span};
use manifix_filetype::Language;
use manifix_yaml::{Document, Node, Value};

use self::evidence::{Evidence, is_data_key, is_kind_key, names_secret};
#[cfg(feature = "full")]
pub use self::project::{ProjectText, ProjectTexts};
use crate::{FixOptions, Workspace};

const PLACEHOLDER: &str = "A Secret stood here. It was left out, so that it is neither stored nor shared.";
/// A longer part is not mended to find out what it is. It is still judged by its looks.
const MAX_MENDED_BYTES: usize = 16 << 10;

/// What one object of a text turned out to be.
pub(crate) enum Screened {
    Secret,
    /// With the edits that take out each Secret within it, such as an item of a List.
    Other(Vec<Edit>),
}

impl Workspace {
    /// `text` with a remark in place of each Secret and private key, or `None` if it has none.
    pub fn without_secrets(&self, text: &str, language: Language) -> Option<String> {
        let edits = match language {
            // Read as YAML, Markdown is broken text, of which whatever may be a Secret is taken out.
            Language::Yaml | Language::Markdown => self.secrets_in_yaml(text),
            Language::Go => secrets_in_go(text),
        };
        redacted(text, edits)
    }

    fn secrets_in_yaml(&self, text: &str) -> Vec<Edit> {
        // The copy is as long as `text`, so that spans hold for both.
        let text = text.replace("\r\n", " \n").replace('\r', "\n");
        let spans = parts::split(&text);
        let parts = spans.iter().map(|span| span.of(&text));
        let results = self.built_in.screened.get_all(parts, |part| self.screen(part));

        let mut edits = Vec::new();
        // The last Secret, for as long as what follows may be the rest of it.
        let mut open_secret = None;
        for (&span, screened) in spans.iter().zip(results) {
            let part = span.of(&text);
            match &*screened {
                Screened::Secret => open_secret = Some(part),
                Screened::Other(_) if open_secret.is_some_and(|secret| parts::may_continue(secret, part)) => {}
                Screened::Other(inner_edits) => {
                    open_secret = None;
                    for edit in inner_edits {
                        edits.push(Edit::replace(edit.span.shifted(span.start), &edit.text));
                    }
                    continue;
                }
            }
            if !part.trim().is_empty() {
                edits.push(Edit::replace(span, format!("# {PLACEHOLDER}\n")));
            }
        }
        edits
    }

    fn screen(&self, part: &str) -> Screened {
        let parsed = Document::parse(part, Span::new(0, part.len()));
        let root = parsed.as_ref().ok().and_then(trustworthy_root);
        let schema = self.built_in.checker.schema();
        let evidence = match root {
            Some(root) => Evidence::of_tree(root, schema),
            None => Evidence::of_text(part, schema),
        };
        if evidence.is_secret() || (evidence.lacks_kind() && self.mends_into_secret(part)) {
            return Screened::Secret;
        }
        let mut edits = commented_out(part);
        if let Some(root) = root {
            edits.extend(nested(root));
        }
        Screened::Other(edits)
    }

    fn mends_into_secret(&self, part: &str) -> bool {
        if part.len() > MAX_MENDED_BYTES {
            return false;
        }
        let mended = self.fix_text(part, FixOptions::default().guess(true)).text;
        let Ok(document) = Document::parse(&mended, Span::new(0, mended.len())) else {
            return false;
        };
        let kind = document.root().and_then(|root| root.get("kind"));
        kind.and_then(Node::as_str) == Some("Secret")
    }
}

/// The root, unless the tree hides some of the text, as it does of two keys with one name or of two documents.
fn trustworthy_root<'a>(document: &'a Document) -> Option<Node<'a>> {
    if document.overwritten().next().is_some() || document.dropped().is_some() {
        return None;
    }
    document
        .root()
        .filter(|root| matches!(root.value(), Value::Map | Value::List))
}

/// A manifest in Go is in a raw string or a comment, or was pasted after the code.
fn secrets_in_go(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut start = 0;
    for piece in go_pieces(text) {
        if let Some(secret) = evidence::secret_lines(piece.trim_end_matches(['`', '\n'])) {
            edits.push(Edit::replace(secret.shifted(start), PLACEHOLDER));
        }
        start += piece.len();
    }
    edits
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
        if node != root && (is_secret_object(node) || node.as_str().and_then(evidence::secret_lines).is_some()) {
            let source = node.source().trim_end();
            let span = Span::new(node.span().start, node.span().start + source.len());
            // A quoted string is right in YAML and in JSON alike.
            edits.push(Edit {
                span,
                text: format!("\"{PLACEHOLDER}\""),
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
    runs.retain(|run| evidence::secret_lines(run.of(part)).is_some());
    runs.into_iter()
        .map(|span| Edit {
            span,
            text: format!("# {PLACEHOLDER}\n"),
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
