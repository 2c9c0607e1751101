//! Help while writing, with places in UTF-16 as the editor counts them.

use manifix_diagnostic::LineIndex;
use manifix_engine::Assistant;
use manifix_protocol::assist::{Completions, Hit, Hover, Place, Range};
use manifix_protocol::{Answer, Help, kind_of};
use serde::Serialize;

use super::Question;

const MAX_HITS: usize = 80;

impl Question<'_> {
    pub(super) fn assist(self, help: Help) -> Answer {
        let text = self.text;
        let to_utf16 = |index: &LineIndex, range: Range| range.map(|offset| index.position(offset).utf16);
        self.engine
            .assisting(text, self.session.descriptions.as_ref(), |assistant| match help {
                Help::Hover(at) => {
                    let hover = assistant.hover(text, byte_offset(text, at));
                    for_editor(hover.map(|it| Hover {
                        range: to_utf16(&LineIndex::new(text), it.range),
                        ..it
                    }))
                }
                Help::Complete { at, .. } => {
                    let found = assistant.complete(text, byte_offset(text, at));
                    for_editor(found.map(|it| Completions {
                        range: to_utf16(&LineIndex::new(text), it.range),
                        ..it
                    }))
                }
                Help::Trail(at) => {
                    let crumbs = assistant.breadcrumb(text, byte_offset(text, at));
                    Answer::Trail(crumbs.into_iter().map(|crumb| (crumb.label, crumb.path)).collect())
                }
                Help::Locate(error) => {
                    let index = LineIndex::new(text);
                    let found = self.engine.check(text);
                    let faults: Vec<_> = found.iter().filter(|it| it.is_error()).map(|it| it.span).collect();
                    let places = assistant.locate(text, &error, &faults).into_iter().take(MAX_HITS);
                    Answer::Places(
                        places
                            .map(|it| Place {
                                range: to_utf16(&index, it.range),
                                ..it
                            })
                            .collect(),
                    )
                }
                Help::Explain(path) => explain(assistant, &path),
                Help::ExplainAt(at) => explain_at(assistant, text, byte_offset(text, at)),
                Help::Search { query, .. } if query.is_empty() => Answer::Hits(assistant.kinds()),
                Help::Search { query, near } if query.contains(['.', '[']) => explain(
                    assistant,
                    &assistant.whole_path(&query, text, near.as_deref().map(kind_of)),
                ),
                Help::Search { query, near } => {
                    let mut hits = near
                        .map(|path| assistant.homes(&query, Some(kind_of(&path))))
                        .unwrap_or_default();
                    let elsewhere: Vec<_> = assistant
                        .search(&query)
                        .into_iter()
                        .filter(|hit| !hits.contains(hit))
                        .collect();
                    hits.extend(elsewhere);
                    hits.truncate(MAX_HITS);
                    Answer::Hits(hits)
                }
            })
    }
}

fn explain(assistant: Assistant, path: &str) -> Answer {
    let hit = |path: &String| {
        assistant.explain(path).ok().map(|it| Hit {
            path: it.path,
            field: it.field,
        })
    };
    match assistant.explain(path) {
        Ok(explanation) => Answer::Explained(explanation),
        Err(unknown) if unknown.suggestions.is_empty() => Answer::Refused(unknown.message),
        Err(unknown) => Answer::Misplaced(unknown.message, unknown.suggestions.iter().filter_map(hit).collect()),
    }
}

fn explain_at(assistant: Assistant, text: &str, offset: usize) -> Answer {
    assistant
        .path_at(text, offset)
        .map_or_else(|| Answer::Hits(assistant.kinds()), |path| explain(assistant, &path))
}

fn for_editor(answer: impl Serialize) -> Answer {
    Answer::ForEditor(serde_json::to_string(&answer).expect("an answer is plain data"))
}

fn byte_offset(text: &str, utf16: usize) -> usize {
    let mut units = 0;
    let beyond = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > utf16
    });
    beyond.map_or(text.len(), |(offset, _)| offset)
}
