//! Works out which package the `a` of `a.b` stands for, in code that may have been pasted without its imports.

use manifix_crdgen::{conventional_import, usual_alias};
use manifix_diagnostic::Span;
use manifix_go::{File, Name};

/// The standard packages that methods of API types commonly use. The CRD generator knows those that fields use.
const COMMON_STANDARD_PACKAGES: &[&str] = &[
    "bytes", "cmp", "context", "errors", "fmt", "maps", "math", "reflect", "regexp", "slices", "sort", "strconv",
    "strings", "sync",
];

/// One use of a package.
pub(super) struct PackageUse {
    /// The `a` of `a.b`.
    pub(super) span: Span,
    /// The name to import it by.
    pub(super) alias: String,
    pub(super) path: String,
}

impl PackageUse {
    /// `None` if the file does not import the package, and its name is not a conventional one.
    pub(super) fn resolve(file: &File, qualifier: Name) -> Option<Self> {
        if let Some(import) = file.import(qualifier.text) {
            return Some(Self {
                span: qualifier.span,
                alias: qualifier.text.into(),
                path: import.path.clone(),
            });
        }
        let alias = usual_alias(qualifier.text, qualifier.member?);
        let path = match conventional_import(alias) {
            Some(path) => path,
            None if COMMON_STANDARD_PACKAGES.contains(&alias) => alias.into(),
            None => return None,
        };
        Some(Self {
            span: qualifier.span,
            alias: alias.into(),
            path,
        })
    }

    /// Whether it comes with Go or with Kubernetes. Any other may be a package of the user's own project.
    pub(super) fn is_public(&self) -> bool {
        is_standard_library(&self.path) || matches!(first_segment(&self.path), "k8s.io" | "sigs.k8s.io")
    }

    /// An alias made of the last two segments of the path, such as `corev1`.
    pub(super) fn longer_alias(&self) -> String {
        let segments: Vec<&str> = self.path.split('/').collect();
        let last_two = segments[segments.len().saturating_sub(2)..].concat();
        last_two
            .trim_start_matches(|c: char| !c.is_ascii_alphabetic())
            .replace(|c: char| !c.is_ascii_alphanumeric(), "")
    }
}

/// Every other import path starts with a host name.
pub(super) fn is_standard_library(path: &str) -> bool {
    !first_segment(path).contains('.')
}

fn first_segment(path: &str) -> &str {
    path.split('/').next().unwrap_or_default()
}
