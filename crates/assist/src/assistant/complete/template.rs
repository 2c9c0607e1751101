//! The YAML that a completion inserts, as a tree that is not yet laid out as text.

#[derive(Clone)]
pub(super) enum Template {
    /// A scalar exactly as it is to be written, with any quotes.
    Literal(String),
    /// A scalar for the user to fill in, with an example. Placeholders with the same example are edited together.
    Placeholder(String),
    List(Vec<Template>),
    /// A map without entries is written as an empty placeholder for its first key.
    Map(Vec<(String, Template)>),
}

impl Template {
    pub(super) fn empty_placeholder() -> Self {
        Self::Placeholder(String::new())
    }

    /// A map with one entry.
    pub(super) fn entry(key: &str, value: Self) -> Self {
        Self::Map(vec![(key.to_owned(), value)])
    }

    /// The keys of a map, or of a list's first item.
    pub(super) fn keys(&self) -> Vec<&str> {
        match self {
            Self::Map(entries) => entries.iter().map(|(key, _)| key.as_str()).collect(),
            Self::List(items) => items.first().map(Self::keys).unwrap_or_default(),
            Self::Literal(_) | Self::Placeholder(_) => Vec::new(),
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else { return None };
        let (_, value) = entries.iter().find(|(name, _)| name == key)?;
        Some(value)
    }

    /// Whether it is a map with this literal under `key`.
    pub(super) fn has_literal(&self, key: &str, literal: &str) -> bool {
        matches!(self.get(key), Some(Self::Literal(text)) if text == literal)
    }

    /// Removes the entries of a map that have one of `keys`.
    pub(super) fn without(mut self, keys: &[&str]) -> Self {
        if let Self::Map(entries) = &mut self {
            entries.retain(|(key, _)| !keys.contains(&key.as_str()));
        }
        self
    }
}
