//! Offers a fix for a ClusterRoleBinding's subject that lacks its namespace, if the ServiceAccount is in the same file.
//!
//! This is no rule. The error is a `missing-field`, which the document already has.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Span};
use manifix_yaml::{Node, Spacing, Style, emit};
use rustc_hash::FxHashMap;

use super::in_file::{FileObjects, InFile};
use crate::lookup::string_at;

/// A subject that names a ServiceAccount, but no namespace.
#[derive(Clone, Debug)]
pub(super) struct IncompleteSubject {
    account_name: String,
    /// Where its error is reported.
    error_span: Span,
    /// The end of its last line, where another entry can go.
    insertion_point: Span,
    /// The line break and the indentation that such an entry needs before it.
    entry_prefix: String,
}

impl IncompleteSubject {
    /// `None` for any other subject, and for one in flow style, to which no line can be added.
    pub(super) fn of(subject: Node) -> Option<Self> {
        let is_incomplete = string_at(subject, "kind") == "ServiceAccount" && subject.entry("namespace").is_none();
        if !is_incomplete || subject.style() != Style::Block {
            return None;
        }
        let text = subject.document().text();
        let span = subject.span();
        let line_start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
        let indent = " ".repeat(span.start - line_start);
        let newline = Spacing::of(subject.source()).newline;
        let rest_of_last_line = text[span.end..].lines().next().unwrap_or_default();
        Some(Self {
            account_name: string_at(subject, "name").into(),
            error_span: subject.headline(),
            insertion_point: Span::empty_at(span.end + rest_of_last_line.len()),
            entry_prefix: format!("{newline}{indent}"),
        })
    }
}

/// Puts a fix first on the error of each incomplete subject. `diagnostics` must be in the order of the text.
pub(super) fn offer_fixes(objects: &FileObjects, diagnostics: &mut [Diagnostic]) {
    if objects.incomplete_subjects.is_empty() {
        return;
    }
    let namespaces: FxHashMap<&str, &str> = objects
        .service_accounts
        .iter()
        .map(|account| (account.name.as_str(), account.namespace.as_str()))
        .collect();
    for subject in &objects.incomplete_subjects {
        if let Some(namespace) = namespaces.get(subject.value.account_name.as_str())
            && let Some(error) = error_of(subject, diagnostics)
            && let Some(fix) = add_namespace(subject, namespace)
        {
            error.fixes.insert(0, fix);
        }
    }
}

fn error_of<'d>(subject: &InFile<IncompleteSubject>, diagnostics: &'d mut [Diagnostic]) -> Option<&'d mut Diagnostic> {
    let span = subject.locate(subject.value.error_span)?;
    let index = diagnostics.partition_point(|diagnostic| diagnostic.span.start < span.start);
    diagnostics.get_mut(index).filter(|diagnostic| diagnostic.span == span)
}

fn add_namespace(subject: &InFile<IncompleteSubject>, namespace: &str) -> Option<Fix> {
    let entry = format!("namespace: {}", emit::string(namespace));
    let title = format!("Add {}, as the ServiceAccount has", backticked(&entry));
    let insertion_point = subject.locate(subject.value.insertion_point)?;
    let edit = Edit::replace(insertion_point, format!("{}{entry}", subject.value.entry_prefix));
    Some(Fix::new(title, false, vec![edit]))
}
