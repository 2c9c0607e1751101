//! A text that knows where each of its bytes was written.

use std::borrow::Borrow;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use manifix_diagnostic::{FileId, FileSpan, Place, SourceMap, Span};

use crate::Node;

/// A file, an inline patch, a rendered chart or a built object. A clone shares its content.
#[derive(Clone, Debug)]
pub struct MappedText {
    pub text: Arc<str>,
    /// Must have at least one part, even for an empty text.
    pub source_map: LazySourceMap,
}

/// The map of a built object is several times as large as its text, and only a finding needs it. So it is made on first
/// use, by printing the object again.
#[derive(Clone, Debug)]
pub struct LazySourceMap(Arc<MapOrTree>);

#[derive(Debug)]
enum MapOrTree {
    Map(SourceMap<FileSpan>),
    Tree(Node, OnceLock<SourceMap<FileSpan>>),
}

impl LazySourceMap {
    pub(crate) fn of_printed(tree: &Node) -> Self {
        Self(Arc::new(MapOrTree::Tree(tree.clone(), OnceLock::new())))
    }
}

impl From<SourceMap<FileSpan>> for LazySourceMap {
    fn from(map: SourceMap<FileSpan>) -> Self {
        Self(Arc::new(MapOrTree::Map(map)))
    }
}

impl Deref for LazySourceMap {
    type Target = SourceMap<FileSpan>;

    fn deref(&self) -> &Self::Target {
        match &*self.0 {
            MapOrTree::Map(map) => map,
            MapOrTree::Tree(tree, map) => map.get_or_init(|| crate::emit::source_map(tree)),
        }
    }
}

impl Borrow<SourceMap<FileSpan>> for LazySourceMap {
    fn borrow(&self) -> &SourceMap<FileSpan> {
        self
    }
}

impl MappedText {
    pub fn of_file(file: FileId, text: &Arc<str>) -> Self {
        let whole = FileSpan::new(file, Span::new(0, text.len()));
        Self {
            text: Arc::clone(text),
            source_map: SourceMap::of_copy(whole).into(),
        }
    }

    /// The text `value` of a scalar, which is `written` at `place`, quotes, header and indentation included.
    pub fn of_scalar(value: &str, written: &str, place: FileSpan) -> Self {
        let mut aligner = Aligner {
            written,
            place,
            source_map: SourceMap::default(),
        };
        aligner.source_map.push_generated(0, place);
        if written.starts_with('|') {
            aligner.align_lines(value);
        } else {
            aligner.align_characters(value);
        }
        Self {
            text: value.into(),
            source_map: aligner.source_map.into(),
        }
    }

    /// Where `span` was written, or else what it was generated for.
    pub fn place(&self, span: Span) -> FileSpan {
        let exact = self.source_map.source(span);
        exact.unwrap_or_else(|| self.source_map.nearest_source(span.start))
    }
}

/// Finds the parts of a scalar's value in its written form.
struct Aligner<'a> {
    written: &'a str,
    place: FileSpan,
    source_map: SourceMap<FileSpan>,
}

impl Aligner<'_> {
    fn push_copy(&mut self, start: usize, end: usize) {
        if start < end {
            let span = Span::new(start, end).shifted(self.place.start);
            self.source_map.push_copy(self.place.with_span(span));
        }
    }

    /// Each line of a literal block is the end of a written line.
    fn align_lines(&mut self, value: &str) {
        let mut written_lines = self.written.split_inclusive('\n');
        let mut line_start = written_lines.next().map_or(0, str::len);
        for line in value.split_inclusive('\n') {
            let written_line = written_lines.next().unwrap_or_default();
            let content = line.trim_end_matches('\n');
            let written_content = written_line.trim_end_matches(['\r', '\n']);
            if written_content.ends_with(content) {
                let end = line_start + written_content.len();
                self.push_copy(end - content.len(), end);
                let line_break = line.len() - content.len();
                if written_line[written_content.len()..].starts_with('\n') {
                    self.push_copy(end, end + line_break);
                } else {
                    let line_end = Span::empty_at(self.place.start + end);
                    self.source_map
                        .push_generated(line_break, self.place.with_span(line_end));
                }
            } else {
                self.source_map.push_generated(line.len(), self.place);
            }
            line_start += written_line.len();
        }
    }

    /// A quoted, folded or plain scalar differs from its value in white space and escapes.
    fn align_characters(&mut self, value: &str) {
        let written = self.written.as_bytes();
        let quote = written.first().copied().filter(|first| matches!(first, b'"' | b'\''));
        let mut offset = match written.first() {
            Some(b'>') => self.written.find('\n').map_or(written.len(), |end| end + 1),
            _ => usize::from(quote.is_some()),
        };
        let mut run_start = offset;
        let mut rest = value;
        while let (Some(next), Some(&byte)) = (rest.chars().next(), written.get(offset)) {
            let escape_length = escape_length(&written[offset..], quote);
            let length = next.len_utf8();
            if escape_length.is_none() && written[offset..].starts_with(&rest.as_bytes()[..length]) {
                offset += length;
                rest = &rest[length..];
                continue;
            }
            self.push_copy(run_start, offset);
            run_start = offset;
            let continues_line = matches!(written[offset..], [b'\\', b'\r' | b'\n', ..]);
            match escape_length {
                Some(escape_length) if !continues_line => {
                    let end = self.written.floor_char_boundary(offset + escape_length);
                    let escape = Span::new(offset, end).shifted(self.place.start);
                    self.source_map.push_generated(length, self.place.with_span(escape));
                    rest = &rest[length..];
                    offset = end;
                }
                _ if continues_line || byte.is_ascii_whitespace() => offset += 1,
                _ => break,
            }
            run_start = offset;
        }
        self.push_copy(run_start, offset);
        if !rest.is_empty() {
            self.source_map.push_generated(rest.len(), self.place);
        }
    }
}

/// How long the escape is that `written` starts with, between quotes of the kind `quote`.
fn escape_length(written: &[u8], quote: Option<u8>) -> Option<usize> {
    match (quote?, written) {
        (b'\'', [b'\'', b'\'', ..]) => Some(2),
        (b'"', [b'\\', b'x', ..]) => Some(4),
        (b'"', [b'\\', b'u', ..]) => Some(6),
        (b'"', [b'\\', b'U', ..]) => Some(10),
        (b'"', [b'\\', ..]) => Some(2),
        _ => None,
    }
}
