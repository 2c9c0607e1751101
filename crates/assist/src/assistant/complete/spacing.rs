//! A file's own way of indenting and ending lines.

use manifix_schema::Schema;
use manifix_yaml::split_documents;

use crate::assistant::sketch::{Label, Sketch, Spot};

#[derive(Clone, Copy)]
pub(super) struct Spacing {
    pub(super) step: usize,
    pub(super) list_step: usize,
    pub(super) newline: &'static str,
}

impl Spacing {
    pub(super) fn of(schema: &Schema, text: &str) -> Self {
        let first = |label| {
            let is_wanted = |spot: &Spot| spot.label() == label && spot.parent().map(Spot::label) == Some(Label::Key);
            let step = |spot: Spot| spot.column()?.checked_sub(spot.parent()?.column()?);
            let documents = split_documents(text).into_iter().take(4);
            documents
                .map(|span| Sketch::new(schema, text, span))
                .find_map(|it| it.spots().filter(is_wanted).find_map(step))
        };
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Self { step: first(Label::Key).unwrap_or(2), list_step: first(Label::Item(0)).unwrap_or(0), newline }
    }
}
