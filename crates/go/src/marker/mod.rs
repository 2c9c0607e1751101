//! Marker comments, such as `// +kubebuilder:validation:Minimum=1`: where they belong, and what they say.

mod arguments;
mod scanner;

use manifix_diagnostic::Span;
use serde_json::Value;

use crate::error::SyntaxError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marker<'a> {
    /// From the `+` to the last character that is not a space.
    pub text: &'a str,
    /// Where `text` is in the file.
    pub span: Span,
    /// Where the whole comment is, from its `//` on.
    pub comment: Span,
    pub place: Place,
    /// The offset of the next token: the start of the declaration or the field that the marker stands above.
    pub next_token: usize,
}

/// What controller-gen attaches a marker to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    Package,
    /// A type, as it is in that type's doc comment.
    Type,
    /// It is in the nearest block of comments above a type's doc comment. If the marker is defined for types, it is
    /// attached to the type, and otherwise to the package.
    AboveType,
    /// A field, as it is in that field's doc comment or in the nearest block of comments above that.
    Field,
    /// Nothing, as it is in the doc comment of a function.
    Function,
    /// Nothing, as it is in the doc comment of a `var`, a `const`, an `import` or a `type (…)` group.
    Declaration,
    /// Nothing, as it follows code on the same line.
    LineEnd,
    /// Nothing, as it is inside a function or another declaration, with no field or type just below it.
    Inside,
}

impl Place {
    /// Whether a marker that is defined only for packages takes effect here.
    pub fn applies_to_package(self) -> bool {
        matches!(self, Self::Package | Self::AboveType)
    }
}

/// What follows a marker's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arguments {
    /// `+name`, read as null.
    None,
    /// `+name=value`, read as the value.
    Single(Kind),
    /// `+name:a=1,b=2`, read as an object.
    Named(&'static [Parameter]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub is_required: bool,
}

impl Parameter {
    pub const fn required(name: &'static str, kind: Kind) -> Self {
        Self {
            name,
            kind,
            is_required: true,
        }
    }

    pub const fn optional(name: &'static str, kind: Kind) -> Self {
        Self {
            name,
            kind,
            is_required: false,
        }
    }
}

/// The type of an argument's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    Bool,
    Int,
    Number,
    /// Quoted or bare.
    String,
    /// `a;b` or `{a,b}`.
    Strings,
    /// Any value. Its type is inferred from how it is written.
    Any,
    /// A list of such values.
    List,
}

impl<'a> Marker<'a> {
    /// The two names that controller-gen looks the marker up under, in turn.
    ///
    /// In `+a:b:c=1`, the `c` may end the marker's name or be the name of its first argument. So they are `a:b:c` and
    /// `a:b`. Without an `=`, the two are the same.
    pub fn names(&self) -> [&'a str; 2] {
        let without_plus = &self.text[1..];
        let Some((long_name, _)) = without_plus.split_once('=') else {
            return [without_plus, without_plus];
        };
        let short_name = long_name.rsplit_once(':').map_or(long_name, |(name, _)| name);
        [long_name, short_name]
    }

    pub fn is(&self, name: &str) -> bool {
        self.names().contains(&name)
    }

    /// Everything after the first `=`.
    pub fn value(&self) -> &'a str {
        self.text.split_once('=').map_or("", |(_, value)| value)
    }

    /// Parses the arguments. An error is one that controller-gen fails on, and its span is in the file.
    pub fn parse(&self, arguments: Arguments) -> Result<Value, SyntaxError> {
        let [long_name, short_name] = self.names();
        let arguments_start = match arguments {
            Arguments::Named(_) if short_name != long_name => "+".len() + short_name.len() + ":".len(),
            _ => self.text.len() - self.value().len(),
        };
        arguments::parse(self.text, arguments_start, arguments).map_err(|error| {
            // An error that is at no token is about the whole marker.
            let span = if error.span.is_empty() {
                self.span
            } else {
                error.span.shifted(self.span.start)
            };
            SyntaxError::new(span, error.message)
        })
    }
}
