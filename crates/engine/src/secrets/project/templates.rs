//! Finds the Secrets of a template: the actions that print their data, and the text that is written there as it is.

use manifix_diagnostic::{Edit, Span};
use manifix_filetype::{Language, is_template};

use super::lines::{self, Line, MASK, keys_upward};
use super::{ProjectText, redact};
use crate::Workspace;
use crate::actions::{self, Action};
use crate::secrets::commented_out;
use crate::secrets::evidence::{is_data_key, is_kind_key, is_spelt_like, names_secret, secret_lines};

pub(super) struct Template<'a> {
    pub(super) file: &'a ProjectText,
    pub(super) actions: Vec<Action<'a>>,
    /// The indexes of the actions that may print a Secret's data.
    pub(super) sinks: Vec<usize>,
    /// Data of a Secret that no action prints.
    literal_data: Vec<Span>,
    /// The documents without an action, which are screened as any manifest is.
    plain_documents: Vec<Span>,
}

impl<'a> Template<'a> {
    /// `None` if the file is no template.
    pub(super) fn read(file: &'a ProjectText) -> Option<Self> {
        let is_pasted = file.text.contains(".Values") && !file.is_named_values();
        if !file.text.contains("{{") || !(is_template(&file.path) || is_pasted) {
            return None;
        }
        let mut template = Self {
            file,
            actions: actions::read(&file.text),
            sinks: Vec::new(),
            literal_data: Vec::new(),
            plain_documents: Vec::new(),
        };
        let masked = template.masked();
        for document in template.documents(&masked) {
            if document.of(&masked).contains(MASK) {
                template.add_if_secret(document.of(&masked), document.start);
            } else {
                template.plain_documents.push(document);
            }
        }
        Some(template)
    }

    pub(super) fn edits(&self, workspace: &Workspace) -> Vec<Edit> {
        let text = &self.file.text;
        let mut edits = commented_out(text);
        edits.extend(self.literal_data.iter().copied().map(redact));
        for &document in &self.plain_documents {
            let screened = workspace.without_secrets(document.of(text), Language::Yaml);
            edits.extend(screened.map(|screened| Edit::replace(document, screened)));
        }
        edits
    }

    /// The text with its actions masked, so that it reads as YAML and spans hold for both.
    fn masked(&self) -> String {
        let text = &self.file.text;
        let mut masked = String::new();
        for action in &self.actions {
            masked += &text[masked.len()..action.span.start];
            masked.extend(std::iter::repeat_n(MASK, action.span.len()));
        }
        masked += &text[masked.len()..];
        masked
    }

    /// Each helper counts as a document of its own.
    fn documents(&self, masked: &str) -> Vec<Span> {
        let mut cuts = vec![0, masked.len()];
        for line in manifix_yaml::outline::lines(masked) {
            if line.indent.is_empty() && line.content.trim_matches([MASK, ' ']) == "---" {
                cuts.push(line.start);
            }
        }
        let mut helper = None;
        for action in &self.actions {
            if action.helper != helper {
                cuts.push(action.span.start);
                helper = action.helper;
            }
        }
        cuts.sort_unstable();
        cuts.windows(2).map(|pair| Span::new(pair[0], pair[1])).collect()
    }

    fn add_if_secret(&mut self, document: &str, start: usize) {
        let lines = lines::read(document);
        let written = &self.file.text[start..start + document.len()];
        let is_named_secret = self.file.name().to_ascii_lowercase().contains("secret");
        // Such a template leaves it all to a helper, which may be in a library that is not here.
        let is_left_to_helper = is_named_secret && lines.iter().all(|line| line.key.is_none());
        if !is_left_to_helper && !is_secret(&lines, document, written) {
            return;
        }
        for (index, line) in lines.iter().enumerate() {
            let body = line.body.shifted(start);
            let first = self.actions.partition_point(|action| action.span.start < body.start);
            let count = self.actions[first..].partition_point(|action| action.span.start < body.end);
            let is_header = is_header(&lines, index);
            // An action on a line of its own prints at the margin unless it indents, and so leaves the header.
            let is_at_margin = |action: &Action| line.key.is_none() && !line.is_item && !action.indents();
            for index in first..first + count {
                let action = &self.actions[index];
                if action.prints() && (!is_header || is_at_margin(action)) {
                    self.sinks.push(index);
                }
            }
            if !is_header {
                let literals = line
                    .scalars(document)
                    .into_iter()
                    .flat_map(|scalar| between_actions(document, scalar));
                self.literal_data.extend(literals.map(|literal| literal.shifted(start)));
            }
        }
    }
}

/// `masked` and `written` are the same document.
fn is_secret(lines: &[Line], masked: &str, written: &str) -> bool {
    let top_values = |is_wanted: fn(&str) -> bool| {
        let top_lines = lines.iter().filter(|line| line.parent.is_none());
        let wanted = top_lines.filter(move |line| line.key.is_some_and(is_wanted));
        wanted.map(|line| line.value)
    };
    let kind_words = top_values(is_kind_key).flat_map(|kind| kind.of(written).split(|c: char| !c.is_alphanumeric()));
    let kind_words: Vec<&str> = kind_words.collect();
    let is_custom = top_values(|key| key == "apiVersion").any(|version| version.of(masked).contains('.'));
    let is_config_map = kind_words.iter().any(|word| is_spelt_like(word, "ConfigMap"));

    let has_data = top_values(is_data_key).next().is_some();
    let has_string_data = lines.iter().any(|line| line.key == Some("stringData"));
    let is_named_secret = kind_words.iter().any(|word| names_secret(word));
    if has_string_data || (is_named_secret && (has_data || !is_custom)) {
        return true;
    }
    // `data` in an object whose kind has no such field is a Secret's, with its header lost or wrong.
    (has_data && !is_custom && !is_config_map) || secret_lines(masked).is_some()
}

/// Whether the line names or describes the Secret. Any other line counts as its data.
fn is_header(lines: &[Line], index: usize) -> bool {
    const OWN_KEYS: [&str; 6] = ["apiVersion", "kind", "type", "immutable", "metadata", "items"];
    const NAME_KEYS: [&str; 3] = ["name", "namespace", "generateName"];
    const MAP_KEYS: [&str; 4] = ["labels", "annotations", "finalizers", "ownerReferences"];

    let keys: Vec<&str> = keys_upward(lines, index).collect();
    if keys.iter().any(|key| is_data_key(key)) {
        return false;
    }
    if let Some(depth) = keys.iter().position(|key| *key == "metadata") {
        return match keys[..depth] {
            [] => true,
            [key] if NAME_KEYS.contains(&key) => true,
            [.., key] => MAP_KEYS.contains(&key),
        };
    }
    lines[index].key.is_some_and(|key| OWN_KEYS.contains(&key))
}

/// The parts of `scalar` that are text, other than mere punctuation between actions.
fn between_actions(masked: &str, scalar: Span) -> Vec<Span> {
    if !scalar.of(masked).contains(MASK) {
        return vec![scalar];
    }
    let mut parts = Vec::new();
    let mut start = scalar.start;
    for part in scalar.of(masked).split(MASK) {
        if part.contains(char::is_alphanumeric) {
            let first = start + (part.len() - part.trim_start().len());
            parts.push(Span::new(first, start + part.trim_end().len()));
        }
        start += part.len() + MASK.len_utf8();
    }
    parts
}
