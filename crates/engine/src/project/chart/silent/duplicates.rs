//! Finds the keys that one map of a values file has twice.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Fix, Label, RuleCode, Severity};
use manifix_yaml::{Document, Entry, Value};

use super::MAX_WARNINGS;
use super::edits::Editor;

pub(super) fn check(document: &Document) -> Vec<Diagnostic> {
    let editor = Editor::new(document.text());
    let pairs = document.overwritten().take(MAX_WARNINGS);
    pairs.map(|(lost, kept)| diagnose(editor, lost, kept)).collect()
}

fn diagnose(editor: Editor, lost: Entry, kept: Entry) -> Diagnostic {
    let name = backticked(kept.name());
    let are_maps = lost.value.value() == Value::Map && kept.value.value() == Value::Map;
    let is_repeat = lost.value.to_json() == kept.value.to_json();
    let consequence = if are_maps && !is_repeat {
        "Helm does not merge the two, and drops all that is under the first."
    } else {
        "Helm keeps only the last."
    };
    let message = format!("{name} is written twice. {consequence}");
    let mut diagnostic = Diagnostic::new(Severity::Warning, RuleCode::DuplicateKey, kept.key.span(), message);
    diagnostic.labels.push(Label {
        span: lost.key.span(),
        message: "this one is lost".to_owned(),
    });

    let (title, edits) = if is_repeat {
        (
            format!("Remove the second {name}"),
            editor.remove(kept).map(|edit| vec![edit]),
        )
    } else {
        (format!("Merge the two {name} maps"), editor.merge(kept, lost))
    };
    diagnostic
        .fixes
        .extend(edits.map(|edits| Fix::new(title, false, edits)));
    diagnostic
}
