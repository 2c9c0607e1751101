//! The rules of all crates in one list, and the engine's own rule, `too-large`.

use manifix_check::Case;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};

/// The longest text that is checked.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

static TOO_LARGE: Rule = Rule {
    code: RuleCode::TooLarge,
    severity: Severity::Error,
    explanation: "The text is longer than 32 MiB, so none of it is checked. Split it into several files.",
    bad: "",
    good: "",
};

/// The refusal of `text`, if it is too long.
pub(crate) fn too_large(text: &str) -> Option<Diagnostic> {
    if text.len() <= MAX_TEXT_BYTES {
        return None;
    }
    let message = format!("This text is longer than the limit of {} MiB.", MAX_TEXT_BYTES >> 20);
    Some(TOO_LARGE.diagnostic(Span::default(), message))
}

/// Every rule that a diagnostic on a manifest can name.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let rules = manifix_check::rules().chain(manifix_repair::RULES.iter().copied());
    #[cfg(feature = "full")]
    let rules = rules.chain(manifix_custom::RULES.iter().chain(manifix_update::RULES).copied());
    #[cfg(feature = "full")]
    let rules = rules
        .chain(crate::project::OVERLAY_RULES)
        .chain(crate::project::CHART_RULES.iter().copied());
    rules.chain([&TOO_LARGE])
}

/// Every case of a rule on manifests, with the rule that it belongs to.
pub fn cases() -> impl Iterator<Item = (&'static Rule, &'static Case)> {
    let cases = manifix_check::cases();
    #[cfg(feature = "full")]
    let cases = cases.chain(manifix_custom::cases());
    cases
}

/// Every rule on Go.
#[cfg(feature = "full")]
pub fn go_rules() -> impl Iterator<Item = &'static Rule> {
    manifix_crdgen::RULES.iter().chain(manifix_operator::RULES).copied()
}

/// The rule on manifests with this code, or else the one on Go. `None` only for a rule that this build leaves out.
pub fn rule(code: RuleCode) -> Option<&'static Rule> {
    let found = rules().find(|rule| rule.code == code);
    #[cfg(feature = "full")]
    let found = found.or_else(|| go_rules().find(|rule| rule.code == code));
    found
}
