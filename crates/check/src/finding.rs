use manifix_diagnostic::{Diagnostic, Edit, Fix, Label, Span};
use manifix_schema::{Kind, TypeId};
use manifix_yaml::{Entry, Node, Style, emit};

use crate::formats::Format;
use crate::wording::code;

/// A fault, in words for people and as data for `repair`.
#[derive(Debug)]
pub struct Finding<'a> {
    pub diagnostic: Diagnostic,
    pub cause: Cause<'a>,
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
    /// Offers to write the string `node` as `text`. An alias or a block of lines is left alone.
    #[must_use]
    pub(crate) fn rewrite(self, node: Node, text: &str, sure: bool) -> Self {
        let written = match node.style() {
            Style::Plain => emit::string(text),
            Style::Quoted => emit::quoted(text),
            _ => return self,
        };
        let title = format!("Change {} to {}", code(node.as_str().unwrap_or(node.source())), code(text));
        self.fix(Fix::new(title, sure, vec![Edit::replace(node.span(), written)]))
    }

    /// Offers the nearest string that has the `format`. Others may refer to the old one, so that is never sure.
    #[must_use]
    pub(crate) fn tidy(self, node: Node, format: Format) -> Self {
        let written = node.as_str().unwrap_or_default();
        let unquoted = written.trim_matches(|c: char| c.is_whitespace() || "\"'“”‘’,;".contains(c));
        let closed_up = unquoted.replace(" -", "-").replace("- ", "-").replace(" .", ".").replace(". ", ".");
        let as_name = closed_up.to_lowercase().replace(['_', ' '], "-");
        let candidates = [unquoted, &closed_up, &closed_up.replace(' ', "-"), &as_name, &as_name.replace('.', "-")];
        match candidates.into_iter().find(|&tidy| tidy != written && !tidy.is_empty() && format(tidy).is_ok()) {
            Some(tidy) => self.rewrite(node, tidy, false),
            None => self,
        }
    }

    #[must_use]
    pub fn because(self, cause: Cause<'a>) -> Self {
        Self { cause, ..self }
    }

    #[must_use]
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.diagnostic.labels.push(Label { span, message: message.into() });
        self
    }

    /// Offers a fix that only rewrites a value in place. One that touches the layout is `repair`'s to make.
    #[must_use]
    pub fn fix(mut self, fix: Fix) -> Self {
        self.diagnostic.fixes.push(fix);
        self
    }
}
