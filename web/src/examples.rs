/// A manifest for the examples menu. `tests/examples.rs` holds each to what its title says.
pub struct Example {
    pub title: &'static str,
    pub text: &'static str,
}

/// The page opens on the first.
pub const EXAMPLES: &[Example] = &[
    Example { title: "Two lines under-indented", text: include_str!("../examples/under-indented.yaml") },
    Example { title: "A Pod field on a Deployment", text: include_str!("../examples/misplaced-field.yaml") },
    Example { title: "A field with two possible homes", text: include_str!("../examples/two-homes.yaml") },
    Example { title: "All indentation lost", text: include_str!("../examples/flattened.yaml") },
    Example { title: "Tabs for indentation", text: include_str!("../examples/tabs.yaml") },
    Example { title: "A misspelt key", text: include_str!("../examples/misspelt-key.yaml") },
    Example { title: "A number for a string", text: include_str!("../examples/unquoted-number.yaml") },
    Example { title: "A removed API version", text: include_str!("../examples/removed-api.yaml") },
    Example { title: "Nothing wrong", text: include_str!("../examples/clean.yaml") },
];
