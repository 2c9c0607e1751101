//! A parsed Go file.

mod build_constraint;
mod markers;
mod names;
mod spans;

use gosyn::ast::{self, Declaration, Expression};
use manifix_diagnostic::Span;

pub use names::Name;

use crate::comments::{self, Trivia};
use crate::error::SyntaxError;
use crate::header::{self, Header, Import};
use crate::lexer::{self, Token};
use crate::marker::Marker;
use crate::parser::{self, Tree};
use crate::source::SourceFile;
use crate::{description, nesting};

/// A parsed file.
///
/// Its tree holds no comments, so ask the file for docs and markers. The `pos` of a node is not an offset in the text:
/// [`Self::span`] and [`Self::token_span`] turn it into one.
pub struct File<'a> {
    source: &'a SourceFile,
    header: Header<'a>,
    tokens: Vec<Token>,
    /// In the order of the text.
    trivia: Vec<Trivia>,
    tree: Tree,
    markers: Vec<Marker<'a>>,
}

/// A type that is declared at the top level.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TypeDecl<'a> {
    pub spec: &'a ast::TypeSpec,
    /// The offset of `type`, or that of the name in a `type (…)` group. Its doc and its markers are found by this.
    pub start: usize,
}

impl<'a> TypeDecl<'a> {
    pub fn name(&self) -> &'a str {
        &self.spec.name.name
    }

    /// Empty unless it is a struct.
    pub fn fields(&self) -> &'a [ast::Field] {
        match &self.spec.typ {
            Expression::TypeStruct(body) => &body.fields,
            _ => &[],
        }
    }
}

impl<'a> File<'a> {
    pub fn parse(source: &'a SourceFile) -> Result<Self, SyntaxError> {
        let text = source.text.as_str();
        let mut lexed = lexer::lex(text)?;
        lexed.close_truncated_function(text);
        nesting::check(text, &lexed.tokens)?;
        let (header, declaration_tokens) = header::split(text, &lexed.tokens)?;
        let tree = parser::parse(text, &declaration_tokens)?;
        let trivia = comments::group(text, &lexed);
        let mut file = Self {
            source,
            header,
            tokens: lexed.tokens,
            trivia,
            tree,
            markers: Vec::new(),
        };
        file.check_fields_are_separated()?;
        file.markers = markers::collect(&file);
        Ok(file)
    }

    /// gosyn lets a field start where another ends, so it would read `Name string json:"name"` as several fields.
    fn check_fields_are_separated(&self) -> Result<(), SyntaxError> {
        for field in self.types().flat_map(|declared| declared.fields()) {
            let next_index = self.first_token_from(self.field_span(field).end);
            if let Some(next) = self.tokens.get(next_index)
                && !next.ends_statement()
                && next.span.of(self.text()) != "}"
            {
                let message = "A field is a name, a type and a tag between backticks, and then the line ends.";
                return Err(SyntaxError::new(next.span, message));
            }
        }
        Ok(())
    }

    /// The index of the first token that starts at or after `offset`.
    fn first_token_from(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.span.start < offset)
    }

    pub fn source(&self) -> &'a SourceFile {
        self.source
    }

    pub fn text(&self) -> &'a str {
        &self.source.text
    }

    /// `None` for a fragment without a package clause.
    pub fn package_name(&self) -> Option<&'a str> {
        self.header.package
    }

    pub fn imports(&self) -> &[Import<'a>] {
        &self.header.imports
    }

    /// The import that the file calls `name`. An alias is certain, so it wins over a name that is guessed from a path.
    pub fn import(&self, name: &str) -> Option<&Import<'a>> {
        let aliased = self.imports().iter().find(|import| import.alias == Some(name));
        aliased.or_else(|| self.imports().iter().find(|import| import.name() == name))
    }

    pub fn declarations(&self) -> &[Declaration] {
        &self.tree.declarations
    }

    pub fn types(&self) -> impl Iterator<Item = TypeDecl<'_>> {
        let groups = self.declarations().iter().filter_map(|declaration| match declaration {
            Declaration::Type(group) => Some(group),
            _ => None,
        });
        groups.flat_map(move |group| {
            group.specs.iter().map(move |spec| {
                let has_parentheses = group.pos1.is_some();
                let position = if has_parentheses { spec.name.pos } else { group.pos0 };
                let start = self.tree.offset(position);
                TypeDecl { spec, start }
            })
        })
    }

    /// Functions and methods.
    pub fn functions(&self) -> impl Iterator<Item = &ast::FuncDecl> {
        self.declarations().iter().filter_map(|declaration| match declaration {
            Declaration::Function(function) => Some(function),
            _ => None,
        })
    }

    /// Every `// +…` comment, in order.
    pub fn markers(&self) -> &[Marker<'a>] {
        &self.markers
    }

    /// The markers between the token at `start` and the one before it, whether or not they are attached to it.
    pub fn markers_before(&self, start: usize) -> &[Marker<'a>] {
        let first = self.markers.partition_point(|marker| marker.next_token < start);
        let end = self.markers.partition_point(|marker| marker.next_token <= start);
        &self.markers[first..end]
    }

    /// The description that controller-gen makes of the doc comment of what starts at `start`.
    pub fn doc(&self, start: usize) -> String {
        match self.trivia_before(start).and_then(Trivia::doc) {
            Some(doc) => description::from_doc(self.text(), doc),
            None => String::new(),
        }
    }

    /// Where the doc comment of what starts at `start` is, including its markers.
    pub fn doc_span(&self, start: usize) -> Option<Span> {
        let doc = self.trivia_before(start)?.doc()?;
        Some(doc.first()?.cover(*doc.last()?))
    }

    fn trivia_before(&self, start: usize) -> Option<&Trivia> {
        let index = self
            .trivia
            .binary_search_by_key(&start, |trivia| trivia.next_token)
            .ok()?;
        Some(&self.trivia[index])
    }
}
