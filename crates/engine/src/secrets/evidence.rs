//! Tells a Secret by its words, allowing for typos.

use manifix_check::list::is_list_kind;
use manifix_check::spelling::typo_distance;
use manifix_diagnostic::Span;
use manifix_schema::Schema;
use manifix_yaml::Node;

/// What speaks for or against an object being a Secret.
#[derive(Default)]
pub(super) struct Evidence<'a> {
    /// Whether its group has a dot, as that of no Secret has.
    is_custom: bool,
    /// The values of its `kind`. Broken text may have several.
    kinds: Vec<&'a str>,
    /// Whether it has `apiVersion` or `kind`.
    has_header: bool,
    has_data: bool,
    has_string_data: bool,
    fields: usize,
    /// How many of them no Secret has.
    foreign_fields: usize,
    /// Whether a Secret is spelled out somewhere in it, where no tree tells its bounds.
    encloses_secret: bool,
}

impl<'a> Evidence<'a> {
    pub(super) fn of_tree(root: Node<'a>, schema: &Schema) -> Self {
        let mut evidence = Self::default();
        for entry in root.entries() {
            let key = entry.name().trim_matches(|c: char| !c.is_ascii_alphanumeric());
            evidence.add_field(key, entry.value.as_str().unwrap_or_default());
        }
        evidence.search_at_any_depth(root.source(), schema);
        evidence
    }

    pub(super) fn of_text(text: &'a str, schema: &Schema) -> Self {
        let mut evidence = Self::default();
        for (_, line) in super::parts::top_lines(text) {
            let (key, value) = key_and_value(line);
            evidence.add_field(key, value);
        }
        let objects = keys(text).filter(|(_, key)| *key == "metadata").count();
        let has_secret = names_secret_kind(text).is_some() && keys(text).any(|(_, key)| is_data_key(key));
        let is_list = evidence.kinds.iter().any(|kind| is_list_kind(kind));
        evidence.encloses_secret = has_secret && (objects > 1 || is_list || evidence.kinds.is_empty());
        evidence.search_at_any_depth(text, schema);
        evidence
    }

    fn add_field(&mut self, key: &'a str, value: &'a str) {
        if is_kind_key(key) {
            self.kinds.extend(words(value).next());
        } else if is_spelt_like(key, "apiVersion") {
            self.is_custom = value.split_once('/').is_some_and(|(group, _)| group.contains('.'));
        } else if is_spelt_like(key, "stringData") {
            self.has_string_data = true;
        } else if is_spelt_like(key, "data") {
            self.has_data = true;
        } else {
            self.foreign_fields += usize::from(!["metadata", "type", "immutable"].contains(&key));
        }
        self.fields += 1;
        self.has_header |= is_spelt_like(key, "apiVersion") || is_kind_key(key);
    }

    /// Looks for the kind and the data anywhere in `text`, if there is no real kind at the top. The indentation cannot
    /// be trusted then.
    fn search_at_any_depth(&mut self, text: &'a str, schema: &Schema) {
        let is_custom = self.is_custom;
        let is_real = |kind: &&str| {
            is_custom
                || is_spelt_like(kind, "List")
                || schema.kinds.iter().any(|known| is_spelt_like(kind, &known.name))
        };
        self.kinds.retain(|kind| is_real(kind) || names_secret(kind));
        if self.lacks_kind() {
            let after_kind = words(text).zip(words(text).skip(1)).find(|(word, _)| is_kind_key(word));
            self.kinds.extend(after_kind.map(|(_, kind)| kind).filter(is_real));
            self.has_data |= self.kinds.is_empty() && words(text).any(is_data_key);
        }
    }

    /// A Helm values file is not one, though it may have a `data` of its own.
    fn is_object(&self) -> bool {
        self.has_header || self.fields > 2 * self.foreign_fields
    }

    pub(super) fn lacks_kind(&self) -> bool {
        self.kinds.is_empty() && self.is_object()
    }

    pub(super) fn is_secret(&self) -> bool {
        if self.has_string_data || self.encloses_secret {
            return true;
        }
        // A custom kind may be called Secret and hold nothing secret.
        let is_named_secret = self.kinds.iter().any(|kind| names_secret(kind));
        if is_named_secret && (!self.is_custom || self.has_data) {
            return true;
        }
        // `data` in an object whose kind has no such field is a Secret's, with its header lost or wrong.
        let has_data_field =
            |kind: &&str| is_spelt_like(kind, "ConfigMap") || is_spelt_like(kind, "ControllerRevision");
        let may_have_data = (self.is_custom && !self.kinds.is_empty()) || self.kinds.iter().any(has_data_field);
        self.has_data && self.is_object() && !may_have_data
    }
}

/// Where a Secret is spelled out in a string, a comment or Go: from its first field to the end of `text`.
pub(super) fn secret_lines(text: &str) -> Option<Span> {
    let has_fields = text.contains("metadata") && keys(text).any(|(_, key)| key == "metadata");
    if !has_fields || !keys(text).any(|(_, key)| is_data_key(key)) {
        return None;
    }
    names_secret_kind(text)?;
    let (start, _) =
        keys(text).find(|(_, key)| ["apiVersion", "kind", "metadata", "data", "stringData"].contains(key))?;
    Some(Span::new(start, text.len()))
}

fn names_secret_kind(text: &str) -> Option<&str> {
    let mut pairs = words(text).zip(words(text).skip(1));
    pairs
        .find(|(key, value)| is_kind_key(key) && names_secret(value))
        .map(|(_, value)| value)
}

pub(super) fn is_kind_key(word: &str) -> bool {
    is_spelt_like(word, "kind")
}

pub(super) fn is_data_key(word: &str) -> bool {
    is_spelt_like(word, "data") || is_spelt_like(word, "stringData")
}

pub(super) fn names_secret(kind: &str) -> bool {
    is_spelt_like(kind, "Secret") || kind.eq_ignore_ascii_case("SecretList")
}

pub(super) fn is_spelt_like(written: &str, meant: &str) -> bool {
    written.len().abs_diff(meant.len()) <= 2 && typo_distance(written, meant).is_some_and(|distance| distance <= 2)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Each word that stands before a colon, with its offset. Quotes of any sort may come between.
fn keys(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices([':', '：']).map(|(colon, _)| {
        let end = text[..colon]
            .trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && !":：\n".contains(c))
            .len();
        let start = text[..end].trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len();
        (start, &text[start..end])
    })
}

/// The first word of a line and the rest, whatever is or is not between them.
pub(super) fn key_and_value(line: &str) -> (&str, &str) {
    let line = line.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(line.len()))
}
