//! Reads an expression into a tree.

mod lexer;
mod macros;
mod parser;
mod strings;
mod tree;

pub(crate) use macros::MACROS;
pub(crate) use parser::parse;
pub(crate) use tree::*;
