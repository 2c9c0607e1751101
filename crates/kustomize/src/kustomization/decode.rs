//! Reads the fields of a map as Go's JSON decoder does, but goes on after a fault.

use manifix_diagnostic::FileSpan;

use super::Text;
use crate::scalar::{Data, Scalar};
use crate::{Entry, Fault, FaultKind, Node, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// A kustomization: unknown fields are faults, and a number is not a string.
    Kustomization,
    /// A file under `configurations`: unknown fields are faults, and any scalar does for a string.
    Configuration,
    /// Anything else: unknown fields are ignored too.
    Lenient,
}

/// One map that is being read. The fields that are asked for are the known ones.
pub(crate) struct Fields<'a> {
    map: &'a Node,
    strictness: Strictness,
    known: Vec<&'static str>,
    faults: &'a mut Vec<Fault>,
}

/// Reads `node` with `read`. `None` if it is not a map. `field` is its key.
pub(crate) fn decode<T>(
    node: &Node,
    field: &str,
    strictness: Strictness,
    faults: &mut Vec<Fault>,
    read: impl FnOnce(&mut Fields) -> T,
) -> Option<T> {
    if !node.is_map() && !node.is_null() {
        faults.push(wrong_type(field, Shape::Map, node));
        return None;
    }
    let mut fields = Fields {
        map: node,
        strictness,
        known: Vec::new(),
        faults,
    };
    let value = read(&mut fields);
    if strictness != Strictness::Lenient {
        fields.report_unknown();
    }
    Some(value)
}

pub(crate) fn wrong_type(field: &str, expected: Shape, found: &Node) -> Fault {
    let kind = FaultKind::WrongType {
        field: field.to_owned(),
        expected,
        found: found.shape(),
    };
    kind.at(found.origin)
}

impl<'a> Fields<'a> {
    pub(crate) fn place(&self) -> FileSpan {
        self.map.origin
    }

    pub(crate) fn report(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    fn report_unknown(&mut self) {
        for entry in self.map.entries() {
            if !self.known.iter().any(|known| known.eq_ignore_ascii_case(entry.name())) {
                let name = entry.name().to_owned();
                let known = self.known.clone();
                self.report(FaultKind::UnknownField { name, known }.at(entry.key.origin));
            }
        }
    }

    /// Of keys that differ only in case, the decoder meets the greatest last.
    pub(crate) fn node(&mut self, name: &'static str) -> Option<&'a Node> {
        self.known.push(name);
        let spellings = self
            .map
            .entries()
            .iter()
            .filter(|entry| entry.name().eq_ignore_ascii_case(name));
        let entry = spellings.max_by_key(|entry| entry.name())?;
        Some(&entry.value).filter(|value| !value.is_null())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        let mut entries = self.map.entries().iter();
        entries.any(|entry| entry.name().eq_ignore_ascii_case(name) && !entry.value.is_null())
    }

    pub(crate) fn node_of_shape(&mut self, name: &'static str, shape: Shape) -> Option<&'a Node> {
        let node = self.node(name)?;
        if node.shape() != shape {
            self.report(wrong_type(name, shape, node));
            return None;
        }
        Some(node)
    }

    /// A number or a boolean is read as its text even where it is a fault, since that is what was meant.
    fn as_text(&mut self, name: &str, node: &Node) -> Option<Text> {
        if node.is_null() {
            return Some(Text(Node::string("", node.origin)));
        }
        let is_coerced = self.strictness != Strictness::Kustomization && node.as_scalar().is_some();
        if node.shape() != Shape::String && !is_coerced {
            self.report(wrong_type(name, Shape::String, node));
        }
        let scalar = node.as_scalar()?;
        let canonical = scalar.through_json().filter(|_| is_coerced);
        let node = canonical.map_or_else(|| node.clone(), |scalar| Node::scalar(scalar, node.origin));
        Some(Text(node.stringified()))
    }

    pub(crate) fn text_or_empty(&mut self, name: &'static str) -> Option<Text> {
        let node = self.node(name)?;
        self.as_text(name, node)
    }

    pub(crate) fn text(&mut self, name: &'static str) -> Option<Text> {
        self.text_or_empty(name).filter(|text| !text.is_empty())
    }

    pub(crate) fn string(&mut self, name: &'static str) -> String {
        self.text(name).as_deref().unwrap_or_default().to_owned()
    }

    /// A value that is not among `allowed` is a fault, and is still returned.
    pub(crate) fn choice(&mut self, field: &'static str, allowed: &'static [&'static str]) -> Option<Text> {
        let text = self.text(field)?;
        if !allowed.contains(&&*text) {
            let value = text.to_string();
            self.report(FaultKind::UnknownValue { field, value, allowed }.at(text.place()));
        }
        Some(text)
    }

    pub(crate) fn flag(&mut self, name: &'static str) -> bool {
        let node = self.node_of_shape(name, Shape::Bool);
        node.is_some_and(|node| node.text().eq_ignore_ascii_case("true"))
    }

    /// The node holds the number in its usual spelling.
    pub(crate) fn integer(&mut self, name: &'static str) -> Option<Node> {
        let node = self.node(name)?;
        let Some(Data::Int(_)) = node.as_scalar().and_then(Scalar::data) else {
            self.report(wrong_type(name, Shape::Number, node));
            return None;
        };
        Some(
            node.change_scalars(&Scalar::through_json)
                .unwrap_or_else(|| node.clone()),
        )
    }

    pub(crate) fn texts(&mut self, name: &'static str) -> Vec<Text> {
        let items = self.node_of_shape(name, Shape::List).map_or(&[][..], Node::items);
        items.iter().filter_map(|item| self.as_text(name, item)).collect()
    }

    /// A map of strings.
    pub(crate) fn pairs(&mut self, name: &'static str) -> Vec<Entry> {
        let mut pairs = Vec::new();
        for entry in self.node_of_shape(name, Shape::Map).map_or(&[][..], Node::entries) {
            if let Some(Text(value)) = self.as_text(entry.name(), &entry.value) {
                let key = entry.key.as_new_key();
                pairs.push(Entry { key, value });
            }
        }
        pairs
    }

    pub(crate) fn object<T>(&mut self, name: &'static str, read: impl FnOnce(&mut Fields) -> T) -> Option<T> {
        let node = self.node(name)?;
        decode(node, name, self.strictness, self.faults, read)
    }

    pub(crate) fn objects<T>(&mut self, name: &'static str, read: impl Fn(&mut Fields) -> T) -> Vec<T> {
        let mut objects = Vec::new();
        for item in self.node_of_shape(name, Shape::List).map_or(&[][..], Node::items) {
            objects.extend(decode(item, name, self.strictness, self.faults, &read));
        }
        objects
    }
}
