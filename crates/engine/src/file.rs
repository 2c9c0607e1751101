//! A file, as a host hands it over.

use std::path::PathBuf;
use std::sync::Arc;

use manifix_filetype::Language;

/// Why a file is in the workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The user has named or pasted it, to have it checked, mended or generated from.
    Input,
    /// An input that was found in a folder, where much is not meant for kubectl as it stands. It is skipped unless it
    /// is a manifest, its placeholders are taken to be filled in later, and faults in its Markdown are only warnings.
    Found,
    /// It is there for a chart or an overlay to read, as a helper, a base or a values file is. It is not checked by
    /// itself, and has only the diagnostics that such a project places in it.
    Used,
    /// It only tells of the inputs: its CRDs apply to them, before any others.
    Context,
}

impl Role {
    pub fn is_input(self) -> bool {
        matches!(self, Self::Input | Self::Found)
    }

    /// Whether the user did not name the file, so that it need not be meant for kubectl.
    pub fn is_found(self) -> bool {
        matches!(self, Self::Found | Self::Used)
    }
}

/// What a file holds, if that is not its text.
#[cfg(feature = "full")]
#[derive(Clone, Debug)]
pub(crate) enum NonText {
    Bytes(Arc<[u8]>),
    /// The host has not read it, for this reason.
    Unread(Arc<str>),
}

#[derive(Clone, Debug)]
pub struct File {
    /// What the user calls it. Go files whose names are in one folder make a package.
    pub(crate) name: String,
    /// Where it is in relation to the other files. By default, its name.
    pub(crate) path: PathBuf,
    /// With the byte order mark, if it has one.
    pub(crate) text: Arc<str>,
    #[cfg(feature = "full")]
    pub(crate) non_text: Option<NonText>,
    pub(crate) language: Language,
    pub(crate) role: Role,
}

impl File {
    /// An input, in the language that its name or else its text suggests.
    pub fn new(name: impl Into<String>, text: impl AsRef<str>) -> Self {
        Self::sharing(name, text.as_ref().into())
    }

    /// As [`Self::new`], for a host that keeps the text too.
    pub fn sharing(name: impl Into<String>, text: Arc<str>) -> Self {
        let name = name.into();
        Self {
            path: PathBuf::from(&name),
            language: Language::of(&name, &text),
            role: Role::Input,
            name,
            text,
            #[cfg(feature = "full")]
            non_text: None,
        }
    }

    pub fn path(&self) -> &std::path::Path {
        &self.path
    }

    /// For a host whose names are not all from one folder, such as `../a.yaml` and `/tmp/b.yaml`.
    #[must_use]
    pub fn with_path(self, path: PathBuf) -> Self {
        Self { path, ..self }
    }

    /// Its path stays. For an earlier version of a file, which must not be taken for the present one.
    #[must_use]
    pub fn with_name(self, name: String) -> Self {
        Self { name, ..self }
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

#[cfg(feature = "full")]
impl File {
    /// A file of a folder. One that is not checked by itself, such as `_helpers.tpl`, is still there to be used.
    pub fn found(name: impl Into<String>, text: impl AsRef<str>) -> Self {
        let name = name.into();
        if manifix_filetype::is_checked_in_folders(&name) {
            Self::new(name, text).with_role(Role::Found)
        } else {
            Self::used(name, text)
        }
    }

    /// A text for a chart or an overlay to read.
    pub fn used(name: impl Into<String>, text: impl AsRef<str>) -> Self {
        let file = Self::new(name, text);
        // Kustomize takes a resource of any name for YAML.
        let language = Language::of_name(&file.name).unwrap_or(Language::Yaml);
        file.with_role(Role::Used).with_language(language)
    }

    /// As [`Self::used`], for what is not text, such as the archive of a subchart.
    pub fn binary(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self {
            non_text: Some(NonText::Bytes(bytes.into())),
            ..Self::used(name, "")
        }
    }

    /// A file that a project may need, but that the host would not or could not read. `reason` follows "because".
    pub fn unread(name: impl Into<String>, reason: &str) -> Self {
        Self {
            non_text: Some(NonText::Unread(reason.into())),
            ..Self::used(name, "")
        }
    }

    /// What a renderer sees of it.
    pub(crate) fn content(&self) -> Option<manifix_filetree::FileContent> {
        use manifix_filetree::FileContent;
        match &self.non_text {
            None => Some(FileContent::Text(self.text.clone())),
            Some(NonText::Bytes(bytes)) => Some(FileContent::Binary(bytes.clone())),
            Some(NonText::Unread(_)) => None,
        }
    }
}
