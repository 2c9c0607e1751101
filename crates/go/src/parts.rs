//! Splits a paste that holds several Go files, one after another.

use manifix_diagnostic::{Diagnostic, SourceMap, Span};

use crate::lexer::{self, Kind};
use crate::source::SourceFile;

/// The sources, cut so that each part has at most one package clause.
#[derive(Default)]
pub struct Parts {
    files: Vec<SourceFile>,
    /// One for each of `files`.
    origins: Vec<Origin>,
}

/// Where a part was cut from.
struct Origin {
    /// The index of the source.
    source: usize,
    map: SourceMap,
}

/// One of the files in a paste.
struct Section<'a> {
    package: &'a str,
    span: Span,
}

impl Parts {
    pub fn new(sources: &[SourceFile]) -> Self {
        let mut parts = Self::default();
        for (index, source) in sources.iter().enumerate() {
            let sections = sections(&source.text);
            if sections.len() < 2 {
                parts.push(source.clone(), index, Span::new(0, source.text.len()));
                continue;
            }
            // A folder holds one package, so each part is given a folder that is named after its package.
            let folder = source.folder().join("/");
            for Section { package, span } in sections {
                let file = SourceFile::new(format!("{folder}/{package}/part.go"), span.of(&source.text));
                parts.push(file, index, span);
            }
        }
        parts
    }

    fn push(&mut self, file: SourceFile, source: usize, span: Span) {
        let map = SourceMap::of_copy(span);
        self.files.push(file);
        self.origins.push(Origin { source, map });
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// Leads from one of [`Self::files`] to the text of its source.
    pub fn source_map(&self, file: usize) -> &SourceMap {
        &self.origins[file].map
    }

    /// The index of the source that one of [`Self::files`] was cut from.
    pub fn source_index(&self, file: usize) -> usize {
        self.origins[file].source
    }

    /// Moves a diagnostic from one of [`Self::files`] to its source. Each comes with the index of its file.
    pub fn trace(&self, (file, diagnostic): (usize, Diagnostic)) -> (usize, Diagnostic) {
        let Origin { source, map } = &self.origins[file];
        let mapped = map.map_diagnostic(diagnostic).expect("a part has no generated text");
        (*source, mapped)
    }
}

/// A section for each package clause, which includes the comments above that clause.
///
/// Empty if the text plainly holds one file, or cannot be split into tokens.
fn sections(text: &str) -> Vec<Section<'_>> {
    if !may_hold_several_files(text) {
        return Vec::new();
    }
    let Ok(lexed) = lexer::lex(text) else {
        return Vec::new();
    };
    let mut sections: Vec<Section> = Vec::new();
    for (index, pair) in lexed.tokens.windows(2).enumerate() {
        let (keyword, name) = (pair[0], pair[1]);
        if keyword.span.of(text) != "package" || name.kind != Kind::Word {
            continue;
        }
        let mut start = 0;
        if let Some(previous) = sections.last_mut() {
            start = lexed.tokens[index - 1].span.end;
            previous.span.end = start;
        }
        sections.push(Section {
            package: name.span.of(text),
            span: Span::new(start, text.len()),
        });
    }
    sections
}

/// A quick test that saves lexing an ordinary file.
fn may_hold_several_files(text: &str) -> bool {
    let is_package_clause = |line: &&str| line.trim_start_matches([' ', '\t', '\u{feff}']).starts_with("package ");
    text.lines().filter(is_package_clause).count() >= 2
}
