//! A fault as data. It becomes a diagnostic, with a message, only when it is to be shown.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Label, RuleCode, RuleId, Severity, Span};
use manifix_schema::{Kind, TypeId};
use manifix_yaml::{Entry, Node, Style, emit};

use crate::formats::Format;
use crate::{Subject, Violation};

/// A violation of a rule, at a place in a document.
pub struct Finding<'a> {
    pub rule: RuleId,
    pub span: Span,
    pub(crate) subject: Subject<'a>,
    pub(crate) violation: Box<dyn Violation + 'a>,
    pub cause: Cause<'a>,
    pub labels: Vec<Label>,
    pub fixes: Vec<Fix>,
}

/// Equal for two findings that say the same of nodes with the same name, wherever they are.
///
/// With it, `repair` recognises a fault that is still there after a fix has moved the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FindingId {
    code: RuleCode,
    fingerprint: u64,
}

/// What `repair` needs to know of a fault in order to look for its fixes.
#[derive(Debug)]
pub enum Cause<'a> {
    /// The document does not parse.
    Syntax,
    UnknownField {
        entry: Entry<'a>,
        parent: TypeId,
    },
    /// Another release has the field just here, so it may well stand where it was meant to.
    FieldOfOtherRelease {
        entry: Entry<'a>,
        parent: TypeId,
    },
    /// The server cannot decode the value.
    WrongType {
        node: Node<'a>,
        expected: TypeId,
    },
    /// `path` is the keys from `parent` down, joined by dots. Each of `values` would do, the likeliest first.
    MissingField {
        parent: Node<'a>,
        path: String,
        values: Vec<serde_json::Value>,
    },
    /// A string that had to be one of `choices`: an enum value, a kind, the name of a volume.
    NotAmong {
        node: Node<'a>,
        choices: Vec<String>,
    },
    /// The object must move to `kind.replacement`.
    OutdatedVersion {
        root: Node<'a>,
        kind: &'a Kind,
    },
    DuplicateKey {
        lost: Entry<'a>,
        kept: Entry<'a>,
    },
    /// A field that cannot stay beside its neighbours, whatever its value.
    Excluded {
        entry: Entry<'a>,
    },
    /// A value breaks a CEL rule of its CRD. It may break several, and they run only once it is otherwise sound.
    ValidationRule,
    /// A list item that was meant to go on with the item before it.
    SplitItem {
        item: Node<'a>,
    },
    Other,
}

impl<'a> Finding<'a> {
    /// A finding on the first line of `node`.
    pub fn new(rule: RuleId, node: Node<'a>, violation: impl Violation + 'a) -> Self {
        Self::of_boxed(rule, node.headline(), Subject::of(node), Box::new(violation))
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
        }
    }

    pub fn is_error(&self) -> bool {
        self.rule.severity == Severity::Error
    }

    pub fn id(&self) -> FindingId {
        let mut hasher = DefaultHasher::new();
        self.subject.hash(&mut hasher);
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
        Diagnostic {
            severity: self.rule.severity,
            code: self.rule.code,
            message: self.violation.message(self.subject),
            span: self.span,
            labels: self.labels.clone(),
            fixes: self.fixes.clone(),
        }
    }

    /// For a rule that can explain the fault better. The cause stays, and the labels and fixes go.
    pub(crate) fn replace_violation(&mut self, rule: RuleId, span: Span, violation: impl Violation + 'a) {
        self.rule = rule;
        self.span = span;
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
    pub(crate) fn with_replacement(self, node: Node, text: &str, sure: bool) -> Self {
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
        self.fix(Fix::new(title, sure, vec![Edit::replace(node.span(), written)]))
    }

    /// Offers the nearest string that has the `format`. Others may refer to the old one, so that is never sure.
    #[must_use]
    pub(crate) fn with_format_fix(self, node: Node, format: Format) -> Self {
        let written = node.as_str().unwrap_or_default();
        let unquoted = written.trim_matches(|c: char| c.is_whitespace() || "\"'“”‘’,;".contains(c));
        let closed_up = unquoted
            .replace(" -", "-")
            .replace("- ", "-")
            .replace(" .", ".")
            .replace(". ", ".");
        let as_name = closed_up.to_lowercase().replace(['_', ' '], "-");
        let candidates = [
            unquoted,
            &closed_up,
            &closed_up.replace(' ', "-"),
            &as_name,
            &as_name.replace('.', "-"),
        ];
        match candidates
            .into_iter()
            .find(|&tidy| tidy != written && !tidy.is_empty() && format(tidy).is_ok())
        {
            Some(tidy) => self.with_replacement(node, tidy, false),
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

impl fmt::Debug for Finding<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.to_diagnostic().fmt(formatter)
    }
}
