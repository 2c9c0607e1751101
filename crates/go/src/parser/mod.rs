//! Parses declarations with gosyn.
//!
//! gosyn counts positions in characters, needs a package clause, and miscounts lines. So it is not given the user's
//! text, but a package clause and then a copy of the tokens on one line. The copy is padded so that each token stands
//! as many characters into it as the token stands bytes into the user's text.

mod errors;

use gosyn::ast::Declaration;
use manifix_diagnostic::{SourceMap, Span};

use crate::error::SyntaxError;
use crate::lexer::Token;

const PACKAGE_CLAUSE: &str = "package p;";

pub(crate) struct Tree {
    pub(crate) declarations: Vec<Declaration>,
    /// Leads from the positions in what gosyn was given to the user's text.
    source_map: SourceMap,
}

impl Tree {
    /// The byte offset in the user's text of a node's `pos`.
    pub(crate) fn offset(&self, position: usize) -> usize {
        self.source_map.nearest_source(position).start
    }
}

pub(crate) fn parse(text: &str, tokens: &[Token]) -> Result<Tree, SyntaxError> {
    let mut source_map = SourceMap::default();
    source_map.push_generated(PACKAGE_CLAUSE.len(), Span::empty_at(0));
    source_map.push_copy(Span::new(0, text.len()));

    match gosyn::parse_source(gosyn_input(text, tokens)) {
        Ok(file) => Ok(Tree {
            declarations: file.decl,
            source_map,
        }),
        Err(error) => Err(errors::translate(error.downcast_ref(), text, tokens, &source_map)),
    }
}

fn gosyn_input(text: &str, tokens: &[Token]) -> String {
    let mut input = String::with_capacity(PACKAGE_CLAUSE.len() + text.len() + 1);
    input += PACKAGE_CLAUSE;
    // How many characters of the copy have been written.
    let mut column = 0;
    // gosyn wants a semicolon after a statement with `defer` or `else`, even where Go lets a `}` end it.
    let mut needs_semicolon = false;
    let mut enclosing_need_semicolon = Vec::new();
    for token in tokens {
        let spelling = token.spelling(text);
        let mut padding = token.span.start.saturating_sub(column);
        column += padding + spelling.chars().count();
        match spelling {
            "{" => {
                enclosing_need_semicolon.push(needs_semicolon);
                needs_semicolon = false;
            }
            "}" => {
                // The semicolon can only take the place of a space, or it would shift the tokens after it.
                if needs_semicolon && padding > 0 {
                    input.push(';');
                    padding -= 1;
                }
                needs_semicolon = enclosing_need_semicolon.pop().unwrap_or(false);
            }
            "defer" | "else" => needs_semicolon = true,
            ";" => needs_semicolon = false,
            _ => {}
        }
        input.extend(std::iter::repeat_n(' ', padding));
        // A raw string may hold line breaks.
        input.extend(spelling.chars().map(|c| if c == '\n' { ' ' } else { c }));
    }
    input
}
