//! Finds the two ends of a difference in the new text and in the earlier one.

use manifix_diagnostic::{Diagnostic, Label};

use crate::Update;
use crate::difference::{Difference, quoted};

/// A diagnostic on the new manifest, with its other end.
#[derive(Clone, Debug)]
pub struct UpdateDiagnostic {
    /// All of its spans are in the new text. It has no fixes, since only its author knows whether a change is needed.
    pub diagnostic: Diagnostic,
    /// Its span is in the earlier text.
    pub earlier: Option<Label>,
}

/// Marks what the earlier text has in the place of a difference.
pub(crate) fn earlier_value(difference: &Difference, update: Update) -> Label {
    let reached = difference.path.follow(update.earlier);
    let subject = difference.path.subject();
    let message = if difference.old.is_null() {
        format!("before, without {subject}")
    } else if reached.is_exact {
        "before".to_owned()
    } else {
        match quoted(&difference.old) {
            Some(value) => format!("before, when the server set {subject} to {value}"),
            None => format!("before, when the server filled in {subject}"),
        }
    };
    Label {
        span: reached.node.primary_span(),
        message,
    }
}
