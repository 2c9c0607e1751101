//! Which package the `a` of `a.b` stands for, in code that may have been pasted without its imports.

use manifix_crdgen::{conventional_import, usual_alias};
use manifix_go::{File, Name};

/// The packages that methods of API types commonly use, besides those that the CRD generator assumes for fields.
const USUAL: &[&str] = &[
    "bytes", "cmp", "context", "errors", "fmt", "maps", "math", "reflect", "regexp", "slices", "sort", "strconv",
    "strings", "sync",
];

/// One use of a package.
pub(super) struct PackageUse<'a> {
    pub(super) qualifier: Name<'a>,
    /// The name to import it by.
    pub(super) alias: String,
    pub(super) path: String,
}

impl<'a> PackageUse<'a> {
    /// None if the file does not import it, and its name is not a usual one.
    pub(super) fn resolve(file: &File, qualifier: Name<'a>) -> Option<Self> {
        if let Some(import) = file.import(qualifier.text) {
            return Some(Self {
                qualifier,
                alias: qualifier.text.into(),
                path: import.path.clone(),
            });
        }
        let alias = usual_alias(qualifier.text, qualifier.member?);
        let path = conventional_import(alias).or_else(|| USUAL.contains(&alias).then(|| alias.into()))?;
        Some(Self {
            qualifier,
            alias: alias.into(),
            path,
        })
    }

    /// Whether it comes with Go or with Kubernetes. Any other may be a package of the user's own project.
    pub(super) fn is_public(&self) -> bool {
        let host = self.path.split('/').next().unwrap_or_default();
        !host.contains('.') || matches!(host, "k8s.io" | "sigs.k8s.io")
    }

    /// An alias such as `corev1`, for when two files give one name to different packages.
    pub(super) fn longer_alias(&self) -> String {
        let segments = Vec::from_iter(self.path.split('/'));
        let ending = segments[segments.len().saturating_sub(2)..].concat();
        ending
            .trim_start_matches(|c: char| !c.is_ascii_alphabetic())
            .replace(|c: char| !c.is_ascii_alphanumeric(), "")
    }
}
