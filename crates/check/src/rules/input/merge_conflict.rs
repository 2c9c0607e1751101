use manifix_diagnostic::Diagnostic;
use manifix_yaml::outline::{self, Line};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::MergeConflict,
    severity: Severity::Error,
    explanation: "Git has left the markers of a merge conflict in the file. Only the author knows which side is \
        right, so `manifix fix` does not write to such a file.",
    // No marker starts a line of this source file, or Git would take it for one in conflict.
    bad: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n\
        <<<<<<< HEAD\n  mode: fast\n=======\n  mode: safe\n>>>>>>> main\n",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  mode: safe
",
};

#[derive(Hash)]
struct Fault;

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        "A merge conflict is unresolved here. Keep one side, and delete the markers.".into()
    }
}

/// Such a document seldom parses, so [`diagnostic`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

pub(crate) fn diagnostic(document: &str) -> Option<Diagnostic> {
    let mut markers = outline::lines(document).filter(is_marker);
    let first = markers.next()?;
    let mut finding = Finding::on_span(RULE.id(), first.content_span(), Fault);
    for marker in markers {
        finding = finding.label(marker.content_span(), "another marker");
    }
    Some(finding.to_diagnostic())
}

fn is_marker(line: &Line) -> bool {
    let first_word = line.content.split(' ').next().unwrap_or_default();
    line.indent.is_empty() && matches!(first_word, "<<<<<<<" | "|||||||" | "=======" | ">>>>>>>")
}

pub(super) static CASES: &[Case] = &[
    bad(
        FILE,
        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n>>>>>>> main\nspec: {}\n",
    ),
    good(
        FILE,
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n    Heading\n    =======\n",
    ),
];
