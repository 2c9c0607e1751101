//! Names the template of a document that `helm template` printed, from its `# Source:` comment.

use manifix_diagnostic::{FileDiagnostic, FileSpan, Label, Span};
use manifix_yaml::split_documents;

const PREFIX: &str = "# Source: ";

/// Gives a label to each of the `diagnostics` of a file that is in such a document of its `text`.
pub(super) fn label_templates(text: &str, diagnostics: &mut [FileDiagnostic]) {
    if diagnostics.is_empty() || !text.contains(PREFIX) {
        return;
    }
    let documents = split_documents(text);
    let names: Vec<Option<Span>> = documents.iter().map(|&span| template_name(text, span)).collect();
    for diagnostic in diagnostics {
        let next = documents.partition_point(|document| document.start <= diagnostic.span.start);
        if let Some(&Some(name)) = names[..next].last()
            && name.end <= diagnostic.span.start
        {
            diagnostic.labels.push(Label {
                span: FileSpan::new(diagnostic.span.file, name),
                message: format!("rendered from `{}`", name.of(text)),
            });
        }
    }
}

/// Only the comments at the top count. Further down, such a line may be part of a ConfigMap's text.
fn template_name(text: &str, document: Span) -> Option<Span> {
    let mut start = document.start;
    for line in document.of(text).split_inclusive('\n') {
        let content = line.trim_ascii_end();
        if content.strip_prefix(PREFIX).is_some_and(is_template_path) {
            return Some(Span::new(PREFIX.len(), content.len()).shifted(start));
        }
        if !content.is_empty() && !content.starts_with('#') {
            break;
        }
        start += line.len();
    }
    None
}

/// People write `# Source:` too, before the address that they copied a manifest from.
fn is_template_path(name: &str) -> bool {
    const MAX_PATH_BYTES: usize = 300;
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b':' | b'`');
    let is_in_chart = name.contains("/templates/") || name.contains("crds/");
    is_in_chart && name.len() <= MAX_PATH_BYTES && name.bytes().all(is_plain)
}
