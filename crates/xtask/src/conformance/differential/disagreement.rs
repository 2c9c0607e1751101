//! Names a disagreement between the checker and the server, so that its cases can be grouped.

use manifix_engine::Diagnostic;

use crate::conformance::verdict::{Complaint, Verdict};
use crate::conformance::warnings::{self, Difference};

/// Bounds the part of a message that names a disagreement. The rest tends to list values, and is ignored.
const MAX_GIST_CHARS: usize = 60;

/// Words by which to know a refusal that the checker does not claim to foresee.
const EXCUSES: &[&str] = &[
    // The state and settings of the cluster.
    "failed to allocate IP",
    "already allocated",
    // The admission plugin that is switched off here would have filled it in.
    "must not be specified when serviceAccountName is not set",
    "not configured",
];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Disagreement {
    FalseAlarm(String),
    Miss(String),
    FalseWarning(String),
    MissedWarning(String),
}

/// What the server and the checker say of one object.
pub(super) struct Verdicts {
    pub(super) server: Verdict,
    pub(super) server_warnings: Vec<String>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Verdicts {
    /// The checker's first error.
    pub(super) fn error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.is_error())
    }

    pub(super) fn difference_in_warnings(&self) -> Option<Difference<'_>> {
        warnings::difference(&self.server_warnings, &self.diagnostics)
    }

    fn unexcused_complaint(&self) -> Option<&Complaint> {
        if self.server.is_for_missing_class() {
            return None;
        }
        let is_excused = |complaint: &Complaint| EXCUSES.iter().any(|excuse| complaint.message.contains(excuse));
        self.server.complaints().iter().find(|complaint| !is_excused(complaint))
    }

    /// Whether only the server refuses, and only for reasons in [`EXCUSES`].
    pub(super) fn is_excused(&self) -> bool {
        self.error().is_none() && !self.server.is_accepted() && self.unexcused_complaint().is_none()
    }

    pub(super) fn disagreement(&self) -> Option<Disagreement> {
        match self.error() {
            Some(error) if self.server.is_accepted() => Some(false_alarm(error)),
            Some(_) => None,
            None if self.server.is_accepted() => Some(match self.difference_in_warnings()? {
                Difference::Missed(warning) => Disagreement::MissedWarning(gist_of_warning(warning)),
                Difference::Unfounded(warning) => Disagreement::FalseWarning(gist(&warning.message)),
            }),
            None => self.unexcused_complaint().map(miss),
        }
    }
}

fn false_alarm(error: &Diagnostic) -> Disagreement {
    // Of the quotations, only the names of fields stay the same from case to case.
    let is_field = |word: &&str| word.len() > 4 && word.chars().all(char::is_alphabetic);
    let quotations = error.message.split('`').skip(1).step_by(2);
    let fields: Vec<_> = quotations.filter(is_field).take(2).collect();
    Disagreement::FalseAlarm(format!("{} {fields:?} {:.25}", error.code, gist(&error.message)))
}

fn miss(complaint: &Complaint) -> Disagreement {
    let field = gist(&complaint.field);
    let last_keys: Vec<_> = field.rsplit('.').take(2).collect();
    Disagreement::Miss(format!("{} {}", last_keys.join(" of "), gist(&complaint.message)))
}

/// Most warnings start with the path of a field, which differs from kind to kind.
fn gist_of_warning(warning: &str) -> String {
    gist(warning.split_once(": ").map_or(warning, |(_path, text)| text))
}

/// The start of `text`, without the numbers, quotations and brackets that vary from case to case.
pub(super) fn gist(text: &str) -> String {
    let mut prose = String::new();
    // The characters that will close the open quotations and brackets, innermost last.
    let mut closers = Vec::new();
    for c in text.replace("\\\"", "").chars() {
        if closers.last() == Some(&c) {
            closers.pop();
            continue;
        }
        let is_in_quotation = matches!(closers.last(), Some('"' | '`'));
        match c {
            _ if is_in_quotation => {}
            '"' | '`' => closers.push(c),
            '[' => closers.push(']'),
            '{' => closers.push('}'),
            '0'..='9' | '-' => {}
            _ if closers.is_empty() => prose.push(c),
            _ => {}
        }
    }
    prose.chars().take(MAX_GIST_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases_of_one_fault_have_one_gist() {
        assert_eq!(
            gist(r#"Invalid value: "a\"]": too long"#),
            gist("Invalid value: -12: too long")
        );
        assert_eq!(gist("spec.ports[0].name"), "spec.ports.name");
    }
}
