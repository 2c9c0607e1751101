//! Makes a workspace of the earlier text that the user has pasted, and says what came of comparing with it.

use manifix_engine::{File, Workspace};
use manifix_protocol::{FileContext, InputType, PREVIOUS_NAME};

/// `empty` is a workspace without files, for the same version.
pub(super) fn workspace_of(empty: &Workspace, text: &str) -> Option<Workspace> {
    if text.trim().is_empty() {
        return None;
    }
    let mut previous = empty.clone();
    previous.add(File::new(PREVIOUS_NAME, text));
    Some(previous)
}

/// An earlier text that matches nothing must not look like one that shows no problem.
pub(super) fn describe(workspace: &Workspace, context: &FileContext) -> String {
    if workspace.previous().is_none() {
        return String::new();
    }
    if context.input_type == InputType::Go {
        return describe_crds(workspace, &context.previous);
    }
    let counts = workspace.update_counts().unwrap_or_default();
    match (counts.existing, counts.new) {
        (0, _) => "Nothing was compared: no earlier object has the same kind and name.".to_owned(),
        (1, 0) => "Checked as an update of the earlier object.".to_owned(),
        (existing, 0) => format!("Checked as updates of {existing} earlier objects."),
        (existing, new) => format!("Checked {existing} of {} objects as updates.", existing + new),
    }
}

fn describe_crds(workspace: &Workspace, previous: &str) -> String {
    let has_word = |word: &str| {
        previous
            .split(|c: char| c.is_whitespace() || "\"',".contains(c))
            .any(|other| other == word)
    };
    let is_in_previous = |(api_version, kind): &(String, String)| {
        let group = api_version.split('/').next().unwrap_or_default();
        has_word(group) && has_word(kind)
    };
    let mut defined = workspace.generate_crds().documents.iter().flat_map(|crd| &crd.defines);
    let sentence = if defined.any(is_in_previous) {
        "Compared with the earlier CRD."
    } else {
        "Nothing was compared: no earlier CRD has the same group and kind."
    };
    sentence.to_owned()
}
