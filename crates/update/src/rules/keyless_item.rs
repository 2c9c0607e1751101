//! An item without the field by which kubectl merges its list. It is reported as a `missing-field`.

use manifix_diagnostic::{Diagnostic, Label, RuleCode, Severity};

use crate::Update;
use crate::merge::KeylessItem;
use crate::report::UpdateDiagnostic;

pub(crate) fn diagnostic(keyless: &KeylessItem, update: Update) -> UpdateDiagnostic {
    let KeylessItem { list, key } = keyless;
    let message = format!(
        "{} has an item with no `{key}`, here or in the existing object, so `kubectl apply` cannot merge the two. \
         Apply the manifest once without this list, or use `kubectl replace`.",
        list.subject()
    );
    let span = list.follow(update.new).node.primary_span();
    UpdateDiagnostic {
        diagnostic: Diagnostic::new(Severity::Error, RuleCode::MissingField, span, message),
        earlier: Some(Label {
            span: list.follow(update.earlier).node.primary_span(),
            message: "before".into(),
        }),
    }
}
