//! The package clause and the imports. A paste may lack them, or hold those of several files of one package.

use manifix_diagnostic::Span;

use crate::lexer::{Kind, Token};
use crate::{SyntaxError, unquote};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Import<'a> {
    /// The name written before the path, which may be `.` or `_`.
    pub alias: Option<&'a str>,
    pub path: String,
    pub span: Span,
}

impl Import<'_> {
    /// The name by which the file most likely calls the package. Without an alias, only the package itself can tell.
    pub fn name(&self) -> &str {
        self.alias
            .unwrap_or_else(|| self.path.rsplit('/').next().unwrap_or_default())
    }
}

#[derive(Default)]
pub(crate) struct Header<'a> {
    pub(crate) package: Option<&'a str>,
    pub(crate) imports: Vec<Import<'a>>,
    /// Where each `package` keyword is.
    pub(crate) package_starts: Vec<usize>,
    /// Where each `import` keyword is.
    pub(crate) import_starts: Vec<usize>,
}

/// The header, and the tokens of everything else. The brackets of `tokens` must match.
pub(crate) fn split<'a>(text: &'a str, tokens: &[Token]) -> Result<(Header<'a>, Vec<Token>), SyntaxError> {
    let mut header = Header::default();
    let mut body = Vec::with_capacity(tokens.len());
    for statement in statements(tokens) {
        let (first, rest) = (statement[0], &statement[1..]);
        match first.span.of(text) {
            "package" => header.add_package(text, first, rest)?,
            "import" => header.add_imports(text, first, rest)?,
            _ if first.ends_statement() => {}
            _ => body.extend_from_slice(statement),
        }
    }
    Ok((header, body))
}

/// The outermost statements, each with the token that ends it.
fn statements(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let mut depth = 0_usize;
    tokens.split_inclusive(move |token| {
        match token.kind {
            Kind::Symbol(b'(' | b'[' | b'{') => depth += 1,
            Kind::Symbol(b')' | b']' | b'}') => depth -= 1,
            _ => {}
        }
        depth == 0 && token.ends_statement()
    })
}

impl<'a> Header<'a> {
    fn add_package(&mut self, text: &'a str, keyword: Token, rest: &[Token]) -> Result<(), SyntaxError> {
        let name = match rest {
            [name, end] if name.kind == Kind::Word && end.ends_statement() => name.span,
            _ => return Err(SyntaxError::new(keyword.span, "Expected one name after `package`.")),
        };
        if *self.package.get_or_insert(name.of(text)) != name.of(text) {
            return Err(SyntaxError::new(
                name,
                "A second package starts here. Give each package a file of its own.",
            ));
        }
        self.package_starts.push(keyword.span.start);
        Ok(())
    }

    fn add_imports(&mut self, text: &'a str, keyword: Token, rest: &[Token]) -> Result<(), SyntaxError> {
        const EXPECTED: &str = "Expected an import path in double quotes.";
        let specs = match rest {
            [open, specs @ .., close, _] if (open.kind, close.kind) == (Kind::Symbol(b'('), Kind::Symbol(b')')) => {
                specs
            }
            [] => return Err(SyntaxError::new(keyword.span, EXPECTED)),
            _ => rest,
        };
        for spec in specs.split(|token| token.ends_statement()) {
            let (alias, path) = match spec {
                [] => continue,
                [path] => (None, path),
                [alias, path] if matches!(alias.kind, Kind::Word | Kind::Symbol(b'.')) => (Some(alias.span), path),
                [first, .., last] => return Err(SyntaxError::new(first.span.cover(last.span), EXPECTED)),
            };
            let span = spec[0].span.cover(path.span);
            let path = unquote(path.span.of(text)).ok_or_else(|| SyntaxError::new(span, EXPECTED))?;
            self.imports.push(Import {
                alias: alias.map(|alias| alias.of(text)),
                path,
                span,
            });
        }
        self.import_starts.push(keyword.span.start);
        Ok(())
    }
}
