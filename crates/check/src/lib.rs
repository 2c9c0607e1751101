//! What the API server would refuse in a manifest. Fetches nothing, and never reasons about indentation.

mod finding;
mod rules;
mod scalars;
pub mod spelling;
mod walk;
pub mod wording;

pub use finding::{Cause, Finding};
pub use rules::{RULES, Rule};
pub use scalars::fits;

use manifix_schema::Schema;
use manifix_yaml::{Document, SyntaxError};

/// Judges documents as the API server of one Kubernetes version would.
pub struct Checker {
    schema: Schema,
}

impl Checker {
    pub fn new(schema: Schema) -> Self {
        Self { schema }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The findings of one document, judged by itself.
    pub fn check<'a>(&'a self, parsed: &'a Result<Document<'a>, SyntaxError>) -> Vec<Finding<'a>> {
        match parsed {
            Ok(document) => document.root().map(|root| walk::check(&self.schema, root)).unwrap_or_default(),
            Err(error) => vec![rules::structure::syntax::finding(error)],
        }
    }
}
