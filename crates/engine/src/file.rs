//! A file, as a host hands it over.

use std::path::PathBuf;

use manifix_filetype::Language;

/// Why a file is in the workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The user has named or pasted it, to have it checked, mended or generated from.
    Input,
    /// An input that was found in a folder, where much is not meant for kubectl as it stands. It is skipped unless it
    /// is a manifest, its placeholders are taken to be filled in later, and faults in its Markdown are only warnings.
    Found,
    /// It only tells of the inputs: its CRDs apply to them, and a kustomization says which of them are patches.
    Context,
}

#[derive(Clone, Debug)]
pub struct File {
    /// What the user calls it. Go files whose names are in one folder make a package.
    pub(crate) name: String,
    /// Where it is in relation to the other files. By default, its name.
    pub(crate) path: PathBuf,
    /// With the byte order mark, if it has one.
    pub(crate) text: String,
    pub(crate) language: Language,
    pub(crate) role: Role,
}

impl File {
    /// An input, in the language that its name or else its text suggests.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let name = name.into();
        let text = text.into();
        Self {
            path: PathBuf::from(&name),
            language: Language::of(&name, &text),
            role: Role::Input,
            name,
            text,
        }
    }

    /// For a host whose names are not all from one folder, such as `../a.yaml` and `/tmp/b.yaml`.
    #[must_use]
    pub fn with_path(self, path: PathBuf) -> Self {
        Self { path, ..self }
    }

    /// For a host in which the user has said what the file is.
    #[must_use]
    pub fn with_language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    #[must_use]
    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }
}
