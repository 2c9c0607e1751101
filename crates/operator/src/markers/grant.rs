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

/// The arguments of a marker. One that was left out is empty.
#[derive(Clone, Debug)]
pub(crate) struct Grant {
    pub(crate) groups: Vec<Item>,
    pub(crate) resources: Vec<Item>,
    pub(crate) resource_names: Vec<Item>,
    pub(crate) verbs: Vec<Item>,
    pub(crate) urls: Vec<Item>,
    pub(crate) namespace: String,
    pub(crate) role_name: String,
}

/// An item of one of a marker's lists, such as `get` in `verbs=get;list`.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) text: String,
    /// Includes its quotes. `None` if the marker does not hold the text literally, as when it uses escapes.
    pub(crate) span: Option<Span>,
}

impl Grant {
    pub(crate) fn parse(marker: &Marker) -> Result<Self, SyntaxError> {
        let arguments = marker.parse(Arguments::Named(PARAMETERS))?;
        let list = |name| list_items(marker, name, &arguments[name]);
        let string = |name| arguments[name].as_str().unwrap_or_default().to_owned();
        Ok(Self {
            groups: list("groups"),
            resources: list("resources"),
            resource_names: list("resourceNames"),
            verbs: list("verbs"),
            urls: list("urls"),
            namespace: string("namespace"),
            role_name: string("roleName"),
        })
    }

    /// Its groups, as a role names them.
    pub(crate) fn api_groups(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().map(Item::as_api_group)
    }

    /// Whether it applies to a resource such as `pods` or `pods/status`. The group is not compared.
    pub(crate) fn covers(&self, resource: &str) -> bool {
        let subresource = resource.split_once('/').map(|(_, name)| name);
        self.resources.iter().any(|item| {
            let is_wildcard_of_subresource = subresource.is_some() && item.text.strip_prefix("*/") == subresource;
            item.text == resource || item.text == "*" || is_wildcard_of_subresource
        })
    }

    pub(crate) fn allows(&self, verb: &str) -> bool {
        self.verbs.iter().any(|item| item.text == verb || item.text == "*")
    }
}

impl Item {
    pub(crate) fn without_span(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            span: None,
        }
    }

    /// A marker may say `core` for the group that a role calls `""`.
    pub(crate) fn as_api_group(&self) -> &str {
        if self.text == "core" { "" } else { &self.text }
    }
}

/// An item as it is written in a marker. The empty name of the core group needs quotes.
pub(crate) fn quote_if_empty(text: &str) -> &str {
    if text.is_empty() { "\"\"" } else { text }
}

/// The items of the argument `name`, whose parsed value is `list`.
///
/// Parsed values carry no spans, so each item is searched for in the marker, after the item before it.
fn list_items(marker: &Marker, name: &str, list: &Value) -> Vec<Item> {
    let Some(values) = list.as_array() else {
        return Vec::new();
    };
    let argument_start = marker.text.rfind(&format!("{name}="));
    let mut search_start = argument_start.map(|start| start + name.len());
    let mut items = Vec::new();
    for text in values.iter().filter_map(Value::as_str) {
        let found = search_start.and_then(|start| find_item(marker.text, start, text));
        search_start = found.map(|span| span.end);
        items.push(Item {
            text: text.to_owned(),
            span: found.map(|span| span.shifted(marker.span.start)),
        });
    }
    items
}

/// The first place from `search_start` on where `marker` holds `item`, quoted or bare.
fn find_item(marker: &str, search_start: usize, item: &str) -> Option<Span> {
    let find = |spelling: &str| {
        let start = search_start + marker[search_start..].find(spelling)?;
        Some(Span::new(start, start + spelling.len()))
    };
    let in_quotes = find(&format!("\"{item}\""));
    let in_backticks = find(&format!("`{item}`"));
    let bare = find(quote_if_empty(item));
    [in_quotes, in_backticks, bare].into_iter().flatten().min()
}
