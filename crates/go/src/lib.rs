//! Go source as controller-gen reads it: declarations, packages and marker comments, with byte spans in the user's
//! own text. Knows nothing of Kubernetes schemas.

mod comments;
mod constraint;
mod file;
mod header;
mod lexer;
pub mod lines;
mod literal;
pub mod marker;
mod names;
mod nesting;
mod package;
mod parts;
mod spans;
mod syntax;
mod types;

pub use file::{File, TypeDecl};
pub use gosyn::{ast, token};
pub use header::Import;
pub use literal::{tag_value, unquote};
pub use names::Name;
pub use nesting::{MAX_CHAIN, MAX_NESTING};
pub use package::{Package, Program, is_version};
pub use parts::Parts;
pub use types::{pointee, receiver_type};

use manifix_diagnostic::{Diagnostic, RuleCode, Severity, Span};

/// A Go file, or a pasted part of one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceFile {
    /// Files of one folder are one package. A paste may have an empty path.
    pub path: String,
    pub text: String,
}

impl SourceFile {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
        }
    }

    /// The names in the path, which may be written with either kind of slash.
    fn segments(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.path
            .split(['/', '\\'])
            .filter(|segment| !matches!(*segment, "" | "."))
    }

    fn folder(&self) -> Vec<&str> {
        let mut segments: Vec<_> = self.segments().collect();
        segments.pop();
        segments
    }

    pub fn is_test(&self) -> bool {
        self.path.ends_with("_test.go")
    }
}

/// Why a text, or a marker's arguments, could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyntaxError {
    pub span: Span,
    /// A whole sentence, with code between backticks.
    pub message: String,
}

impl SyntaxError {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
        }
    }

    /// For a file that does not parse. A marker's faults have rules of their own.
    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::new(Severity::Error, RuleCode::GoSyntax, self.span, self.message.clone())
    }
}

/// A user's text between backticks: short, and with nothing invisible in it.
fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown = text.chars().take(LONGEST).map(|c| match c {
        '`' => "'".to_string(),
        '"' | '\'' | '\\' => c.to_string(),
        _ => c.escape_debug().to_string(),
    });
    let rest = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("`{}{rest}`", shown.collect::<String>())
}
