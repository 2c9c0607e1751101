//! Marker comments, such as `// +kubebuilder:validation:Minimum=1`: where they belong, and what they say.

mod arguments;
mod place;
mod scanner;

use manifix_diagnostic::Span;

pub(crate) use place::collect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marker<'a> {
    /// From the `+` to the last character that is not a space.
    pub text: &'a str,
    /// Of `text`.
    pub span: Span,
    /// Of the whole comment, from `//`.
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
    /// The type in whose doc comment it is.
    Type,
    /// In the nearest block above a type's doc comment: the type's if it is defined for types, else the package's.
    AboveType,
    /// The field in whose doc comment, or in the nearest block above which, it is.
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
    pub fn reaches_package(self) -> bool {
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
    /// Whatever it looks like.
    Any,
    /// A list of whatever each item looks like.
    List,
}

impl<'a> Marker<'a> {
    /// The names under which controller-gen looks the marker up, in turn: all before the first `=`, and then that
    /// without its last part, which is then the first argument's name.
    pub fn names(&self) -> [&'a str; 2] {
        match self.text[1..].split_once('=') {
            Some((whole, _)) => [whole, whole.rsplit_once(':').map_or(whole, |(name, _)| name)],
            None => [&self.text[1..]; 2],
        }
    }

    pub fn is(&self, name: &str) -> bool {
        self.names().contains(&name)
    }

    /// All after the first `=`.
    pub fn value(&self) -> &'a str {
        self.text.split_once('=').map_or("", |(_, value)| value)
    }
}
