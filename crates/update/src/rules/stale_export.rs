//! A manifest that was exported from another object, or from an older state of this one.

use manifix_diagnostic::{Label, Rule, RuleCode, Severity};
use manifix_yaml::Node;

use crate::Update;
use crate::report::UpdateDiagnostic;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::StaleExport,
    severity: Severity::Error,
    explanation: "A manifest has the `uid` of another object than the one that is running, or an older \
        `resourceVersion`. The server takes both as conditions of the [update](updates.md).",
    bad: "",
    good: "",
};

/// For an update whose earlier version is live.
pub(crate) fn check(update: Update) -> Option<UpdateDiagnostic> {
    let text_at = |object: Node<'_>, path| Some(object.at(path)?.as_str()?.to_owned()).filter(|text| !text.is_empty());
    let both = |path| text_at(update.earlier, path).zip(text_at(update.new, path));
    let is_other_object = both("metadata.uid").is_some_and(|(running, written)| running != written);
    // A manifest with a later version was exported after the earlier text, which says nothing against it.
    let is_outdated = both("metadata.resourceVersion").is_some_and(|(running, written)| is_before(&written, &running));

    let (path, message) = if is_other_object {
        (
            "metadata.uid",
            "This is the `uid` of another object than the one that is running. Remove it.",
        )
    } else if is_outdated {
        (
            "metadata.resourceVersion",
            "The object has been changed since this `resourceVersion`. Remove it.",
        )
    } else {
        return None;
    };
    Some(UpdateDiagnostic {
        diagnostic: RULE.diagnostic(update.new.at(path)?.span(), message),
        earlier: Some(Label {
            span: update.earlier.at(path)?.span(),
            message: "what is running".into(),
        }),
    })
}

fn is_before(version: &str, other: &str) -> bool {
    matches!((version.parse::<u128>(), other.parse::<u128>()), (Ok(version), Ok(other)) if version < other)
}
