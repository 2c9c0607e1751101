//! Turns YAML into values. Helm reads it by way of JSON, so every number is a float.

use base64::prelude::{BASE64_STANDARD, Engine};
use manifix_diagnostic::{FileId, FileSpan, Span};
use manifix_template::{Budget, Data, Entry, Limit, List, Map, Origin, Role, Site, Text, Value, types, utf8};
use manifix_yaml::{Document, Node, Style, SyntaxError};
use rustc_hash::FxHashMap;

use super::align::aligned;
use crate::limits::{MAX_DOCUMENTS_PER_FILE, MAX_KEYS_PER_MAP};
use crate::values::overlaid;
use crate::{Fault, Problem};

/// The map that a file holds. Its documents are laid over each other.
pub(crate) fn read_file(file: Option<FileId>, text: &str) -> Result<Value, Box<Fault>> {
    let fault = |problem, span| Box::new(Fault::new(problem, file.map(|file| FileSpan::new(file, span))));
    let mut merged: Option<Map> = None;
    for (index, span) in manifix_yaml::split_documents(text).into_iter().enumerate() {
        let document = Document::parse(text, span).map_err(|error| fault(Problem::Yaml(error.problem), error.span))?;
        let Some(root) = document.root() else { continue };
        let mut reader = Reader::new(Origins::File(file));
        let value = reader.value(root);
        if reader.most_keys > MAX_KEYS_PER_MAP || index >= MAX_DOCUMENTS_PER_FILE {
            return Err(fault(Problem::TooLarge, root.primary_span()));
        }
        let Some(map) = value.as_map() else {
            return Err(fault(Problem::NotAMap(value.kind()), root.primary_span()));
        };
        merged = Some(merged.map_or_else(|| map.clone(), |earlier| overlaid(&earlier, map)));
    }
    Ok(merged.unwrap_or_default().into())
}

/// The value of the first document in `text`, or a complaint in the form of Go's.
pub(crate) fn read_text(text: &Text, budget: &mut Budget) -> Result<Result<Value, String>, Limit> {
    let source = utf8::same_length_string(text.bytes());
    let document = match parse_first(&source, Span::new(0, source.len())) {
        Ok(document) => document,
        Err(error) => return Ok(Err(complaint(&error, &source))),
    };
    let mut reader = Reader::new(Origins::Text(text));
    let value = document.root().map_or(Value::NIL, |root| reader.value(root));
    // Aliases make it more than the length of the text tells.
    budget.spend(reader.steps)?;
    Ok(Ok(value))
}

fn complaint(error: &SyntaxError, source: &str) -> String {
    use manifix_yaml::Problem as Yaml;
    let reason = match error.problem {
        Yaml::UnexpectedKey => "mapping values are not allowed in this context",
        Yaml::UnexpectedDash => "block sequence entries are not allowed in this context",
        Yaml::MissingColon => "could not find expected ':'",
        Yaml::Misaligned | Yaml::TrailingText => "did not find expected key",
        Yaml::Tab | Yaml::ReservedStart(_) => "found character that cannot start any token",
        Yaml::UnclosedQuote => "found unexpected end of stream",
        _ => "did not find expected node content",
    };
    let line = match source[..error.span.start].matches('\n').count() {
        0 => String::new(),
        breaks => format!("line {}: ", breaks + 1),
    };
    format!("error converting YAML to JSON: yaml: {line}{reason}")
}

/// The first document at `span`. Unlike kubectl, Helm lets it start on the line of its `---`.
pub(crate) fn parse_first(text: &str, span: Span) -> Result<Document<'_>, SyntaxError> {
    let source = span.of(text);
    let is_marked = source.starts_with("--- ") || source.starts_with("---\t");
    let start = if is_marked {
        span.start + "--- ".len()
    } else {
        span.start
    };
    Document::parse(text, Span::new(start, span.end))
}

/// Where the YAML comes from.
#[derive(Clone, Copy)]
pub(super) enum Origins<'a> {
    File(Option<FileId>),
    /// A string that a template has made, whose bytes have origins of their own.
    Text(&'a Text),
}

struct Reader<'a> {
    origins: Origins<'a>,
    /// The scalars that have an anchor, so that an alias leads to where the text is written.
    anchored: FxHashMap<&'a str, Value>,
    steps: usize,
    /// Of any one map.
    most_keys: usize,
}

impl<'a> Reader<'a> {
    fn new(origins: Origins<'a>) -> Self {
        Self {
            origins,
            anchored: FxHashMap::default(),
            steps: 0,
            most_keys: 0,
        }
    }

    fn value(&mut self, node: Node<'a>) -> Value {
        self.steps += 2;
        let data = match node.value() {
            manifix_yaml::Value::List => Data::List(List::new(
                &types::LIST,
                node.items().map(|item| self.value(item)).collect(),
            )),
            manifix_yaml::Value::Map => {
                self.most_keys = self.most_keys.max(node.entries().len());
                let entries = node.entries().map(|entry| {
                    let key = self.text(entry.key, Role::Key);
                    Entry::new(key, self.value(entry.value))
                });
                Data::Map(Map::new(&types::MAP, entries.collect()))
            }
            _ => return self.scalar(node),
        };
        let first_line = node.source().lines().next().unwrap_or_default().trim_ascii_end();
        let span = Span::new(0, first_line.len()).shifted(node.span().start);
        Value::new(data, self.origin(span, Role::Collection).rewritten())
    }

    fn scalar(&mut self, node: Node<'a>) -> Value {
        let written = node.source();
        let data = match node.value() {
            manifix_yaml::Value::Bool(flag) => Data::Bool(flag),
            manifix_yaml::Value::Int(number) => Data::Float(number as f64),
            manifix_yaml::Value::Float(number) => Data::Float(number),
            manifix_yaml::Value::Str(_) if let Some(bytes) = binary(node) => {
                let origin = self.origin(node.span(), Role::Scalar).rewritten();
                Data::Str(Text::new(&*String::from_utf8_lossy(&bytes), origin))
            }
            manifix_yaml::Value::Str(_) => Data::Str(self.text(node, Role::Scalar)),
            _ => Data::Nil,
        };
        if node.style() == Style::Alias
            && let Some(anchored) = self.anchored.get(&written[1..])
            && anchored.as_text().map(Text::bytes) == node.as_str().map(str::as_bytes)
        {
            return Value::new(
                if node.as_str().is_some() {
                    anchored.data.clone()
                } else {
                    data
                },
                anchored.origin.rewritten(),
            );
        }
        let prints_as_written = match data {
            Data::Float(number) => written == number.to_string(),
            Data::Bool(_) => matches!(written, "true" | "false"),
            _ => written == "null",
        };
        let origin = self.origin(node.span(), Role::Scalar);
        let value = Value::new(data, if prints_as_written { origin } else { origin.rewritten() });
        if let Some(anchor) = anchor_of(node) {
            self.anchored.insert(anchor, value.clone());
        }
        value
    }

    fn origin(&self, span: Span, role: Role) -> Origin {
        match self.origins {
            Origins::File(file) => Origin::copy_of(role, Site::new(file, span)),
            Origins::Text(text) => text.origin_of(span.range()),
        }
    }

    fn text(&mut self, node: Node, role: Role) -> Text {
        let text = aligned(node, self.origins, role);
        self.steps += text.steps();
        text
    }
}

/// What a string with the tag `!!binary` stands for.
fn binary(node: Node) -> Option<Vec<u8>> {
    let before = &node.document().text()[..node.span().start];
    let encoded = node
        .as_str()
        .filter(|_| before.trim_end_matches(' ').ends_with("!!binary"))?;
    BASE64_STANDARD.decode(encoded.replace(['\r', '\n'], "")).ok()
}

/// The name of the `&anchor` just before `node`.
fn anchor_of(node: Node<'_>) -> Option<&str> {
    const MAX_NAME_BYTES: usize = 100;
    let text = node.document().text();
    let start = node.span().start;
    let before = text[text.floor_char_boundary(start.saturating_sub(MAX_NAME_BYTES))..start].trim_ascii_end();
    let name_start = before
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-')
        .len();
    before[..name_start].ends_with('&').then(|| &before[name_start..])
}
