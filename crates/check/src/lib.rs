//! What the API server would refuse in a manifest. Fetches nothing, and never reasons about indentation.

mod cases;
mod constraints;
mod context;
mod finding;
mod formats;
mod hooks;
mod quantity;
mod rules;
mod scalars;
pub mod spelling;
mod walk;
pub mod wording;

pub use cases::Case;
pub use finding::{Cause, Finding};
pub use rules::{Rule, Summary, cases, rules};
pub use scalars::fits;

use manifix_schema::Schema;
use manifix_yaml::{Document, SyntaxError};

use context::Context;
use hooks::HookTable;

/// Judges documents as the API server of one Kubernetes version would.
pub struct Checker {
    schema: Schema,
    hooks: HookTable,
}

impl Checker {
    pub fn new(schema: Schema) -> Self {
        Self { hooks: HookTable::new(&schema), schema }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The findings of one document, judged by itself.
    pub fn check<'a>(&'a self, parsed: &'a Result<Document<'a>, SyntaxError>) -> Vec<Finding<'a>> {
        match parsed {
            Ok(document) => {
                document.root().map(|root| walk::check(&self.schema, &self.hooks, root)).unwrap_or_default()
            }
            Err(error) => vec![rules::structure::syntax::finding(error)],
        }
    }
}
