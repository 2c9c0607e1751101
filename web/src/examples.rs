use crate::snapshot::Mode;

/// An entry of the examples menu. `tests/examples.rs` holds each to what its title says.
pub struct Example {
    /// Examples under one heading stand together.
    pub heading: &'static str,
    pub title: &'static str,
    pub mode: Mode,
    /// The name and the text of each tab.
    pub files: &'static [(&'static str, &'static str)],
}

const fn manifest(title: &'static str, files: &'static [(&'static str, &'static str)]) -> Example {
    Example { heading: "Manifests", title, mode: Mode::Manifest, files }
}

/// Tabs, each as its name and its file in `web/examples/`.
macro_rules! tabs {
    ($($name:literal: $file:literal),+) => { &[$(($name, include_str!(concat!("../examples/", $file)))),+] };
}

/// Each mode opens on its first.
pub const EXAMPLES: &[Example] = &[
    manifest("Two lines under-indented", tabs!["manifest.yaml": "under-indented.yaml"]),
    manifest("A Pod field on a Deployment", tabs!["manifest.yaml": "misplaced-field.yaml"]),
    manifest("A field with two possible homes", tabs!["manifest.yaml": "two-homes.yaml"]),
    manifest("All indentation lost", tabs!["manifest.yaml": "flattened.yaml"]),
    manifest("Tabs for indentation", tabs!["manifest.yaml": "tabs.yaml"]),
    manifest("A misspelt key", tabs!["manifest.yaml": "misspelt-key.yaml"]),
    manifest("A number for a string", tabs!["manifest.yaml": "unquoted-number.yaml"]),
    manifest("A removed API version", tabs!["manifest.yaml": "removed-api.yaml"]),
    manifest("Nothing wrong", tabs!["manifest.yaml": "clean.yaml"]),
];
