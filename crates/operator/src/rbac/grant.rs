//! What one `+kubebuilder:rbac` marker allows.

use manifix_diagnostic::Span;
use manifix_go::SyntaxError;
use manifix_go::marker::{Arguments, Kind, Marker, Parameter};
use serde_json::Value;

pub(crate) const PARAMETERS: &[Parameter] = &[
    Parameter::optional("groups", Kind::Strings),
    Parameter::optional("resources", Kind::Strings),
    Parameter::optional("resourceNames", Kind::Strings),
    Parameter::required("verbs", Kind::Strings),
    Parameter::optional("urls", Kind::Strings),
    Parameter::optional("namespace", Kind::String),
    Parameter::optional("roleName", Kind::String),
];

/// The verbs of requests, in the order in which markers usually list them.
pub(crate) const VERBS: [&str; 8] = [
    "get",
    "list",
    "watch",
    "create",
    "update",
    "patch",
    "delete",
    "deletecollection",
];

#[derive(Clone, Debug)]
pub(crate) struct Grant {
    pub(crate) groups: Vec<Word>,
    pub(crate) resources: Vec<Word>,
    pub(crate) resource_names: Vec<Word>,
    pub(crate) verbs: Vec<Word>,
    pub(crate) urls: Vec<Word>,
    pub(crate) namespace: String,
    pub(crate) role_name: String,
}

/// An item of one of a marker's lists.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) text: String,
    /// With its quotes. None if escapes hide it.
    pub(crate) span: Option<Span>,
}

impl Grant {
    /// None for a marker of any other name.
    pub(crate) fn read(marker: &Marker) -> Option<Result<Self, SyntaxError>> {
        let grant = |values: Value| {
            let text = |name| values[name].as_str().unwrap_or_default().to_owned();
            let words = |name| words(marker, name, &values[name]);
            Self {
                groups: words("groups"),
                resources: words("resources"),
                resource_names: words("resourceNames"),
                verbs: words("verbs"),
                urls: words("urls"),
                namespace: text("namespace"),
                role_name: text("roleName"),
            }
        };
        marker
            .is("kubebuilder:rbac")
            .then(|| marker.parse(Arguments::Named(PARAMETERS)).map(grant))
    }

    /// As a role spells them.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().map(Word::as_group)
    }

    /// Whether it covers `pods`, or `pods/status`, in one of its groups.
    pub(crate) fn covers(&self, resource: &str) -> bool {
        let subresource = resource.split_once('/').map(|(_, name)| name);
        self.resources.iter().any(|word| {
            word.text == resource
                || word.text == "*"
                || word
                    .text
                    .strip_prefix("*/")
                    .is_some_and(|name| Some(name) == subresource)
        })
    }

    pub(crate) fn allows(&self, verb: &str) -> bool {
        self.verbs.iter().any(|word| word.text == verb || word.text == "*")
    }
}

impl Word {
    pub(crate) fn as_group(&self) -> &str {
        if self.text == "core" { "" } else { &self.text }
    }
}

/// The empty name of the core group needs its quotes.
pub(crate) fn written(word: &str) -> &str {
    if word.is_empty() { "\"\"" } else { word }
}

fn words(marker: &Marker, name: &str, list: &Value) -> Vec<Word> {
    let mut from = marker.text.rfind(&format!("{name}=")).map(|start| start + name.len());
    let word = |text: &str| {
        let found = from.and_then(|from| {
            let spellings = [format!("\"{text}\""), format!("`{text}`"), written(text).into()];
            let places = spellings
                .iter()
                .filter_map(|it| Some((from + marker.text[from..].find(it)?, it.len())));
            places.min().map(|(start, length)| Span::new(start, start + length))
        });
        from = found.map(|span| span.end);
        Word {
            text: text.into(),
            span: found.map(|span| span.shifted(marker.span.start)),
        }
    };
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .map(word)
        .collect()
}
