//! Parses a text into trees, in either of the two ways in which Kustomize reads YAML.

use manifix_diagnostic::{FileSpan, Place, Span};
use manifix_yaml::event::{self, CollectionKind, Event};
use manifix_yaml::{Problem, Style, parse_events, resolve_plain, split_documents};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::limits::{Limit, MAX_TOTAL_BYTES};
use crate::scalar::{Scalar, Spelling, Tag, guess_tag};
use crate::tree::{Entry, Node};
use crate::{Fault, FaultKind, MappedText};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dialect {
    /// Resources and strategic merge patches: `yes` is a string, and a date is a time.
    Objects,
    /// Kustomizations, JSON patches and configurations: `yes` is true, and of two equal keys the last wins.
    Settings,
}

#[derive(Debug, Default)]
pub(crate) struct Parsed {
    /// Those that parse and are not blank.
    pub(crate) documents: Vec<Node>,
    pub(crate) faults: Vec<Fault>,
}

/// Of settings, only the first document is read.
pub(crate) fn parse(source: &MappedText, dialect: Dialect) -> Parsed {
    let mut parsed = Parsed::default();
    let mut total_size = 0;
    for span in split_documents(&source.text) {
        match parse_document(source, span, dialect) {
            Ok(None) => continue,
            Ok(Some(root)) if total_size + root.size() > MAX_TOTAL_BYTES => {
                parsed.faults.push(FaultKind::Limit(Limit::TotalBytes).at(root.origin));
                break;
            }
            Ok(Some(root)) => {
                total_size += root.size();
                parsed.documents.extend((!root.is_null()).then_some(root));
            }
            Err(fault) => parsed.faults.push(fault),
        }
        if dialect == Dialect::Settings {
            break;
        }
    }
    parsed
}

fn parse_document(source: &MappedText, span: Span, dialect: Dialect) -> Result<Option<Node>, Fault> {
    let events = parse_events(&source.text, span);
    let events = events.map_err(|error| FaultKind::Syntax(error.problem).at(source.place(error.span)))?;
    let mut builder = TreeBuilder {
        source,
        dialect,
        open: Vec::new(),
        pending: Vec::new(),
        anchors: FxHashMap::default(),
        last_end: span.start,
        merged_entries: 0,
    };
    for (event, span) in events {
        builder.push(event, span)?;
    }
    Ok(builder.pending.pop())
}

struct TreeBuilder<'a> {
    source: &'a MappedText,
    dialect: Dialect,
    open: Vec<OpenCollection>,
    /// The children so far of all open collections, and in the end the root.
    pending: Vec<Node>,
    anchors: FxHashMap<String, Node>,
    /// Where the last node ended, which is where a block collection ends.
    last_end: usize,
    /// How many entries `<<` has copied so far.
    merged_entries: usize,
}

struct OpenCollection {
    kind: CollectionKind,
    style: Style,
    anchor: Option<String>,
    start: usize,
    /// An index into [`TreeBuilder::pending`].
    first_child: usize,
}

impl TreeBuilder<'_> {
    fn push(&mut self, event: Event, span: Span) -> Result<(), Fault> {
        match event {
            Event::Scalar(mut scalar) => {
                let anchor = scalar.anchor.take();
                let node = self.scalar(&scalar, span);
                self.finish(node, anchor, span.end);
            }
            Event::Alias(name) => {
                let Some(node) = self.anchors.get(&name) else {
                    return Err(FaultKind::Syntax(Problem::UnknownAlias(name)).at(self.source.place(span)));
                };
                self.finish(node.clone(), None, span.end);
            }
            Event::CollectionStart { kind, style, anchor } => self.open.push(OpenCollection {
                kind,
                style,
                anchor,
                start: span.start,
                first_child: self.pending.len(),
            }),
            Event::CollectionEnd => self.end_collection(span)?,
            Event::DocumentEnd | Event::Ignored => {}
        }
        Ok(())
    }

    fn finish(&mut self, node: Node, anchor: Option<String>, end: usize) {
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, node.clone());
        }
        self.pending.push(node);
        self.last_end = end;
    }

    fn scalar(&self, written: &event::Scalar, span: Span) -> Node {
        let text = &*written.text;
        let mut scalar = match (written.tag.as_deref(), written.style, self.dialect) {
            (Some(tag), ..) => Scalar::new(text, Some(explicit_tag(tag))),
            (None, Style::Plain, Dialect::Objects) => Scalar::new(text, Some(guess_tag(text))),
            (None, Style::Plain, Dialect::Settings) => match (resolve_plain(text), guess_tag(text)) {
                (manifix_yaml::Value::Bool(flag), _) => Scalar::new(flag.to_string(), Some(Tag::Bool)),
                (_, Tag::Timestamp) => Scalar::new(text, Some(Tag::Str)),
                (_, tag) => Scalar::new(text, Some(tag)),
            },
            (None, ..) => Scalar::new(text, Some(Tag::Str)),
        };
        // Between brackets, Kustomize quotes a time before it reads it again.
        let is_in_flow = self.open.last().is_some_and(|open| open.style == Style::Flow);
        if scalar.tag == Some(Tag::Timestamp) && is_in_flow && text.contains(':') {
            scalar.tag = Some(Tag::Str);
        }
        scalar.is_quoted = written.style != Style::Plain && scalar.tag == Some(Tag::Str);
        scalar.is_folded = written.style == Style::Block
            && self.dialect == Dialect::Objects
            && span.of(&self.source.text).starts_with('>');
        let exact = self.source.source_map.source(span);
        if exact.is_some_and(|place| place.span().len() == span.len()) {
            scalar.spelling = spelling(span.of(&self.source.text), &scalar.text);
        }
        Node::scalar(scalar, exact.unwrap_or_else(|| self.source.place(span)))
    }

    fn end_collection(&mut self, end_event: Span) -> Result<(), Fault> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let end = if open.style == Style::Flow {
            end_event.end
        } else {
            self.last_end
        };
        let origin = self.source.place(Span::new(open.start, end.max(open.start)));
        let mut children = self.pending.drain(open.first_child..);
        let node = if open.kind == CollectionKind::List {
            Node::list(children.collect(), origin)
        } else {
            let mut entries = Vec::with_capacity(children.len() / 2);
            while let (Some(key), Some(value)) = (children.next(), children.next()) {
                entries.push(Entry { key, value });
            }
            drop(children);
            self.map(entries, origin)?
        };
        node.check_limits()
            .map_err(|limit| FaultKind::Limit(limit).at(origin))?;
        self.finish(node, open.anchor, end);
        Ok(())
    }

    fn map(&mut self, mut entries: Vec<Entry>, origin: FileSpan) -> Result<Node, Fault> {
        if let Some(entry) = entries.iter().find(|entry| entry.key.as_scalar().is_none()) {
            return Err(FaultKind::Syntax(Problem::BadKey).at(entry.key.origin));
        }
        if entries.iter().any(is_merge) {
            entries = self.expand_merges(entries)?;
        }
        if self.dialect == Dialect::Settings {
            entries = last_of_each_key(entries);
        }
        Ok(Node::map(entries, origin))
    }

    /// A map's own keys win over merged ones, and an earlier merged map wins over a later one.
    fn expand_merges(&mut self, written: Vec<Entry>) -> Result<Vec<Entry>, Fault> {
        /// Merged entries are copied, not shared, so they are counted as they are made.
        const MAX_MERGED_ENTRIES: usize = 400_000;
        let (merges, mut entries): (Vec<_>, Vec<_>) = written.into_iter().partition(is_merge);
        let mut names: FxHashSet<String> = entries.iter().map(|entry| entry.name().to_owned()).collect();
        for Entry { key, value } in &merges {
            let maps = if value.is_list() {
                value.items()
            } else {
                std::slice::from_ref(value)
            };
            for map in maps {
                self.merged_entries += map.entries().len() + 1;
                if !map.is_map() {
                    return Err(FaultKind::Syntax(Problem::BadMerge).at(key.origin));
                } else if self.merged_entries > MAX_MERGED_ENTRIES {
                    return Err(FaultKind::Syntax(Problem::TooManyAliases).at(key.origin));
                }
                for entry in map.entries() {
                    if names.insert(entry.name().to_owned()) {
                        entries.push(entry.clone());
                    }
                }
            }
        }
        Ok(entries)
    }
}

fn is_merge(entry: &Entry) -> bool {
    entry.name() == "<<" && entry.key.as_scalar().is_some_and(|key| !key.is_quoted)
}

/// Each key also becomes a string, as it does on its way into JSON.
fn last_of_each_key(written: Vec<Entry>) -> Vec<Entry> {
    let mut names = FxHashSet::default();
    let mut entries = Vec::with_capacity(written.len());
    for entry in written.iter().rev() {
        if names.insert(entry.name()) {
            entries.push(Entry {
                key: entry.key.stringified(),
                value: entry.value.clone(),
            });
        }
    }
    entries.reverse();
    entries
}

fn explicit_tag(tag: &str) -> Tag {
    match tag.strip_prefix("tag:yaml.org,2002:") {
        Some("null") => Tag::Null,
        Some("bool") => Tag::Bool,
        Some("int") => Tag::Int,
        Some("float") => Tag::Float,
        Some("timestamp") => Tag::Timestamp,
        _ => Tag::Str,
    }
}

fn spelling(written: &str, text: &str) -> Spelling {
    let is_between = |quote| written.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)) == Some(text);
    if written == text {
        Spelling::Verbatim
    } else if is_between('"') {
        Spelling::DoubleQuoted
    } else if is_between('\'') {
        Spelling::SingleQuoted
    } else {
        Spelling::Other
    }
}
