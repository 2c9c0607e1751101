//! What the API server would refuse in a manifest. Fetches nothing, and never reasons about indentation.

mod cases;
mod classify;
mod constraints;
mod context;
pub mod extension;
mod finding;
mod formats;
mod hooks;
pub mod list;
mod lookup;
pub mod migration;
mod quantity;
mod rules;
mod scalars;
pub mod slots;
pub mod spelling;
mod violation;
mod walk;
pub mod wording;

pub use cases::Case;
pub use classify::{Classified, Content, is_encrypted, patch_paths};
pub use finding::{Cause, Finding, FindingId};
pub use rules::{Summary, cases, is_placeholder, no_object, rules};
pub use scalars::fits;
pub use violation::{Subject, Violation};

use std::sync::Arc;

use manifix_schema::Schema;
use manifix_yaml::{Document, SyntaxError};

use context::Context;
use extension::Extension;
use hooks::HookTable;

/// Judges documents as the API server of one Kubernetes version would.
pub struct Checker {
    schema: Schema,
    hooks: Arc<HookTable>,
    extension: Option<Arc<dyn Extension>>,
}

impl Checker {
    pub fn new(schema: Schema) -> Self {
        Self {
            hooks: Arc::new(HookTable::new(&schema)),
            schema,
            extension: None,
        }
    }

    /// Hands `extension` each object after the built-in rules.
    #[must_use]
    pub fn with_extension(self, extension: Arc<dyn Extension>) -> Self {
        Self {
            extension: Some(extension),
            ..self
        }
    }

    /// A checker for `schema`, which is this one's with custom kinds added. No built-in rule hooks into their types.
    #[must_use]
    pub fn extended(&self, schema: Schema, extension: Arc<dyn Extension>) -> Self {
        Self {
            schema,
            hooks: self.hooks.clone(),
            extension: Some(extension),
        }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The findings of one document, judged by itself.
    pub fn check<'a>(&'a self, parsed: &'a Result<Document<'a>, SyntaxError>) -> Vec<Finding<'a>> {
        match parsed {
            Ok(document) => document.root().map(|root| walk::check(self, root)).unwrap_or_default(),
            Err(error) => vec![rules::structure::syntax::finding(error)],
        }
    }
}
