//! A stored field that `kubectl apply` keeps, and that does not go with the new manifest.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Label, Rule, RuleCode, Severity};

use crate::Update;
use crate::leftovers::Leftover;
use crate::path::Step;
use crate::report::UpdateDiagnostic;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::LeftoverField,
    severity: Severity::Error,
    explanation: "The manifest is valid, but not once it is merged into the object that exists. `kubectl apply` \
        removes only what an earlier `kubectl apply` has set, so a default or a field from another tool stays. \
        [Updates](updates.md) has an example.",
    bad: "",
    good: "",
};

pub(crate) fn diagnostic(leftover: &Leftover, update: Update) -> UpdateDiagnostic {
    let Leftover { path, complaint } = leftover;
    let way_out = match path.0.last() {
        Some(Step::Key(key)) => format!("Write {} here to remove it.", backticked(&format!("{key}: null"))),
        _ => "Remove it with `kubectl edit` first, or use `kubectl replace`.".into(),
    };
    let subject = path.subject();
    let message =
        format!("`kubectl apply` keeps {subject} of the existing object, and that is refused: {complaint} {way_out}");

    let earlier = path.follow(update.earlier);
    let label = Label {
        span: earlier.node.primary_span(),
        message: if earlier.is_exact {
            "this stays".into()
        } else {
            format!("before, when the server filled in {subject}")
        },
    };
    UpdateDiagnostic {
        diagnostic: RULE.diagnostic(path.follow(update.new).node.primary_span(), message),
        earlier: Some(label),
    }
}
