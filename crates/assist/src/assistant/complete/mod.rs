//! What may be written at the cursor.

mod keys;
mod outline;
mod skeleton;
mod values;

use manifix_diagnostic::Span;
use manifix_schema::Type;
use manifix_yaml::{Spacing, emit};

use self::outline::{Outline, Pen};
use super::Assistant;
use super::sketch::{Label, Sketch, Spot};
use crate::answer::{Completion, CompletionKind, Completions, Summary};

/// Typed at the cursor before the text is read, so that even a blank line has a place in the tree.
const PROBE: &str = "x";

impl Assistant<'_> {
    /// `None` where there is nothing to offer.
    pub fn complete(self, text: &str, offset: usize) -> Option<Completions> {
        let (before, after) = text.split_at_checked(offset)?;
        let probed = [before, PROBE, after].concat();
        let sketch = Sketch::around(self.schema, &probed, offset)?;
        let (spot, word) = sketch.word_at(offset).filter(|(_, word)| word.end > offset)?;
        // Until its space is typed, a dash or a colon is part of the word.
        if word.of(&probed).starts_with('-') || word.of(&probed).contains(':') {
            return None;
        }
        let line = before[..word.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .trim_start_matches('\u{feff}');
        let pen = Pen {
            spacing: Spacing::of(text),
            margin: line.len() - line.trim_start_matches(' ').len(),
            column: line.len(),
        };
        let is_quoted = line.ends_with(['"', '\'']);
        let site = Site {
            assistant: self,
            pen,
            is_quoted,
            is_block: spot.column().is_some() && !is_quoted,
        };
        let items = if spot.key().is_some() && word == spot.head() {
            site.at_key(spot)
        } else {
            site.at_value(spot)
        };
        let range = Span::new(word.start, word.end - PROBE.len()).into();
        items
            .filter(|items| !items.is_empty())
            .map(|items| Completions { range, items })
    }
}

/// The word that is being typed, and how its surroundings are written.
#[derive(Clone, Copy)]
struct Site<'a> {
    assistant: Assistant<'a>,
    pen: Pen,
    is_quoted: bool,
    /// Whether a completion may run over several lines.
    is_block: bool,
}

impl Site<'_> {
    fn at_key(self, spot: Spot) -> Option<Vec<Completion>> {
        let parent = spot.parent()?;
        let is_bare = spot.label() == Label::Word;
        match self.assistant.schema[parent.ty()?] {
            Type::Object(_) if is_bare => self.entries(parent, Some(spot)),
            Type::Object(_) => self.names(parent, spot),
            Type::List(item) if is_bare && self.is_block => Some(self.new_items(item)),
            _ => None,
        }
    }

    fn at_value(self, spot: Spot) -> Option<Vec<Completion>> {
        let ty = spot.ty()?;
        match (&self.assistant.schema[ty], spot.key()) {
            (Type::Object(_), None) if self.is_block => self.entries(spot, None),
            (_, Some("kind")) if spot.parent()?.is_resource() => Some(self.kind_names(spot.parent()?)),
            (_, Some("apiVersion")) if spot.parent()?.is_resource() => Some(self.api_versions(spot.parent()?)),
            _ => Some(self.values(ty, |value| value)),
        }
    }

    fn offer(self, kind: CompletionKind, summary: Summary, outline: &Outline) -> Completion {
        let (insert, snippet) = self.pen.write(outline);
        let Summary {
            name: label,
            type_name: detail,
            description,
            required,
            ..
        } = summary;
        Completion {
            label,
            kind,
            detail,
            description,
            required,
            insert,
            snippet,
        }
    }

    /// `text` as it must be written in place of the word.
    fn literal(self, text: &str) -> String {
        if self.is_quoted {
            text.to_owned()
        } else {
            emit::string(text)
        }
    }
}

fn plain_summary(name: &str, type_name: &str) -> Summary {
    Summary {
        name: name.into(),
        type_name: type_name.into(),
        description: None,
        required: false,
        values: Vec::new(),
    }
}
