//! A fault as data. It becomes a diagnostic, with a message, only when it is to be shown.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Label, RuleCode, RuleId, Severity, Span};
use manifix_yaml::{Node, Style, emit};

use crate::formats::Format;
use crate::{Cause, Subject, Violation};

/// A violation of a rule, at a place in a document.
pub struct Finding<'a> {
    pub rule: RuleId,
    pub span: Span,
    pub(crate) subject: Subject<'a>,
    pub(crate) violation: Box<dyn Violation + 'a>,
    pub cause: Cause<'a>,
    pub labels: Vec<Label>,
    pub fixes: Vec<Fix>,
    pub caveat: Option<Caveat<'a>>,
}

/// Marks an error that rests on the built-in catalogue alone, and that another release of the CRD may not have.
///
/// `repair` weighs it as an error. But it is shown as a warning, unless `repair` reports its cause in its place.
#[derive(Clone, Copy)]
pub struct Caveat<'a> {
    pub catalogue_release: &'a str,
    /// Whether the text around it points to a mistake. If not, `repair` names no cause, and no fix is sure.
    pub has_evidence: bool,
}

/// Equal for two findings that say the same of nodes with the same name, wherever they are.
///
/// With it, `repair` recognises a fault that is still there after a fix has moved the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FindingId {
    code: RuleCode,
    fingerprint: u64,
}

/// Whether a rule holds its fix to be safe without review. The gate may still make a sure one a maybe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Applicability {
    Sure,
    Maybe,
}

impl Applicability {
    pub(crate) fn sure_if(is_sure: bool) -> Self {
        if is_sure { Self::Sure } else { Self::Maybe }
    }
}

impl<'a> Finding<'a> {
    /// A finding on the first line of `node`.
    pub fn new(rule: RuleId, node: Node<'a>, violation: impl Violation + 'a) -> Self {
        Self::of_boxed(rule, node.primary_span(), Subject::of(node), Box::new(violation))
    }

    /// A finding on text that is not a node, such as a syntax error. Its message must not use the subject.
    pub fn on_span(rule: RuleId, span: Span, violation: impl Violation + 'a) -> Self {
        Self::of_boxed(rule, span, Subject::Document, Box::new(violation))
    }

    /// Not generic, so that it is compiled once and not for each rule.
    fn of_boxed(rule: RuleId, span: Span, subject: Subject<'a>, violation: Box<dyn Violation + 'a>) -> Self {
        Self {
            rule,
            span,
            subject,
            violation,
            cause: Cause::Other,
            labels: Vec::new(),
            fixes: Vec::new(),
            caveat: None,
        }
    }

    pub fn is_error(&self) -> bool {
        self.rule.severity == Severity::Error
    }

    /// The severity with which it is shown.
    pub fn severity(&self) -> Severity {
        match self.caveat {
            Some(_) => Severity::Warning,
            None => self.rule.severity,
        }
    }

    /// Whether it may be no mistake at all, and nothing but the catalogue says that it is.
    pub fn lacks_evidence(&self) -> bool {
        self.caveat.is_some_and(|caveat| !caveat.has_evidence)
    }

    pub fn id(&self) -> FindingId {
        let mut hasher = DefaultHasher::new();
        match self.subject {
            // A key or an item that has moved to another parent is still the same one.
            Subject::ItemOf(_) => Subject::Item.hash(&mut hasher),
            subject => subject.hash(&mut hasher),
        }
        self.violation.as_ref().fingerprint(&mut hasher);
        FindingId {
            code: self.rule.code,
            fingerprint: hasher.finish(),
        }
    }

    /// Whether both say the same about the same place.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        self.span == other.span && self.labels == other.labels && self.fixes == other.fixes && self.id() == other.id()
    }

    /// The one place where a finding is put into words.
    pub fn to_diagnostic(&self) -> Diagnostic {
        let mut diagnostic = Diagnostic {
            severity: self.severity(),
            code: self.rule.code,
            message: self.violation.message(self.subject),
            span: self.span,
            labels: self.labels.clone(),
            fixes: self.fixes.clone(),
        };
        if let Some(Caveat { catalogue_release, .. }) = self.caveat {
            diagnostic.message += &format!(
                " So says the built-in catalogue of {catalogue_release}. \
                 Your cluster's CRD may differ: give it to be sure, and to have its CEL rules checked."
            );
        }
        diagnostic
    }

    /// For a rule that can explain the fault better. The cause stays, and the labels and fixes go.
    /// As with [`Self::on_span`], the message must not use the subject.
    pub(crate) fn replace_violation(&mut self, rule: RuleId, span: Span, violation: impl Violation + 'a) {
        self.rule = rule;
        self.span = span;
        self.subject = Subject::Document;
        self.violation = Box::new(violation);
        self.labels.clear();
        self.fixes.clear();
    }

    /// The same finding, underlining `span`.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    /// Offers to write the string `node` as `text`. An alias or a block of lines is left alone.
    #[must_use]
    pub(crate) fn with_replacement(self, node: Node, text: &str, applicability: Applicability) -> Self {
        let written = match node.style() {
            Style::Plain => emit::string(text),
            Style::Quoted => emit::quoted(text),
            _ => return self,
        };
        let title = format!(
            "Change {} to {}",
            backticked(node.as_str().unwrap_or(node.source())),
            backticked(text)
        );
        self.fix(Fix::new(
            title,
            applicability == Applicability::Sure,
            vec![Edit::replace(node.span(), written)],
        ))
    }

    /// Offers the nearest string that has the `format`. Others may refer to the old one, so that is never sure.
    #[must_use]
    pub(crate) fn with_format_fix(self, node: Node, format: Format) -> Self {
        let written = node.as_str().unwrap_or_default();
        let is_valid = |text: &String| text != written && !text.is_empty() && format(text).is_ok();
        match tidied_variants(written).into_iter().find(is_valid) {
            Some(tidied) => self.with_replacement(node, &tidied, Applicability::Maybe),
            None => self,
        }
    }

    #[must_use]
    pub fn with_cause(self, cause: Cause<'a>) -> Self {
        Self { cause, ..self }
    }

    #[must_use]
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label {
            span,
            message: message.into(),
        });
        self
    }

    /// Offers a fix that only rewrites a value in place. One that touches the layout is `repair`'s to make.
    #[must_use]
    pub fn fix(mut self, fix: Fix) -> Self {
        self.fixes.push(fix);
        self
    }
}

/// What a string may have been meant as, from the smallest change to the largest.
fn tidied_variants(written: &str) -> [String; 5] {
    let trimmed = written.trim_matches(|c: char| c.is_whitespace() || "\"'“”‘’,;".contains(c));
    let closed_up = trimmed
        .replace(" -", "-")
        .replace("- ", "-")
        .replace(" .", ".")
        .replace(". ", ".");
    let hyphenated = closed_up.replace(' ', "-");
    let subdomain = hyphenated.to_lowercase().replace('_', "-");
    let dns_label = subdomain.replace('.', "-");
    [trimmed.to_owned(), closed_up, hyphenated, subdomain, dns_label]
}

impl fmt::Debug for Finding<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.to_diagnostic().fmt(formatter)
    }
}
