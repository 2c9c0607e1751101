use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    Check,
    Fix(FixScope),
    /// Explain the rule with this code.
    Rule(String),
    Assist(Help),
    /// The text without its Secrets and private keys. The setting has no say in it.
    Screen {
        is_go: bool,
    },
    /// The CRDs and roles of Go files, or the CRDs of samples.
    Generate,
    /// A custom resource of the first kind.
    Sample,
    /// An operator for the first kind.
    Scaffold,
}

/// Which fixes to apply besides the sure ones for errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixScope {
    pub guess: bool,
    pub warnings: bool,
}

/// A place in the text is an offset in UTF-16.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Help {
    Hover(usize),
    Complete {
        at: usize,
        /// Whether the user asked, and did not merely type.
        explicit: bool,
    },
    Trail(usize),
    /// Find what this error of kubectl means.
    Locate(String),
    /// Explain the field with this path.
    Explain(String),
    /// Explain the field at this place, or else say where it may go.
    ExplainAt(usize),
    /// Places in the kind of the path `near` come first, and a path without a kind starts there.
    /// An empty query lists the kinds.
    Search {
        query: String,
        near: Option<String>,
    },
}

impl Help {
    /// Whether it is worth downloading the descriptions of fields for.
    pub fn shows_descriptions(&self) -> bool {
        !matches!(
            self,
            Self::Trail(_) | Self::Locate(_) | Self::Complete { explicit: false, .. }
        )
    }
}

/// The start of a field's path that names its kind: `batch/v1 Job` of `batch/v1 Job.spec.template`.
pub fn kind_of(path: &str) -> &str {
    let kind_start = path.rfind('/').unwrap_or(0);
    path[kind_start..]
        .find('.')
        .map_or(path, |dot| &path[..kind_start + dot])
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
