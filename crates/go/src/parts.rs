//! A paste may hold several files, one after another.

use manifix_diagnostic::{Diagnostic, SourceMap, Span};

use crate::SourceFile;
use crate::lexer::{self, Kind};

/// Sources cut before each further package clause.
pub struct Parts {
    files: Vec<SourceFile>,
    /// The index of each file's source, and its offset there.
    origins: Vec<(usize, usize)>,
}

impl Parts {
    pub fn new(sources: &[SourceFile]) -> Self {
        let mut parts = Self {
            files: Vec::new(),
            origins: Vec::new(),
        };
        for (index, source) in sources.iter().enumerate() {
            let starts = starts(&source.text);
            if starts.len() < 2 {
                parts.files.push(source.clone());
                parts.origins.push((index, 0));
                continue;
            }
            let ends = starts
                .iter()
                .skip(1)
                .map(|(start, _)| *start)
                .chain([source.text.len()]);
            let folder = source.folder().join("/");
            for ((start, package), end) in starts.iter().zip(ends) {
                parts.files.push(SourceFile::new(
                    format!("{folder}/{package}/part.go"),
                    &source.text[*start..end],
                ));
                parts.origins.push((index, *start));
            }
        }
        parts
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The index of the source that one of `files` came from, and its offset there.
    pub fn origin(&self, file: usize) -> (usize, usize) {
        self.origins[file]
    }

    /// A diagnostic of one of `files`, as one of its source.
    pub fn trace(&self, (file, diagnostic): (usize, Diagnostic)) -> (usize, Diagnostic) {
        let (source, offset) = self.origin(file);
        let map = SourceMap::of_copy(Span::new(offset, offset + self.files[file].text.len()));
        (source, map.map_diagnostic(diagnostic).expect("a part is all copied"))
    }
}

/// Where each file starts, with the comments above its package clause, and the name in that clause.
fn starts(text: &str) -> Vec<(usize, &str)> {
    if text
        .lines()
        .filter(|line| line.trim_start_matches([' ', '\t', '\u{feff}']).starts_with("package "))
        .count()
        < 2
    {
        return Vec::new();
    }
    let tokens = lexer::lex(text).map(|lexed| lexed.tokens).unwrap_or_default();
    let mut starts = Vec::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        if pair[0].span.of(text) == "package" && pair[1].kind == Kind::Word {
            let start = if starts.is_empty() {
                0
            } else {
                tokens[index - 1].span.end
            };
            starts.push((start, pair[1].span.of(text)));
        }
    }
    starts
}
