//! Matches objects against a selector: patterns for the parts of an id, and selectors for labels and annotations.

use manifix_diagnostic::FileSpan;
use regex::Regex;

use crate::limits::MAX_CANDIDATES;
use crate::resource::Resource;
use crate::{Fault, FaultKind, Node, ObjectId, Selector, Text};

/// A regular expression. Nearly all are names, which are matched without compiling anything.
pub(crate) enum Pattern<'a> {
    Any,
    /// A dot in it matches any character.
    Name(&'a str),
    Regex(Regex),
}

impl<'a> Pattern<'a> {
    /// Matches the whole of a text.
    pub(crate) fn whole(pattern: Option<&'a Text>) -> Result<Self, Fault> {
        match pattern {
            None => Ok(Self::Any),
            Some(name) if is_name(name) => Ok(Self::Name(name)),
            Some(pattern) => compile(pattern, "^(?:", ")$", pattern.place()).map(Self::Regex),
        }
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Name(name) => name.len() == text.len() && starts_with_name(text, name),
            Self::Regex(regex) => regex.is_match(text),
        }
    }
}

/// Whether `pattern` has no special character but the dot.
pub(crate) fn is_name(pattern: &str) -> bool {
    !pattern.contains(['\\', '+', '*', '?', '(', ')', '|', '[', ']', '{', '}', '^', '$'])
}

pub(crate) fn starts_with_name(text: &str, name: &str) -> bool {
    text.len() >= name.len()
        && name
            .bytes()
            .zip(text.bytes())
            .all(|(wanted, found)| wanted == found || wanted == b'.')
}

/// Compiles `pattern` between `before` and `after`.
pub(crate) fn compile(pattern: &str, before: &str, after: &str, place: FileSpan) -> Result<Regex, Fault> {
    let compiled = |pattern: &str| Regex::new(&format!("{before}{pattern}{after}"));
    // To Go, a brace that does not start a count stands for itself, as in `${NAME}`.
    let with_literal_braces = |_| compiled(&pattern.replace('{', r"\{").replace('}', r"\}"));
    let regex = compiled(pattern).or_else(with_literal_braces);
    regex.map_err(|_| {
        FaultKind::BadPattern {
            pattern: pattern.to_owned(),
        }
        .at(place)
    })
}

pub(crate) struct Matcher<'a> {
    group: Pattern<'a>,
    version: Pattern<'a>,
    kind: Pattern<'a>,
    name: Pattern<'a>,
    namespace: Pattern<'a>,
    labels: Vec<Requirement<'a>>,
    annotations: Vec<Requirement<'a>>,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(selector: &'a Selector) -> Result<Self, Fault> {
        Ok(Self {
            group: Pattern::whole(selector.group.as_ref())?,
            version: Pattern::whole(selector.version.as_ref())?,
            kind: Pattern::whole(selector.kind.as_ref())?,
            name: Pattern::whole(selector.name.as_ref())?,
            namespace: Pattern::whole(selector.namespace.as_ref())?,
            labels: requirements(selector.label_selector.as_ref())?,
            annotations: requirements(selector.annotation_selector.as_ref())?,
        })
    }

    /// As a patch's target does: the name and the namespace may each be the first or the present one.
    pub(crate) fn selects(&self, resource: &Resource) -> bool {
        let ids = [resource.original_id(), resource.id()];
        self.matches_kind(resource.id())
            && ids.iter().any(|id| self.name.matches(&id.name))
            && ids.iter().any(|id| self.namespace.matches(id.effective_namespace()))
            && self.matches_metadata(resource.tree())
    }

    /// The one name that it can select, if its pattern has no special character.
    pub(crate) fn exact_name(&self) -> Option<&'a str> {
        match self.name {
            Pattern::Name(name) if !name.contains('.') => Some(name),
            _ => None,
        }
    }

    fn matches_kind(&self, id: &ObjectId) -> bool {
        self.kind.matches(&id.gvk.kind) && self.group.matches(&id.gvk.group) && self.version.matches(&id.gvk.version)
    }

    /// As a replacement does: any one id that it has had.
    pub(crate) fn matches_any_id(&self, resource: &Resource) -> bool {
        let matches = |id: &ObjectId| {
            self.matches_kind(id) && self.name.matches(&id.name) && self.namespace.matches(&id.namespace)
        };
        resource.ids().any(matches)
    }

    pub(crate) fn matches_metadata(&self, object: &Node) -> bool {
        let all_hold = |requirements: &[Requirement], field| {
            requirements
                .iter()
                .all(|requirement| requirement.holds(object.at(&["metadata", field, requirement.key])))
        };
        all_hold(&self.labels, "labels") && all_hold(&self.annotations, "annotations")
    }

    pub(crate) fn has_id_patterns(&self) -> bool {
        let patterns = [&self.group, &self.version, &self.kind, &self.name, &self.namespace];
        patterns.iter().any(|pattern| !matches!(pattern, Pattern::Any))
    }

    pub(crate) fn has_requirements(&self) -> bool {
        !self.labels.is_empty() || !self.annotations.is_empty()
    }
}

/// The objects that something which matches nothing may have been meant for: those with its name, then its kind.
pub(crate) fn candidates(resources: &[Resource], kind: Option<&str>, name: Option<&str>) -> Vec<ObjectId> {
    let has_name = |resource: &&Resource| resource.ids().any(|id| Some(&*id.name) == name);
    let has_kind = |resource: &&Resource| {
        let is_near = |kind: &str| kind.eq_ignore_ascii_case(&resource.id().gvk.kind);
        name.is_none() || kind.is_none_or(is_near)
    };
    let by_kind = resources.iter().filter(has_kind).filter(|resource| !has_name(resource));
    let found = resources.iter().filter(has_name).chain(by_kind);
    found
        .take(MAX_CANDIDATES)
        .map(|resource| resource.id().clone())
        .collect()
}

struct Requirement<'a> {
    key: &'a str,
    test: Test<'a>,
}

enum Test<'a> {
    Exists,
    Absent,
    In(Vec<&'a str>),
    NotIn(Vec<&'a str>),
    Compares(std::cmp::Ordering, i64),
}

impl Requirement<'_> {
    fn holds(&self, value: Option<&Node>) -> bool {
        let value = value.map(Node::text);
        match &self.test {
            Test::Exists => value.is_some(),
            Test::Absent => value.is_none(),
            Test::In(values) => value.is_some_and(|value| values.contains(&value)),
            Test::NotIn(values) => value.is_none_or(|value| !values.contains(&value)),
            Test::Compares(ordering, bound) => {
                let number = value.and_then(|value| value.parse::<i64>().ok());
                number.is_some_and(|number| number.cmp(bound) == *ordering)
            }
        }
    }
}

fn requirements(selector: Option<&Text>) -> Result<Vec<Requirement<'_>>, Fault> {
    let Some(selector) = selector.filter(|selector| !selector.trim().is_empty()) else {
        return Ok(Vec::new());
    };
    let mut terms = Vec::new();
    let mut start = 0;
    let mut is_in_set = false;
    for (offset, c) in selector.char_indices() {
        match c {
            '(' | ')' => is_in_set = c == '(',
            ',' if !is_in_set => {
                terms.push(&selector[start..offset]);
                start = offset + 1;
            }
            _ => {}
        }
    }
    terms.push(&selector[start..]);
    let all: Option<Vec<_>> = terms.into_iter().map(|term| requirement(term.trim())).collect();
    all.ok_or_else(|| {
        FaultKind::BadLabelSelector {
            selector: selector.to_string(),
        }
        .at(selector.place())
    })
}

fn requirement(term: &str) -> Option<Requirement<'_>> {
    if let Some(key) = term.strip_prefix('!').map(str::trim) {
        return is_label_key(key).then_some(Requirement {
            key,
            test: Test::Absent,
        });
    }
    let (key, rest) = term.split_at(term.find([' ', '=', '!', '<', '>']).unwrap_or(term.len()));
    let rest = rest.trim();
    let operand = |operator: &str| rest.strip_prefix(operator).map(str::trim);
    let set = |operator| {
        Some(
            operand(operator)?
                .strip_prefix('(')?
                .strip_suffix(')')?
                .split(',')
                .map(str::trim)
                .collect(),
        )
    };
    let test = if rest.is_empty() {
        Test::Exists
    } else if let Some(value) = operand("==").or_else(|| operand("=")) {
        Test::In(vec![value])
    } else if let Some(value) = operand("!=") {
        Test::NotIn(vec![value])
    } else if let Some(bound) = operand(">") {
        Test::Compares(std::cmp::Ordering::Greater, bound.parse().ok()?)
    } else if let Some(bound) = operand("<") {
        Test::Compares(std::cmp::Ordering::Less, bound.parse().ok()?)
    } else {
        set("in").map(Test::In).or_else(|| set("notin").map(Test::NotIn))?
    };
    let has_valid_values = match &test {
        Test::In(values) | Test::NotIn(values) => values.iter().all(|value| value.is_empty() || is_label_word(value)),
        _ => true,
    };
    (is_label_key(key) && has_valid_values).then_some(Requirement { key, test })
}

fn is_label_key(key: &str) -> bool {
    let name = key.split_once('/').map_or(key, |(_prefix, name)| name);
    is_label_word(name) && !key.starts_with('/')
}

fn is_label_word(word: &str) -> bool {
    const MAX_LABEL_LENGTH: usize = 63;
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    word.len() <= MAX_LABEL_LENGTH
        && word.starts_with(is_alphanumeric)
        && word.ends_with(is_alphanumeric)
        && word.chars().all(|c| is_alphanumeric(c) || "-_.".contains(c))
}
