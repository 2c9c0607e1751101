//! Help while writing, with places in UTF-16 as the editor counts them.

use manifix_engine::{Assistant, LineIndex, Place as _};
use manifix_protocol::assist::{Completions, Hit, Hover, Place, Range};
use manifix_protocol::{Answer, Help, kind_of};
use serde::Serialize;

use super::OpenFile;

/// The page lists no more matches or places.
const MAX_HITS: usize = 80;

impl OpenFile {
    pub(super) fn assist(&self, help: Help) -> Answer {
        let text = self.text();
        self.workspace.assist(Some(self.id), |assistant| match help {
            Help::Hover(at) => hover(assistant, text, byte_offset(text, at)),
            Help::Complete { at, .. } => complete(assistant, text, byte_offset(text, at)),
            Help::Trail(at) => {
                let crumbs = assistant.breadcrumb(text, byte_offset(text, at));
                Answer::Trail(crumbs.into_iter().map(|crumb| (crumb.label, crumb.path)).collect())
            }
            Help::Locate(error) => self.locate(assistant, &error),
            Help::Explain(path) => explain(assistant, &path),
            Help::ExplainAt(at) => match assistant.path_at(text, byte_offset(text, at)) {
                Some(path) => explain(assistant, &path),
                None => Answer::Hits(assistant.kinds()),
            },
            Help::Search { query, near } => search(assistant, text, &query, near.as_deref().map(kind_of)),
        })
    }

    /// Finds the places that kubectl's `error` speaks of.
    fn locate(&self, assistant: Assistant, error: &str) -> Answer {
        let diagnostics = self.workspace.check(self.id);
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let error_spans: Vec<_> = errors.map(|diagnostic| diagnostic.span.span()).collect();

        let index = LineIndex::new(self.text());
        let places = assistant
            .locate(self.text(), error, &error_spans)
            .into_iter()
            .take(MAX_HITS);
        Answer::Places(
            places
                .map(|place| Place {
                    range: in_utf16(&index, place.range),
                    ..place
                })
                .collect(),
        )
    }
}

fn hover(assistant: Assistant, text: &str, offset: usize) -> Answer {
    let hover = assistant.hover(text, offset);
    for_editor(hover.map(|hover| Hover {
        range: in_utf16(&LineIndex::new(text), hover.range),
        ..hover
    }))
}

fn complete(assistant: Assistant, text: &str, offset: usize) -> Answer {
    let found = assistant.complete(text, offset);
    for_editor(found.map(|found| Completions {
        range: in_utf16(&LineIndex::new(text), found.range),
        ..found
    }))
}

/// Matches in the kind `near` come first.
fn search(assistant: Assistant, text: &str, query: &str, near: Option<&str>) -> Answer {
    if query.is_empty() {
        return Answer::Hits(assistant.kinds());
    }
    let is_path = query.contains(['.', '[']);
    if is_path {
        return explain(assistant, &assistant.whole_path(query, text, near));
    }
    let mut hits = if near.is_some() {
        assistant.homes(query, near)
    } else {
        Vec::new()
    };
    let mut elsewhere = assistant.search(query);
    elsewhere.retain(|hit| !hits.contains(hit));
    hits.extend(elsewhere);
    hits.truncate(MAX_HITS);
    Answer::Hits(hits)
}

fn explain(assistant: Assistant, path: &str) -> Answer {
    let unknown = match assistant.explain(path) {
        Ok(explanation) => return Answer::Explained(explanation),
        Err(unknown) => unknown,
    };
    if unknown.suggestions.is_empty() {
        return Answer::Refused(unknown.message);
    }
    let explanations = unknown
        .suggestions
        .iter()
        .filter_map(|path| assistant.explain(path).ok());
    let hits = explanations.map(|explanation| Hit {
        path: explanation.path,
        field: explanation.field,
    });
    Answer::Misplaced(unknown.message, hits.collect())
}

fn for_editor(answer: impl Serialize) -> Answer {
    Answer::ForEditor(serde_json::to_string(&answer).expect("an answer is plain data"))
}

fn in_utf16(index: &LineIndex, range: Range) -> Range {
    range.map(|offset| index.position(offset).utf16)
}

fn byte_offset(text: &str, utf16_offset: usize) -> usize {
    let mut units = 0;
    for (offset, character) in text.char_indices() {
        units += character.len_utf16();
        if units > utf16_offset {
            return offset;
        }
    }
    text.len()
}
