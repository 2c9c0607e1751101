//! A ClusterRoleBinding must give the namespace of a ServiceAccount, which that account may show in the same file.

use manifix_diagnostic::{Diagnostic, Edit, Fix, Span};
use manifix_yaml::{Spacing, Style, emit};
use rustc_hash::FxHashMap;

use super::Summary;
use crate::rules::prelude::*;

/// A subject that names a ServiceAccount, but no namespace.
#[derive(Clone, Debug)]
pub(super) struct Subject {
    account: String,
    /// Where its error is reported.
    headline: Span,
    /// Starts a new entry at its end.
    new_entry: Edit,
}

impl Subject {
    pub(super) fn without_namespace(subject: Node) -> Option<Self> {
        if string_at(subject, "kind") != "ServiceAccount"
            || subject.entry("namespace").is_some()
            || subject.style() != Style::Block
        {
            return None;
        }
        let (document, span) = (subject.document().text(), subject.span());
        let column = span.start - document[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = span.end + document[span.end..].lines().next().unwrap_or_default().len();
        let new_entry = Edit::insert(
            line_end,
            format!("{}{:column$}", Spacing::of(subject.source()).newline, ""),
        );
        Some(Self {
            account: string_at(subject, "name").into(),
            headline: subject.headline(),
            new_entry,
        })
    }
}

/// Adds a fix to the error of each such subject. `diagnostics` are in the order of the text.
pub(super) fn offer_fixes(summaries: &[(usize, &Summary)], diagnostics: &mut [Diagnostic]) {
    let subjects = summaries
        .iter()
        .flat_map(|&(offset, summary)| summary.subjects.iter().map(move |it| (offset, it)));
    let subjects: Vec<_> = subjects.collect();
    if subjects.is_empty() {
        return;
    }
    let accounts = summaries.iter().flat_map(|(_, summary)| &summary.accounts);
    let namespaces: FxHashMap<_, _> = accounts
        .map(|(name, namespace)| (name.as_str(), namespace.as_str()))
        .collect();
    for (offset, subject) in subjects {
        let Some(namespace) = namespaces.get(subject.account.as_str()) else {
            continue;
        };
        let headline = subject.headline.shifted(offset);
        let first = diagnostics.partition_point(|diagnostic| diagnostic.span.start < headline.start);
        let Some(error) = diagnostics.get_mut(first).filter(|error| error.span == headline) else {
            continue;
        };
        let entry = format!("namespace: {}", emit::string(namespace));
        let edit = Edit::replace(
            subject.new_entry.span.shifted(offset),
            format!("{}{entry}", subject.new_entry.text),
        );
        error.fixes.insert(
            0,
            Fix::new(
                format!("Add {}, as the ServiceAccount has", backticked(&entry)),
                false,
                vec![edit],
            ),
        );
    }
}
