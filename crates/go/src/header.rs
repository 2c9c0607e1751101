//! Parses the package clause and the imports. A paste may lack them, or hold those of several files of one package.

use manifix_diagnostic::Span;

use crate::error::SyntaxError;
use crate::lexer::{Kind, Token};
use crate::literal::unquote;

const EXPECTED_PATH: &str = "Expected an import path in double quotes.";

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Import<'a> {
    /// The name written before the path, which may be `.` or `_`.
    pub alias: Option<&'a str>,
    pub path: String,
    pub span: Span,
}

impl Import<'_> {
    /// The name by which the file calls the package. Without an alias, this is a guess from the path.
    pub fn name(&self) -> &str {
        match self.alias {
            Some(alias) => alias,
            None => self.path.rsplit('/').next().unwrap_or_default(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Header<'a> {
    pub(crate) package: Option<&'a str>,
    pub(crate) imports: Vec<Import<'a>>,
    /// The offset of each `package` keyword.
    pub(crate) package_starts: Vec<usize>,
    /// The offset of each `import` keyword.
    pub(crate) import_starts: Vec<usize>,
}

/// Returns the header, and the tokens of everything else. The brackets of `tokens` must be balanced.
pub(crate) fn split<'a>(text: &'a str, tokens: &[Token]) -> Result<(Header<'a>, Vec<Token>), SyntaxError> {
    let mut header = Header::default();
    let mut other_tokens = Vec::with_capacity(tokens.len());
    for statement in top_level_statements(tokens) {
        let (first, rest) = (statement[0], &statement[1..]);
        match first.span.of(text) {
            "package" => header.add_package(text, first, rest)?,
            "import" => header.add_imports(text, first, rest)?,
            _ if first.ends_statement() => {}
            _ => other_tokens.extend_from_slice(statement),
        }
    }
    Ok((header, other_tokens))
}

/// Each statement includes the token that ends it, and none is empty.
fn top_level_statements(tokens: &[Token]) -> Vec<&[Token]> {
    let mut statements = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Symbol(b'(' | b'[' | b'{') => depth += 1,
            Kind::Symbol(b')' | b']' | b'}') => depth -= 1,
            _ => {}
        }
        let is_last_token = index + 1 == tokens.len();
        if (depth == 0 && token.ends_statement()) || is_last_token {
            statements.push(&tokens[start..=index]);
            start = index + 1;
        }
    }
    statements
}

impl<'a> Header<'a> {
    fn add_package(&mut self, text: &'a str, keyword: Token, rest: &[Token]) -> Result<(), SyntaxError> {
        let name_span = match rest {
            [name, end] if name.kind == Kind::Word && end.ends_statement() => name.span,
            _ => return Err(SyntaxError::new(keyword.span, "Expected one name after `package`.")),
        };
        let name = name_span.of(text);
        if self.package.is_some_and(|earlier| earlier != name) {
            let message = "A second package starts here. Give each package a file of its own.";
            return Err(SyntaxError::new(name_span, message));
        }
        self.package = Some(name);
        self.package_starts.push(keyword.span.start);
        Ok(())
    }

    fn add_imports(&mut self, text: &'a str, keyword: Token, rest: &[Token]) -> Result<(), SyntaxError> {
        let specs = match rest {
            [] => return Err(SyntaxError::new(keyword.span, EXPECTED_PATH)),
            [open, specs @ .., close, _end] if open.kind == Kind::Symbol(b'(') && close.kind == Kind::Symbol(b')') => {
                specs
            }
            single_spec => single_spec,
        };
        for spec in specs.split(|token| token.ends_statement()) {
            if !spec.is_empty() {
                self.imports.push(parse_import(text, spec)?);
            }
        }
        self.import_starts.push(keyword.span.start);
        Ok(())
    }
}

/// Parses `"path"` or `alias "path"`. `tokens` must not be empty.
fn parse_import<'a>(text: &'a str, tokens: &[Token]) -> Result<Import<'a>, SyntaxError> {
    let last = tokens[tokens.len() - 1];
    let span = tokens[0].span.cover(last.span);
    let alias = match tokens {
        [_path] => None,
        [alias, _path] if matches!(alias.kind, Kind::Word | Kind::Symbol(b'.')) => Some(alias.span.of(text)),
        _ => return Err(SyntaxError::new(span, EXPECTED_PATH)),
    };
    let path = unquote(last.span.of(text)).ok_or_else(|| SyntaxError::new(span, EXPECTED_PATH))?;
    Ok(Import { alias, path, span })
}
