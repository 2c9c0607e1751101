//! The one facade that every front end calls. Does no I/O: hosts hand it text, and schema packs as bytes.

mod check;
mod fix;

pub use fix::{FixOptions, Fixed};
pub use manifix_check::{Case, Rule, cases};
pub use manifix_diagnostic::{Diagnostic, Severity};
pub use manifix_schema::{PackError, Version};

use manifix_check::Checker;
use manifix_schema::Schema;

/// The longest text that is checked.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// Checks and mends manifests for one Kubernetes version.
pub struct Engine {
    checker: Checker,
}

impl Engine {
    pub fn new(pack: &[u8]) -> Result<Self, PackError> {
        Ok(Self { checker: Checker::new(Schema::from_pack(pack)?) })
    }

    pub fn version(&self) -> Version {
        self.checker.schema().version
    }
}

/// Every rule that a diagnostic can name.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    manifix_check::rules().chain(manifix_repair::RULES.iter().copied())
}
