//! The dotted paths of replacements and vars, such as `spec.containers.[name=web].env.0.value`.

use manifix_diagnostic::FileSpan;
use regex::Regex;

use crate::field_spec::split_path;
use crate::scalar::is_digits;
use crate::selector::compile;
use crate::{Entry, Fault, Node};

pub(crate) enum Step {
    Key(String),
    Index(usize),
    /// `*`.
    Every,
    /// `[key=value]`, or `[=value]` in a list of scalars.
    Where {
        key: String,
        value: String,
    },
}

pub(crate) fn parse(path: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut parts = split_path(path, '.').into_iter();
    while let Some(mut part) = parts.next() {
        // Dots between brackets are part of the step.
        let is_split = part.starts_with('[') && !part.ends_with(']');
        while is_split
            && !part.ends_with(']')
            && let Some(more) = parts.next()
        {
            part.push('.');
            part.push_str(&more);
        }
        let bracketed = part.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        steps.push(match bracketed.and_then(|condition| condition.split_once('=')) {
            Some((key, value)) => Step::Where {
                key: key.into(),
                value: value.into(),
            },
            None if is_split => Step::Key(part.trim_matches(['[', ']']).into()),
            None if part == "*" => Step::Every,
            None if is_digits(&part)
                && let Ok(index) = part.parse() =>
            {
                Step::Index(index)
            }
            None => Step::Key(part),
        });
    }
    steps
}

/// The one node at a source's path, where a condition is matched exactly and `-` is the last item.
pub(crate) fn lookup<'a>(root: &'a Node, steps: &[Step]) -> Option<&'a Node> {
    steps.iter().try_fold(root, |node, step| match step {
        Step::Key(key) if key.trim().is_empty() => Some(node),
        Step::Key(key) if key == "-" => node.items().last(),
        Step::Key(key) => node.get(key.trim()),
        Step::Index(index) => node.items().get(*index),
        Step::Every => None,
        Step::Where { key, value } => node.items().iter().find(|item| tested(item, key) == Some(value)),
    })
}

fn tested<'a>(item: &'a Node, key: &str) -> Option<&'a str> {
    if key.is_empty() {
        Some(item.text())
    } else {
        item.get(key).map(Node::text)
    }
}

type ChangeAt<'a> = dyn FnMut(&Node, &[Step]) -> Result<Option<Node>, Fault> + 'a;

/// Changes each node at a target's path, where a condition is a regular expression that may match anywhere.
pub(crate) struct TargetWalk<'a> {
    /// What the last step creates if it is absent. With `None`, nothing is created.
    pub(crate) blank: Option<Node>,
    pub(crate) place: FileSpan,
    /// Is given a node and the steps that are left, of which there are some if the path goes on inside a string.
    pub(crate) change: &'a mut ChangeAt<'a>,
}

impl TargetWalk<'_> {
    /// `None` if the path leads nowhere.
    pub(crate) fn visit(&mut self, node: &Node, steps: &[Step]) -> Result<Option<Node>, Fault> {
        let Some((step, rest)) = steps.split_first().filter(|_| node.as_scalar().is_none()) else {
            return (self.change)(node, steps);
        };
        let created = self.blank.as_ref().map(|blank| match rest.first() {
            None => blank.clone(),
            Some(Step::Key(_) | Step::Every) => Node::map(Vec::new(), self.place),
            Some(_) => Node::list(Vec::new(), self.place),
        });
        match step {
            Step::Key(key) if node.is_map() => {
                let Some(child) = node.get(key).or(created.as_ref()) else {
                    return Ok(None);
                };
                let changed = self.visit(child, rest)?;
                Ok(changed.map(|value| match node.get(key) {
                    Some(_) => node.with(key, value),
                    None => node.with_entries(&[Entry {
                        key: Node::string(key, self.place),
                        value,
                    }]),
                }))
            }
            _ if !node.is_list() => Ok(None),
            Step::Key(_) => Ok(None),
            Step::Every => node.change_children(|_, item| self.visit(item, rest)),
            Step::Index(index) => match (node.items().get(*index), created) {
                (Some(item), _) => Ok(self.visit(item, rest)?.map(|item| node.with_item(*index, item))),
                (None, Some(item)) if *index == node.items().len() => self.append(node, &item, rest),
                _ => Ok(None),
            },
            Step::Where { key, value } => {
                let regex = self.regex(value)?;
                let matches = |text: &str| {
                    regex
                        .as_ref()
                        .map_or_else(|| text.contains(value), |regex| regex.is_match(text))
                };
                let changed = node.change_children(|_, item| {
                    if tested(item, key).is_some_and(matches) {
                        self.visit(item, rest)
                    } else {
                        Ok(None)
                    }
                })?;
                if changed.is_some() || self.blank.is_none() {
                    return Ok(changed);
                }
                let name = Node::untagged(value, self.place);
                let item = if key.is_empty() {
                    name
                } else {
                    Node::map(vec![Entry::new(key, name)], self.place)
                };
                self.append(node, &item, rest)
            }
        }
    }

    /// `None` if `pattern` stands for itself.
    fn regex(&self, pattern: &str) -> Result<Option<Regex>, Fault> {
        let is_literal = crate::selector::is_name(pattern) && !pattern.contains('.');
        (!is_literal).then(|| compile(pattern, "", "", self.place)).transpose()
    }

    fn append(&mut self, list: &Node, item: &Node, rest: &[Step]) -> Result<Option<Node>, Fault> {
        let item = self.visit(item, rest)?;
        Ok(item.map(|item| Node::list([list.items(), &[item]].concat(), list.origin)))
    }
}
