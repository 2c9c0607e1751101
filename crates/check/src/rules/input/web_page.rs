use manifix_diagnostic::Diagnostic;
use manifix_yaml::outline::{self, Line};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::WebPage,
    severity: Severity::Error,
    explanation: "The file holds a web page, or a web server's error, in place of a manifest. On GitHub and its like, \
        a file's address shows a page about it, and the file itself is behind the link \"Raw\".",
    bad: "\
<!DOCTYPE html>
<html lang=\"en\">
  <title>namespace.yaml at main</title>
</html>
",
    good: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
",
};

#[derive(Hash)]
enum Fault {
    Html,
    NotFound,
}

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        let message = match self {
            Self::Html => "This is a web page, not a manifest. Download the raw file instead.",
            Self::NotFound => {
                "This is a web server's error, not a manifest. Check the address that it was downloaded from."
            }
        };
        message.to_owned()
    }
}

/// Such a document seldom parses, so [`diagnostic`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

pub(crate) fn diagnostic(document: &str) -> Option<Diagnostic> {
    let first_line = outline::lines(document).find(Line::has_data)?;
    let starts_with = |prefix| starts_with_ignoring_case(first_line.content, prefix);
    let fault = if starts_with("<!doctype html") || starts_with("<html") {
        Fault::Html
    } else if starts_with("404: not found") {
        Fault::NotFound
    } else {
        return None;
    };
    Some(Finding::on_span(RULE.id(), first_line.content_span(), fault).to_diagnostic())
}

fn starts_with_ignoring_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

pub(super) static CASES: &[Case] = &[bad(FILE, "404: Not Found")];
