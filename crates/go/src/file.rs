use gosyn::ast::{self, Declaration, Expression};
use manifix_diagnostic::Span;

use crate::comments::{self, Gap};
use crate::header::{self, Header, Import};
use crate::lexer::{self, Token};
use crate::marker::{self, Marker};
use crate::{SourceFile, SyntaxError, nesting, syntax};

/// A parsed file. The tree holds no comments, and its positions mean nothing until this turns them into spans.
pub struct File<'a> {
    source: &'a SourceFile,
    pub(crate) header: Header<'a>,
    pub(crate) tokens: Vec<Token>,
    pub(crate) gaps: Vec<Gap>,
    declarations: Vec<Declaration>,
    markers: Vec<Marker<'a>>,
}

/// A type declared at the top level.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TypeDecl<'a> {
    pub spec: &'a ast::TypeSpec,
    /// The offset of `type`, or in a parenthesized group that of the name: the key to its doc and its markers.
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
        lexed.close_last_function(text);
        nesting::check(text, &lexed.tokens)?;
        let (header, body) = header::split(text, &lexed.tokens)?;
        let declarations = syntax::parse(text, &body)?;
        let gaps = comments::gaps(text, &lexed);
        let mut file = Self {
            source,
            header,
            tokens: lexed.tokens,
            gaps,
            declarations,
            markers: Vec::new(),
        };
        file.check_fields()?;
        file.markers = marker::collect(&file);
        Ok(file)
    }

    /// gosyn lets a field start where another ends, so it reads `Name string json:"name"` as more than one.
    fn check_fields(&self) -> Result<(), SyntaxError> {
        for field in self.types().flat_map(|declared| declared.fields()) {
            let end = self.field_span(field).end;
            let next = self
                .tokens
                .get(self.tokens.partition_point(|token| token.span.start < end));
            if let Some(next) = next.filter(|next| !next.ends_statement() && next.span.of(self.text()) != "}") {
                let message = "A field is a name, a type and a tag between backticks, and then the line ends.";
                return Err(SyntaxError::new(next.span, message));
            }
        }
        Ok(())
    }

    pub fn source(&self) -> &'a SourceFile {
        self.source
    }

    pub fn text(&self) -> &'a str {
        &self.source.text
    }

    /// None for a fragment without a package clause.
    pub fn package_name(&self) -> Option<&'a str> {
        self.header.package
    }

    pub fn imports(&self) -> &[Import<'a>] {
        &self.header.imports
    }

    /// The import that the file calls `name`.
    pub fn import(&self, name: &str) -> Option<&Import<'a>> {
        let named = |aliased: bool| {
            self.imports()
                .iter()
                .find(|it| it.alias.is_some() == aliased && it.name() == name)
        };
        named(true).or_else(|| named(false))
    }

    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    pub fn types(&self) -> impl Iterator<Item = TypeDecl<'_>> {
        let groups = self.declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Type(group) => Some(group),
            _ => None,
        });
        groups.flat_map(|group| {
            group.specs.iter().map(|spec| {
                let position = if group.pos1.is_some() {
                    spec.name.pos
                } else {
                    group.pos0
                };
                TypeDecl {
                    spec,
                    start: syntax::offset(position),
                }
            })
        })
    }

    /// Functions and methods.
    pub fn functions(&self) -> impl Iterator<Item = &ast::FuncDecl> {
        self.declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Function(function) => Some(function),
            _ => None,
        })
    }

    /// Every `// +…` comment, in order.
    pub fn markers(&self) -> &[Marker<'a>] {
        &self.markers
    }

    /// The markers between the token at `start` and the one before it, whether or not they belong to it.
    pub fn markers_before(&self, start: usize) -> &[Marker<'a>] {
        let from = self.markers.partition_point(|marker| marker.next_token < start);
        let to = self.markers.partition_point(|marker| marker.next_token <= start);
        &self.markers[from..to]
    }

    /// The doc comment of what starts at `start`, as controller-gen words a description from it.
    pub fn doc(&self, start: usize) -> String {
        self.gap(start)
            .and_then(Gap::doc)
            .map(|doc| comments::description(self.text(), doc))
            .unwrap_or_default()
    }

    /// Where the doc comment of what starts at `start` is, markers included.
    pub fn doc_span(&self, start: usize) -> Option<Span> {
        let doc = self.gap(start)?.doc()?;
        Some(doc.first()?.cover(*doc.last()?))
    }

    fn gap(&self, start: usize) -> Option<&Gap> {
        self.gaps
            .binary_search_by_key(&start, |gap| gap.next_token)
            .ok()
            .map(|index| &self.gaps[index])
    }

    /// The expression of the `//go:build` line, if there is one.
    pub fn build_constraint(&self) -> Option<&'a str> {
        let first = self.gap(self.tokens.first()?.span.start)?;
        first
            .groups
            .iter()
            .flatten()
            .find_map(|comment| comment.of(self.text()).strip_prefix("//go:build "))
    }
}
