//! Go source as controller-gen reads it: declarations, packages and marker comments, with byte spans in the user's
//! own text. Knows nothing of Kubernetes schemas.
//!
//! The syntax tree is gosyn's. A lexer of our own runs first, because gosyn has no byte offsets, cannot read a pasted
//! fragment, and has no limit on depth that would protect the stack. [`File::parse`] shows the steps.

mod comments;
mod description;
mod error;
mod file;
mod header;
mod lexer;
pub mod lines;
mod literal;
pub mod marker;
mod nesting;
mod parser;
mod parts;
mod program;
mod source;
mod types;

pub use error::SyntaxError;
pub use file::{File, Name, TypeDecl};
pub use gosyn::{ast, token};
pub use header::Import;
pub use literal::{tag_value, unquote};
pub use nesting::{MAX_CHAIN, MAX_NESTING};
pub use parts::Parts;
pub use program::{Package, Program, is_version};
pub use source::SourceFile;
pub use types::{pointee, receiver_type};
