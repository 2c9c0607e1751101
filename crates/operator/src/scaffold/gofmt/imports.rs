//! Writes the lines of an import declaration.

use std::fmt;

/// gofmt sorts imports by path, as the derived order does.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ImportSpec<'a> {
    path: &'a str,
    /// Empty for none.
    alias: &'a str,
}

impl<'a> ImportSpec<'a> {
    pub(crate) fn new(path: &'a str) -> Self {
        Self { path, alias: "" }
    }

    pub(crate) fn with_alias(path: &'a str, alias: &'a str) -> Self {
        Self { path, alias }
    }
}

impl fmt::Display for ImportSpec<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if !self.alias.is_empty() {
            write!(formatter, "{} ", self.alias)?;
        }
        // Go reads a JSON string as the same text.
        write!(formatter, "{}", serde_json::Value::from(self.path))
    }
}

/// One line for each distinct import, in gofmt's order.
pub(crate) fn import_lines(mut imports: Vec<ImportSpec>) -> Vec<String> {
    imports.sort();
    imports.dedup();
    imports.iter().map(ImportSpec::to_string).collect()
}
