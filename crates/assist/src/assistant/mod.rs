//! The [`Assistant`]. Each kind of question that it answers has a module of its own.

mod complete;
mod cursor;
mod explain;
mod field_tree;
mod kinds;
mod locate;
mod names;
mod partial_tree;
mod search;
mod summary;

pub use kinds::split_api_version;
pub use names::is_same_noun;

use manifix_descriptions::Descriptions;
use manifix_schema::Schema;

/// Answers questions about a schema, and about a text under it. An offset that is not in the text gets no answer.
#[derive(Clone, Copy)]
pub struct Assistant<'a> {
    schema: &'a Schema,
    built_in_descriptions: Option<&'a Descriptions>,
    custom_descriptions: Option<&'a Descriptions>,
}

impl<'a> Assistant<'a> {
    /// `descriptions` are those of the built-in kinds. Without them, answers have no description.
    pub fn new(schema: &'a Schema, descriptions: Option<&'a Descriptions>) -> Self {
        Self {
            schema,
            built_in_descriptions: descriptions,
            custom_descriptions: None,
        }
    }

    /// Adds the descriptions that CRDs give of their kinds.
    #[must_use]
    pub fn with_custom(self, custom: &'a Descriptions) -> Self {
        Self {
            custom_descriptions: Some(custom),
            ..self
        }
    }
}
