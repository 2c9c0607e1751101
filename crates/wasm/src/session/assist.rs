//! Runs the queries for editing help. The editor counts offsets in UTF-16 and the engine in bytes, so this converts.

use manifix_engine::{Assistant, LineIndex, Place as _};
use manifix_protocol::assist::{Hit, Range};
use manifix_protocol::{AssistQuery, QueryResult, kind_of};
use serde::Serialize;

use super::OpenFile;

/// How many search matches, or places of a kubectl error, are sent to the page. Nobody reads a longer list, so the
/// rest are not shown.
const MAX_HITS: usize = 80;

impl OpenFile {
    pub(super) fn assist(&self, query: AssistQuery) -> QueryResult {
        let text = self.text();
        // Its offsets are those of `text` in bytes, but not in UTF-16.
        let yaml = &*self.workspace.text_for_assistant(self.id);
        self.workspace.assist(Some(self.id), |assistant| match query {
            AssistQuery::Hover(at) => self.hover(byte_offset(text, at)),
            AssistQuery::Complete { at, .. } => self.complete(byte_offset(text, at)),
            AssistQuery::Breadcrumbs(at) => {
                let crumbs = assistant.breadcrumb(yaml, byte_offset(text, at));
                QueryResult::Breadcrumbs(crumbs.into_iter().map(|crumb| (crumb.label, crumb.path)).collect())
            }
            AssistQuery::Locate(error) => self.locate(assistant, &error),
            AssistQuery::Explain(path) => explain(assistant, &path),
            AssistQuery::ExplainAt(at) => match assistant.path_at(yaml, byte_offset(text, at)) {
                Some(path) => explain(assistant, &path),
                None => QueryResult::Hits(assistant.kinds()),
            },
            AssistQuery::Search { query, near } => search(assistant, yaml, &query, near.as_deref().map(kind_of)),
        })
    }

    /// Finds the places that kubectl's `error` speaks of.
    fn locate(&self, assistant: Assistant, error: &str) -> QueryResult {
        let diagnostics = self.workspace.check(self.id);
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let error_spans: Vec<_> = errors.map(|diagnostic| diagnostic.span.span()).collect();

        let index = LineIndex::new(self.text());
        let mut places = assistant.locate(self.text(), error, &error_spans);
        places.truncate(MAX_HITS);
        for place in &mut places {
            place.range = in_utf16(&index, place.range);
        }
        QueryResult::Places(places)
    }

    fn hover(&self, offset: usize) -> QueryResult {
        let mut hover = self.workspace.hover(self.id, offset);
        if let Some(hover) = &mut hover {
            hover.range = in_utf16(&LineIndex::new(self.text()), hover.range);
        }
        for_editor(hover)
    }

    fn complete(&self, offset: usize) -> QueryResult {
        let mut completions = self.workspace.complete(self.id, offset);
        if let Some(completions) = &mut completions {
            completions.range = in_utf16(&LineIndex::new(self.text()), completions.range);
        }
        for_editor(completions)
    }
}

/// Matches in the kind `near` come first.
fn search(assistant: Assistant, text: &str, query: &str, near: Option<&str>) -> QueryResult {
    if query.is_empty() {
        return QueryResult::Hits(assistant.kinds());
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
    let mut other_hits = assistant.search(query);
    other_hits.retain(|hit| !hits.contains(hit));
    hits.extend(other_hits);
    hits.truncate(MAX_HITS);
    QueryResult::Hits(hits)
}

fn explain(assistant: Assistant, path: &str) -> QueryResult {
    let unknown = match assistant.explain(path) {
        Ok(explanation) => return QueryResult::Explained(explanation),
        Err(unknown) => unknown,
    };
    if unknown.suggestions.is_empty() {
        return QueryResult::Refused(unknown.message);
    }
    let mut hits = Vec::new();
    for suggestion in &unknown.suggestions {
        if let Ok(explanation) = assistant.explain(suggestion) {
            hits.push(Hit {
                path: explanation.path,
                field: explanation.field,
            });
        }
    }
    QueryResult::Misplaced(unknown.message, hits)
}

fn for_editor(result: impl Serialize) -> QueryResult {
    QueryResult::ForEditor(serde_json::to_string(&result).expect("a result is plain data"))
}

fn in_utf16(index: &LineIndex, range: Range) -> Range {
    range.map(|offset| index.position(offset).utf16)
}

/// An offset inside a surrogate pair gives the start of its character, and one past the end gives the end.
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
