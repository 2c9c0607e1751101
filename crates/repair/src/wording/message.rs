//! A rule's message and the title of its fix, before the search has given them a span and edits.

use manifix_diagnostic::{Diagnostic, Edit, Fix, Label, Rule, Span};

pub(crate) struct Message {
    diagnostic: Diagnostic,
    fix_title: String,
    /// What to say at the key or dash that the lines belong under.
    parent_label: Option<&'static str>,
}

impl Message {
    /// Inlined, or the rule's explanation and examples would be linked into the page's first download.
    #[inline(always)]
    pub(crate) fn new(rule: &Rule, message: impl Into<String>, fix_title: impl Into<String>) -> Self {
        Self {
            diagnostic: rule.diagnostic(Span::default(), message),
            fix_title: fix_title.into(),
            parent_label: None,
        }
    }

    pub(crate) fn with_parent_label(mut self, label: &'static str) -> Self {
        self.parent_label = Some(label);
        self
    }

    pub(crate) fn with_label(mut self, span: Span, message: &str) -> Self {
        self.diagnostic.labels.push(Label {
            span,
            message: message.into(),
        });
        self
    }

    /// Says where the parent is. It is labelled if the rule has a label for it.
    pub(crate) fn with_parent_at(self, span: Span) -> Self {
        match self.parent_label {
            Some(label) => self.with_label(span, label),
            None => self,
        }
    }

    /// A diagnostic at `span`, with `edits` as its one fix, which is sure.
    pub(crate) fn into_diagnostic(mut self, span: Span, edits: Vec<Edit>) -> Diagnostic {
        self.diagnostic.span = span;
        self.diagnostic.fixes.push(Fix::new(self.fix_title, true, edits));
        self.diagnostic
    }
}
