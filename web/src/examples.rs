//! The examples menu.

use crate::snapshot::Mode;

/// An entry of the examples menu. `tests/examples.rs` checks that each shows what its title says.
pub struct Example {
    /// Examples with the same heading must be listed next to each other.
    pub heading: &'static str,
    pub title: &'static str,
    pub mode: Mode,
    pub files: Files,
}

/// The name and the text of each tab.
type Files = &'static [(&'static str, &'static str)];

const fn manifest(title: &'static str, files: Files) -> Example {
    Example {
        heading: "Manifests",
        title,
        mode: Mode::Manifest,
        files,
    }
}

const fn project(title: &'static str, files: Files) -> Example {
    Example {
        heading: "Charts and overlays",
        title,
        mode: Mode::Manifest,
        files,
    }
}

const fn crd(title: &'static str, files: Files) -> Example {
    Example {
        heading: "CRDs",
        title,
        mode: Mode::Crd,
        files,
    }
}

const fn mistake(title: &'static str, files: Files) -> Example {
    Example {
        heading: "Mistakes in operators",
        title,
        mode: Mode::Crd,
        files,
    }
}

/// Tabs, each as its name and its file in `web/examples/`.
macro_rules! tabs {
    ($($name:literal: $file:literal),+) => { &[$(($name, include_str!(concat!("../examples/", $file)))),+] };
}

/// Tabs that are named after their files in one folder of `web/examples/`.
macro_rules! tabs_in {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../examples/", $folder, "/", $name)))),+]
    };
}

/// Each mode opens with its first example.
pub const EXAMPLES: &[Example] = &[
    manifest(
        "Two lines under-indented",
        tabs!["manifest.yaml": "under-indented.yaml"],
    ),
    manifest(
        "A Pod field on a Deployment",
        tabs!["manifest.yaml": "misplaced-field.yaml"],
    ),
    manifest(
        "A field with two possible homes",
        tabs!["manifest.yaml": "two-homes.yaml"],
    ),
    manifest("All indentation lost", tabs!["manifest.yaml": "flattened.yaml"]),
    manifest("Tabs for indentation", tabs!["manifest.yaml": "tabs.yaml"]),
    manifest("A misspelt key", tabs!["manifest.yaml": "misspelt-key.yaml"]),
    manifest("A number for a string", tabs!["manifest.yaml": "unquoted-number.yaml"]),
    manifest("A removed API version", tabs!["manifest.yaml": "removed-api.yaml"]),
    manifest(
        "A custom resource and its CRD",
        tabs!["cache.yaml": "custom-resource.yaml", "crd.yaml": "crd.yaml"],
    ),
    manifest("Nothing wrong", tabs!["manifest.yaml": "clean.yaml"]),
    project(
        "Helm: nindent 10 for 12",
        tabs_in!["chart": "templates/deployment.yaml", "values.yaml", "values-prod.yaml", "templates/_helpers.tpl", "Chart.yaml"],
    ),
    project(
        "Kustomize: a misindented patch",
        tabs_in!["overlay": "prod/memory.yaml", "prod/kustomization.yaml", "base/deployment.yaml", "base/kustomization.yaml"],
    ),
    crd("From Go types", tabs!["types.go": "go/kind.go"]),
    crd("From a Spec struct alone", tabs!["types.go": "go/fragment.go"]),
    crd("From a sample", tabs!["sample.yaml": "sample.yaml"]),
    mistake("A CRD too large to apply", tabs!["types.go": "go/too-large.go"]),
    mistake("A misspelt marker", tabs!["types.go": "go/misspelt-marker.go"]),
    mistake(
        "A misspelt resource in RBAC",
        tabs!["controller.go": "go/rbac-unknown-resource.go"],
    ),
    mistake(
        "Get without list and watch",
        tabs!["controller.go": "go/rbac-missing.go"],
    ),
    mistake(
        "A marker where it is ignored",
        tabs!["controller.go": "go/rbac-marker-ignored.go"],
    ),
    mistake(
        "Owns that never fires",
        tabs!["controller.go": "go/owner-not-controller.go"],
    ),
    mistake(
        "Two versions, no conversion",
        tabs!["v1/types.go": "go/conversion-v1.go", "v2/types.go": "go/conversion-v2.go"],
    ),
    mistake(
        "Status without its subresource",
        tabs!["types.go": "go/status-without-subresource.go"],
    ),
    mistake(
        "A default that defeats zero",
        tabs!["types.go": "go/default-defeats-zero.go"],
    ),
    mistake(
        "Unmarshal without a pointer",
        tabs!["controller.go": "go/unmarshal-non-pointer.go"],
    ),
    mistake(
        "An error returned as nil",
        tabs!["controller.go": "go/error-swallowed.go"],
    ),
];
