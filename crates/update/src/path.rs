//! A place in an object, which can be found both in its data and in its text.

use manifix_diagnostic::wording::backticked;
use manifix_yaml::Node;
use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Key(String),
    /// An item's `name` finds it where its index does not: in the other version, or among the server's own items.
    Item {
        index: usize,
        name: Option<String>,
    },
}

/// The steps from the root of an object down.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Path(pub(crate) Vec<Step>);

/// How far a path leads in a text.
#[derive(Clone, Copy)]
pub(crate) struct Reached<'a> {
    /// The last node on the path that is written.
    pub(crate) node: Node<'a>,
    /// Whether that is the end of the path.
    pub(crate) is_exact: bool,
}

impl Path {
    /// From keys joined by dots, such as `spec.selector`.
    pub(crate) fn of(keys: &str) -> Self {
        Self(keys.split('.').map(|key| Step::Key(key.to_owned())).collect())
    }

    pub(crate) fn key(&self, key: &str) -> Self {
        self.join(Step::Key(key.to_owned()))
    }

    pub(crate) fn item(&self, index: usize, item: &Json) -> Self {
        let name = item["name"].as_str().map(str::to_owned);
        self.join(Step::Item { index, name })
    }

    fn join(&self, step: Step) -> Self {
        let mut joined = self.clone();
        joined.0.push(step);
        joined
    }

    /// The value here, or null.
    pub(crate) fn get<'a>(&self, root: &'a Json) -> &'a Json {
        self.0.iter().fold(root, |value, step| match step {
            Step::Key(key) => &value[key],
            Step::Item { index, .. } => &value[index],
        })
    }

    pub(crate) fn follow<'a>(&self, root: Node<'a>) -> Reached<'a> {
        let mut node = root;
        for step in &self.0 {
            match step.child_of(node) {
                Some(child) => node = child,
                None => return Reached { node, is_exact: false },
            }
        }
        Reached { node, is_exact: true }
    }

    pub(crate) fn common_length(&self, other: &Self) -> usize {
        let pairs = self.0.iter().zip(&other.0);
        pairs.take_while(|(ours, theirs)| ours == theirs).count()
    }

    /// All of it, such as `spec.ports[0].name`.
    pub(crate) fn dotted(&self) -> String {
        let mut dotted = String::new();
        for step in &self.0 {
            match step {
                Step::Key(key) if dotted.is_empty() => dotted += key,
                Step::Key(key) => dotted += &format!(".{key}"),
                Step::Item { index, .. } => dotted += &format!("[{index}]"),
            }
        }
        dotted
    }

    /// Enough of its end to know it by, such as "`image` of `web`" or "item 2 of `args`".
    pub(crate) fn subject(&self) -> String {
        match &self.0[..] {
            [.., Step::Item { name: Some(name), .. }, Step::Key(key)] => {
                format!("{} of {}", backticked(key), backticked(name))
            }
            [.., Step::Key(key)] => backticked(key),
            [.., Step::Key(list), Step::Item { name: Some(name), .. }] => {
                format!("{} in {}", backticked(name), backticked(list))
            }
            [.., Step::Key(list), Step::Item { index, .. }] => format!("item {} of {}", index + 1, backticked(list)),
            _ => backticked(&self.dotted()),
        }
    }
}

impl Step {
    fn child_of<'a>(&self, parent: Node<'a>) -> Option<Node<'a>> {
        match self {
            Self::Key(key) => parent.get(key),
            Self::Item { index, name: None } => parent.items().nth(*index),
            Self::Item { index, name } => {
                let has_name = |item: &Node| item.get("name").and_then(Node::as_str) == name.as_deref();
                let at_index = parent.items().nth(*index).filter(has_name);
                at_index.or_else(|| parent.items().find(has_name))
            }
        }
    }
}
