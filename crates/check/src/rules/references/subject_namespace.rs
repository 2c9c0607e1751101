//! Offers a fix for a ClusterRoleBinding's subject that lacks its namespace, if the ServiceAccount is close by.
//!
//! This is no rule. The error is a `missing-field`, which the document already has.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, FileDiagnostic, RuleCode, Severity, Span};
use manifix_yaml::{Node, Spacing, Style, emit};

use super::index::{Index, Key};
use super::source::{Placed, Scope};
use super::summary::{Class, is_literal};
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
    /// `None` for a subject that has a namespace, and for one in flow style, to which no line can be added.
    pub(super) fn of(subject: Node) -> Option<Self> {
        if subject.entry("namespace").is_some() || subject.style() != Style::Block {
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
            error_span: subject.primary_span(),
            insertion_point: Span::empty_at(span.end + rest_of_last_line.len()),
            entry_prefix: format!("{newline}{indent}"),
        })
    }
}

/// A stand-in for the subject's error, with the fix.
pub(super) fn offer_fix<'s>(
    index: &Index<'s>,
    binding: &Placed,
    subject: &'s IncompleteSubject,
) -> Option<FileDiagnostic> {
    let key = Key::Name(Class::ServiceAccount, &subject.account_name);
    let mut accounts = index.find(key, binding, Scope::File)?;
    if accounts.is_empty() {
        accounts = index.find(key, binding, Scope::Folder)?;
    }
    let namespace = &accounts.iter().find(|account| !account.namespace.is_empty())?.namespace;
    if accounts
        .iter()
        .any(|account| !account.namespace.is_empty() && account.namespace != *namespace)
    {
        return None;
    }
    if !is_literal(namespace) {
        return None;
    }

    let entry = format!("namespace: {}", emit::string(namespace));
    let title = format!("Add {}, as the ServiceAccount has", backticked(&entry));
    let edit = Edit::replace(subject.insertion_point, format!("{}{entry}", subject.entry_prefix));
    let span = binding.locate(subject.error_span)?;
    let mut error = Diagnostic::new(Severity::Error, RuleCode::MissingField, span, String::new());
    error.fixes.extend(binding.fix(title, edit));
    Some(error)
}
