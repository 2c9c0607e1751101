//! Go's text/template, with an origin for every byte of output. It knows nothing of charts or Kubernetes.
//!
//! A [`syntax::Template`] is parsed once, and an [`Evaluator`] runs it on [`Value`]s. Strings are [`Text`]s, which
//! carry the [`Origin`] of each byte through every function. An [`Output`] then tells where each [`Piece`] of the
//! result was written, and which actions printed it.

mod builtins;
mod error;
mod eval;
pub mod format;
mod function;
pub mod limits;
mod origin;
mod output;
mod reads;
pub mod syntax;
mod text;
mod tracked;
mod trail;
pub mod utf8;
mod value;
mod wording;

pub use builtins::query_escape;
pub use error::{Error, Failure, Problem, Result};
pub use eval::{Call, Dependencies, Evaluator, Execution, Footprint, Records};
pub use function::{Function, Library, Parameter};
pub use limits::{Budget, Limit};
pub use origin::{Misprint, Origin, Role, Site};
pub use output::{Output, Piece, Source};
pub use reads::{Read, ReadKind, Segment, ValuePath};
pub use text::{Text, TextBuilder};
pub use tracked::{Changes, Tracked};
pub use trail::{Step, StepKind, Trail};
pub use value::{Data, Entry, Field, IntType, Kind, List, Map, Shape, Stringer, Type, Value, types};
pub use wording::nearest_name;
