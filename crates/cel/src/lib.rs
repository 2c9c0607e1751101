//! The Common Expression Language, as the Kubernetes API server of each release compiles, prices and evaluates it.
//!
//! An [`Environment`] says which variables and functions there are. [`Program::compile`] reads an expression in it:
//!
//! 1. `syntax` makes a tree in which every name and operator has its span.
//! 2. `check` gives each node a [`Type`], and picks the overloads that `signatures` lists.
//!
//! A program can then be priced (`cost`), from the sizes that a [`Declaration`] allows, or run on [`Value`]s (`eval`,
//! with the functions in `library`).
//!
//! This crate knows no YAML and words no sentence. An [`Error`] is data, and its span is one of the expression.

mod check;
mod cost;
mod declaration;
mod environment;
mod error;
pub mod escaping;
mod eval;
mod library;
mod program;
mod signatures;
mod syntax;
mod types;
mod value;

pub use cost::{Cost, Driver, Step};
pub use declaration::Declaration;
pub use environment::Environment;
pub use error::{Error, ErrorKind, Failure, FormatError, SyntaxError};
pub use eval::Budget;
pub use program::Program;
pub use types::Type;
pub use value::Value;
