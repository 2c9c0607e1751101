//! The one facade that every front end calls. Does no I/O: hosts hand it text, and schema packs as bytes.

mod check;
#[cfg(feature = "full")]
mod custom;
mod fix;
#[cfg(feature = "full")]
mod generate;
#[cfg(feature = "full")]
mod go;
mod memo;
mod secrets;
#[cfg(feature = "full")]
mod vet;

pub use check::Checked;
pub use fix::{Applied, FixOptions, Fixed, Stop};
pub use manifix_assist::{Assistant, answer};
pub use manifix_check::{Case, Content, cases, patch_paths};
pub use manifix_descriptions::Descriptions;
pub use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity};
pub use manifix_schema::{PackError, Version};
pub use secrets::go_without_secrets;
#[cfg(feature = "full")]
pub use {
    custom::{Crds, UnreadableCrd},
    generate::{Generated, GeneratedDocument, generate_project_roles, generate_roles},
    go::{go_rules, is_go},
    manifix_crdgen::{Assumption, Options as CrdOptions, SourceFile},
    manifix_custom::APPLY_LIMIT,
    manifix_operator::{DEFAULT_ROLE_NAME, Project, ScaffoldError, ownable_kinds, scaffold},
};

use manifix_check::Checker;
use manifix_diagnostic::Span;
use manifix_schema::Schema;

use memo::Memo;

/// The longest text that is checked.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

fn too_large(text: &str) -> Option<Diagnostic> {
    let message = || format!("This text is longer than the limit of {} MiB.", MAX_TEXT_BYTES >> 20);
    (text.len() > MAX_TEXT_BYTES)
        .then(|| Diagnostic::new(Severity::Error, RuleCode::TooLarge, Span::default(), message()))
}

/// Checks and mends manifests for one Kubernetes version.
pub struct Engine {
    checker: Checker,
    /// What was found in each document of the text that was checked last.
    checked: Memo<check::CheckedDocument>,
    /// Which objects are Secrets, in the text that was searched for them last.
    holdings: Memo<secrets::Holding>,
    #[cfg(feature = "full")]
    custom: custom::State,
}

impl Engine {
    pub fn new(pack: &[u8]) -> Result<Self, PackError> {
        let checker = Checker::new(Schema::from_pack(pack)?);
        // Even without custom kinds, a CRD is itself checked by the same code.
        #[cfg(feature = "full")]
        let checker = checker.with_extension(std::sync::Arc::new(manifix_custom::Catalog::default()));
        Ok(Self::judging_by(checker))
    }

    fn judging_by(checker: Checker) -> Self {
        Self {
            checker,
            checked: Memo::default(),
            holdings: Memo::default(),
            #[cfg(feature = "full")]
            custom: custom::State::default(),
        }
    }

    pub fn version(&self) -> Version {
        self.checker.schema().version
    }

    /// Lends an assistant for hover, completion and explanations, which knows the CRDs in `text` too.
    /// Without `descriptions`, its answers on built-in kinds have none.
    pub fn assisting<T>(
        &self,
        text: &str,
        descriptions: Option<&Descriptions>,
        work: impl FnOnce(Assistant) -> T,
    ) -> T {
        self.for_text(text, |engine| {
            let assistant = Assistant::new(engine.checker.schema(), descriptions);
            #[cfg(feature = "full")]
            let assistant = assistant.with_custom(engine.custom.catalog.descriptions());
            work(assistant)
        })
    }

    /// Lends the engine that also knows the CRDs in `text`.
    #[cfg(not(feature = "full"))]
    fn for_text<T>(&self, _text: &str, work: impl FnOnce(&Self) -> T) -> T {
        work(self)
    }
}

/// Every rule that a diagnostic on a manifest can name.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let rules = manifix_check::rules().chain(manifix_repair::RULES.iter().copied());
    #[cfg(feature = "full")]
    let rules = rules.chain(manifix_custom::RULES.iter().copied());
    rules
}

/// A rule on manifests, or else on Go.
pub fn rule(code: &str) -> Option<&'static Rule> {
    let all = rules();
    #[cfg(feature = "full")]
    let all = all.chain(go_rules());
    all.into_iter().find(|rule| rule.code.as_str() == code)
}
