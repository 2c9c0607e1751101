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

/// Such a document seldom parses, so [`diagnostic`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

pub(crate) fn diagnostic(document: &str) -> Option<Diagnostic> {
    let first = outline::lines(document).find(Line::has_data)?;
    let starts_with = |opener: &str| {
        first
            .content
            .get(..opener.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(opener))
    };
    let message = if starts_with("<!doctype html") || starts_with("<html") {
        "This is a web page, not a manifest. Download the raw file instead."
    } else if starts_with("404: not found") {
        "This is a web server's error, not a manifest. Check the address that it was downloaded from."
    } else {
        return None;
    };
    Some(RULE.diagnostic(first.content_span(), message))
}

pub(super) static CASES: &[Case] = &[bad(FILE, "404: Not Found")];
