//! What the page can ask about a text.

use manifix_filetype::Language;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Query {
    Check,
    Fix(FixScope),
    /// Explain the rule with this code.
    Rule(String),
    Assist(AssistQuery),
    /// Remove Secrets and private keys from the text. It needs no context.
    Redact(Language),
    /// Remove from a chart or an overlay whatever may reach a Secret. It needs no context. In place of a text, it has
    /// the JSON of a pair: the files, and what follows `--set`.
    RedactProject,
    /// Make the other files of a chart for the text, which is a template. It needs no context.
    StartChart,
    /// Render the chart or the overlay that the text is a part of.
    Render,
    /// Generate the CRDs and roles of Go files, or the CRDs of samples.
    Generate,
    /// Generate a custom resource of the first kind.
    Sample,
    /// Generate an operator for the first kind.
    Scaffold,
    /// Ask about the whole folder. In place of a text, it has the JSON of a [`FolderQuery`](crate::folder::FolderQuery).
    Folder,
}

impl Query {
    pub fn needs_context(&self) -> bool {
        !matches!(self, Self::Redact(_) | Self::RedactProject | Self::StartChart)
    }
}

/// Which fixes to apply besides the sure ones for errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixScope {
    pub guess: bool,
    pub warnings: bool,
}

/// Editing help for a manifest. Each number is an offset in the text, in UTF-16 code units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum AssistQuery {
    Hover(usize),
    Complete {
        at: usize,
        /// Whether the user asked for completions, and did not merely type.
        explicit: bool,
    },
    Breadcrumbs(usize),
    /// Find the places that this error from kubectl means.
    Locate(String),
    /// Explain the field with this path.
    Explain(String),
    /// Explain the field at this place, or else say where it may go.
    ExplainAt(usize),
    /// Search the schema. An empty query lists the kinds. `near` is a path: matches in its kind come first, and a
    /// query for a path without a kind starts from its kind.
    Search {
        query: String,
        near: Option<String>,
    },
}

impl AssistQuery {
    /// Whether the result is worth downloading the descriptions of fields for.
    pub fn shows_descriptions(&self) -> bool {
        !matches!(
            self,
            Self::Breadcrumbs(_) | Self::Locate(_) | Self::Complete { explicit: false, .. }
        )
    }
}

/// The start of a field's path that names its kind: `batch/v1 Job` of `batch/v1 Job.spec.template`.
pub fn kind_of(path: &str) -> &str {
    // A group may have dots of its own, so the search starts after it.
    let kind_start = path.rfind('/').unwrap_or(0);
    match path[kind_start..].find('.') {
        Some(dot) => &path[..kind_start + dot],
        None => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dots_of_a_group_do_not_end_the_kind() {
        assert_eq!(kind_of("shop.example/v1 Cart.spec.size"), "shop.example/v1 Cart");
        assert_eq!((kind_of("Pod.spec"), kind_of("Pod")), ("Pod", "Pod"));
    }
}
