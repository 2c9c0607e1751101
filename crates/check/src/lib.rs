//! What the API server would refuse in a manifest. Fetches nothing, and never reasons about indentation.
//!
//! [`Checker::check`] walks one document beside its schema (`walk.rs`) and runs the rules on the way (`rules/`, whose
//! `mod.rs` shows how to add one). [`Checker::classify`] then says whether the document is a manifest at all, and
//! [`check_references`] compares the objects of many documents with each other.

pub mod applied;
pub mod cases;
pub mod catalogued;
mod cause;
mod classify;
mod constraints;
mod context;
mod discarded;
pub mod extension;
mod finding;
mod flaw;
mod formats;
mod hooks;
pub mod list;
mod lookup;
pub mod migration;
mod pem;
mod quantity;
mod rules;
mod scalars;
pub mod slots;
pub mod spelling;
mod violation;
mod walk;
pub mod wording;

pub use cases::Case;
pub use cause::Cause;
pub use classify::{Classified, Content, is_encrypted};
pub use finding::{Caveat, Finding, FindingId};
pub use quantity::Quantity;
pub use rules::{
    Pairing, Scopes, Source, Summary, Surroundings, cases, check_references, excuse_placeholder, is_placeholder,
    mentions_cel_kind, no_object, rules,
};
pub use scalars::fits;
pub use violation::{Subject, Violation};

use std::sync::Arc;

use manifix_schema::{Schema, TypeId};
use manifix_yaml::{Document, SyntaxError};

use context::Context;
use extension::Extension;
use hooks::HookTable;

/// Checks documents as the API server of one Kubernetes version would.
pub struct Checker {
    schema: Schema,
    hooks: Arc<HookTable>,
    extension: Option<Arc<dyn Extension>>,
}

impl Checker {
    pub fn new(schema: Schema) -> Self {
        Self {
            hooks: Arc::new(HookTable::new(&schema, rules::hooks())),
            schema,
            extension: None,
        }
    }

    /// For a build that must be small. It has no rules for the kinds that may hold CEL, which need an extension anyway.
    pub fn without_cel_kinds(schema: Schema) -> Self {
        Self {
            hooks: Arc::new(HookTable::new(&schema, rules::hooks_without_cel_kinds())),
            schema,
            extension: Some(Arc::new(rules::structure::not_checked::CelKindsLeftOut)),
        }
    }

    /// A checker of structure alone, for a schema with a [`Schema::document_type`].
    pub fn without_rules(schema: Schema) -> Self {
        Self {
            hooks: Arc::default(),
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
    pub fn extended(&self, schema: Schema) -> Self {
        Self {
            schema,
            hooks: self.hooks.clone(),
            extension: self.extension.clone(),
        }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Whether the server drops the field at this index of the type `owner`, because its feature gate is off.
    pub fn is_disabled(&self, owner: TypeId, field_index: usize) -> bool {
        hooks::is_disabled(self.hooks.of_field(&self.schema, owner, field_index))
    }

    /// The findings of one document, checked by itself.
    pub fn check<'a>(&'a self, parsed: &'a Result<Document<'a>, SyntaxError>) -> Vec<Finding<'a>> {
        self.check_with(self.extension.as_deref(), parsed)
    }

    /// As [`Self::check`], without what the extension would add, such as a CRD's limits on values.
    pub fn check_without_extension<'a>(&'a self, parsed: &'a Result<Document<'a>, SyntaxError>) -> Vec<Finding<'a>> {
        self.check_with(None, parsed)
    }

    fn check_with<'a>(
        &'a self,
        extension: Option<&'a dyn Extension>,
        parsed: &'a Result<Document<'a>, SyntaxError>,
    ) -> Vec<Finding<'a>> {
        match parsed {
            Ok(document) => match document.root() {
                Some(root) => walk::check(self, extension, root),
                None => Vec::new(),
            },
            Err(error) => vec![rules::structure::syntax::finding(error)],
        }
    }
}
