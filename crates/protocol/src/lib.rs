//! The messages between the page and its worker, so that the page never links the engine.
//!
//! The worker sends [`Response::Ready`] once it has started, and from then on one [`Response`] for each [`Request`].
//! Both travel as JSON. A request may have an *attachment*: bytes that travel beside the JSON, and so need no escaping.
//!
//! Page and worker are always of one release, so only [`Options`] and [`RenderOptions`] have to stay compatible.
//!
//! Small records are tuples here, because the deserializer of each struct adds to the page's first download.

mod context;
mod findings;
pub mod folder;
mod generated;
pub mod output;
mod query;
mod result;
#[cfg(test)]
mod typescript;

pub use context::{File, FileContext, InputType, Options, PREVIOUS_NAME, RenderOptions};
pub use findings::Problems;
pub use generated::{Assumptions, Crd, GeneratedOutput, GvkField, Scaffold};
pub use manifix_assist::answer as assist;
pub use query::{AssistQuery, FixScope, Query, kind_of};
pub use result::{Breadcrumb, FixResult, QueryResult, RuleText};

use serde::{Deserialize, Serialize};

/// A message from the page to the worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// The attachment is a schema pack.
    LoadPack,
    /// The attachment is the table of field descriptions.
    LoadDescriptions,
    /// The attachment is a JSON list of every [`RuleText`].
    LoadRules,
    /// The attachment is the file of the catalogue that has this name, unpacked.
    LoadCatalogueFile(String),
    /// Applies to the queries that follow. A context may be large and seldom changes, so it is not sent with each.
    SetContext(Box<FileContext>),
    /// Adds the file with this path to the folder, or changes it. The attachment is its text.
    ///
    /// A context that is in the folder comes first. One for another Kubernetes version empties the folder.
    PutFile(String),
    /// The same for a file that is not text, such as the archive of a subchart. It is never changed.
    PutBinaryFile(String),
    /// The attachment is the text that the query is about.
    Ask(Query),
    /// The same, but the response is never [`Response::Needs`]. What the worker lacks is then `not checked`.
    AskAnyway(Query),
}

/// A message from the worker to the page.
#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    /// The worker has started, or has carried out a request that has no result.
    Ready,
    /// The request's attachment could not be read.
    Damaged,
    /// The text has a custom resource or CEL. The page should provide this, and ask again.
    Needs(Need),
    Result(QueryResult),
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    /// The full build of the worker. The small one has no CEL.
    FullBuild,
    /// The files of the catalogue that have these names.
    CatalogueFiles(Vec<String>),
}
