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
    /// Those of built-in kinds, and those of custom ones.
    descriptions: [Option<&'a Descriptions>; 2],
}

impl<'a> Assistant<'a> {
    pub fn new(schema: &'a Schema, descriptions: Option<&'a Descriptions>) -> Self {
        Self {
            schema,
            descriptions: [descriptions, None],
        }
    }

    /// Also knows what CRDs say of their kinds.
    #[must_use]
    pub fn with_custom(self, custom: &'a Descriptions) -> Self {
        Self {
            descriptions: [self.descriptions[0], Some(custom)],
            ..self
        }
    }

    fn described(self, look_up: impl Fn(&'a Descriptions) -> Option<&'a str>) -> Option<&'a str> {
        self.descriptions.into_iter().flatten().find_map(look_up)
    }
}
