//! Prints a tree as Kustomize does, with a source map that leads each key and scalar to its origin.

mod json;
mod key_order;
mod string;

use manifix_diagnostic::{FileSpan, SourceMap};

pub(crate) use json::{JsonLayout, to_json};
pub(crate) use string::{can_be_block, needs_quotes};

use crate::scalar::{Data, Scalar, Spelling, Tag};
use crate::tree::{Entry, Node};
use crate::{Fault, FaultKind, LazySourceMap, MappedText};
use string::Position;

const INDENT_STEP: usize = 2;

/// A longer key is written after a `?`.
const MAX_SIMPLE_KEY_BYTES: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Printed {
    pub(crate) yaml: MappedText,
    /// What Kustomize fails to print. Here it is printed as well as it can be.
    pub(crate) faults: Vec<Fault>,
}

pub(crate) fn print(root: &Node) -> Printed {
    let printer = Printer::run(root, None);
    let yaml = MappedText {
        text: printer.out.into(),
        source_map: LazySourceMap::of_printed(root),
    };
    Printed {
        yaml,
        faults: printer.faults,
    }
}

/// Of the text that [`print`] gives.
pub(crate) fn source_map(root: &Node) -> SourceMap<FileSpan> {
    let printer = Printer::run(root, Some(SourceMap::default()));
    printer.source_map.unwrap_or_default()
}

struct Printer {
    out: String,
    /// `None` if only the text is wanted.
    source_map: Option<SourceMap<FileSpan>>,
    /// How much of `out` the source map covers.
    mapped: usize,
    /// How many maps are open.
    depth: usize,
    faults: Vec<Fault>,
}

impl Printer {
    fn run(root: &Node, source_map: Option<SourceMap<FileSpan>>) -> Self {
        let mut printer = Self {
            out: String::with_capacity(root.size()),
            source_map,
            mapped: 0,
            depth: 0,
            faults: Vec::new(),
        };
        printer.node(root, 0);
        printer
    }

    /// Puts what was written since the last call down to `origin`.
    fn attribute(&mut self, origin: FileSpan) {
        if let Some(source_map) = &mut self.source_map
            && self.out.len() > self.mapped
        {
            source_map.push_generated(self.out.len() - self.mapped, origin);
            self.mapped = self.out.len();
        }
    }

    fn indent(&mut self, indent: usize) {
        if self.out.ends_with('\n') {
            string::write_spaces(&mut self.out, indent);
        }
    }

    /// Writes `node` from the current column, and further lines of it at `indent`. Ends the last line.
    fn node(&mut self, node: &Node, indent: usize) {
        if let Some(scalar) = node.as_scalar() {
            self.attribute(node.origin);
            self.scalar(scalar, node.origin, indent);
        } else if node.is_empty() {
            self.out.push_str(if node.is_map() { "{}" } else { "[]" });
        }
        for item in node.items() {
            self.indent(indent);
            self.out.push_str("- ");
            self.attribute(item.origin);
            self.node(item, indent + INDENT_STEP);
        }
        for entry in self.sorted_entries(node) {
            // The keys of the object itself are turned into strings.
            if self.depth > 0 {
                self.faults.extend(key_fault(&entry.key));
            }
            self.depth += 1;
            self.entry(entry, indent);
            self.depth -= 1;
        }
        if !self.out.ends_with('\n') {
            self.out.push('\n');
        }
        self.attribute(node.origin);
    }

    fn sorted_entries<'a>(&mut self, map: &'a Node) -> Vec<&'a Entry> {
        let mut entries = key_order::sorted(map.entries());
        for [first, second] in entries.array_windows() {
            if first.name() == second.name() {
                let key = second.name().to_owned();
                let first = first.key.origin;
                self.faults
                    .push(FaultKind::DuplicateKey { key, first }.at(second.key.origin));
            }
        }
        entries.dedup_by_key(|entry| entry.name());
        entries
    }

    fn entry(&mut self, Entry { key, value }: &Entry, indent: usize) {
        let is_simple = key.text().len() <= MAX_SIMPLE_KEY_BYTES && !key.text().contains('\n');
        self.indent(indent);
        if !is_simple {
            self.out.push_str("? ");
        }
        self.attribute(key.origin);
        let position = if is_simple { Position::Key } else { Position::Value };
        string::write(&mut self.out, key.text(), position, indent + INDENT_STEP);
        self.attribute_scalar(key.as_scalar(), key.origin);
        if !is_simple {
            if !self.out.ends_with('\n') {
                self.out.push('\n');
            }
            self.indent(indent);
        }
        let starts_below = is_simple && value.as_scalar().is_none() && !value.is_empty();
        self.out.push_str(if starts_below { ":\n" } else { ": " });
        self.attribute(key.origin);
        let step = if starts_below && value.is_list() {
            0
        } else {
            INDENT_STEP
        };
        self.node(value, indent + step);
    }

    fn scalar(&mut self, scalar: &Scalar, origin: FileSpan, indent: usize) {
        let data = scalar.data().unwrap_or_else(|| {
            let text = scalar.text().to_owned();
            let shape = Node::scalar(scalar.clone(), origin).shape();
            self.faults.push(FaultKind::Unprintable { text, shape }.at(origin));
            Data::Str(scalar.text().into())
        });
        match data {
            Data::Null => self.out.push_str("null"),
            Data::Bool(flag) => self.out.push_str(if flag { "true" } else { "false" }),
            Data::Int(number) => self.out.push_str(&number.to_string()),
            Data::Float(number) => self.out.push_str(&float(number)),
            Data::Str(text) => string::write(&mut self.out, &text, Position::Value, indent.max(INDENT_STEP)),
        }
        self.attribute_scalar(Some(scalar), origin);
    }

    /// Maps the scalar that was just written byte for byte, if it is spelt as it is at its origin.
    fn attribute_scalar(&mut self, scalar: Option<&Scalar>, origin: FileSpan) {
        let Some(source_map) = &mut self.source_map else { return };
        let written = &self.out[self.mapped..];
        let unquoted = |quote| written.strip_prefix(quote)?.strip_suffix(quote);
        let is_copy = scalar.is_some_and(|scalar| {
            let text = match scalar.spelling {
                Spelling::Verbatim => Some(written),
                Spelling::DoubleQuoted => unquoted('"'),
                Spelling::SingleQuoted => unquoted('\''),
                Spelling::Other => None,
            };
            text == Some(scalar.text())
        });
        if is_copy {
            source_map.push_copy(origin);
            self.mapped = self.out.len();
        } else {
            self.attribute(origin);
        }
    }
}

fn key_fault(key: &Node) -> Option<Fault> {
    let scalar = key.as_scalar().filter(|scalar| scalar.tag != Some(Tag::Str))?;
    let text = || key.text().to_owned();
    let kind = match (scalar.tag, scalar.data()) {
        (None, Some(Data::Str(_))) => return None,
        (Some(_), _) => FaultKind::KeyNotString { key: text() },
        (None, _) => FaultKind::KeyLosesQuotes { key: text() },
    };
    Some(kind.at(key.origin))
}

/// As Go's shortest `%g` prints it.
fn float(number: f64) -> String {
    let scientific = format!("{number:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    match exponent.parse::<i32>().unwrap_or(0) {
        -4..=5 => number.to_string(),
        exponent => format!("{mantissa}e{exponent:+03}"),
    }
}
