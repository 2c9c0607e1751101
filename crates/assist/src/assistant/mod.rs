mod complete;
mod cursor;
mod explain;
mod kinds;
mod locate;
mod search;
mod sketch;
mod summary;

use manifix_descriptions::Descriptions;
use manifix_schema::Schema;

/// Answers questions about a schema, and about a text under it. An offset that is not in the text gets no answer.
#[derive(Clone, Copy)]
pub struct Assistant<'a> {
    schema: &'a Schema,
    descriptions: Option<&'a Descriptions>,
}

impl<'a> Assistant<'a> {
    pub fn new(schema: &'a Schema, descriptions: Option<&'a Descriptions>) -> Self {
        Self { schema, descriptions }
    }
}
