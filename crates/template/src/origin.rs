//! Where a byte or a value comes from, in the compact form that travels through evaluation.

use manifix_diagnostic::{FileId, FileSpan, Span};

/// A small `Option<FileSpan>`. Text from an archive or a command line is at [`Site::NONE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub(crate) file: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Site {
    pub const NONE: Self = Self {
        file: u32::MAX,
        start: 0,
        end: 0,
    };

    pub fn new(file: Option<FileId>, span: Span) -> Self {
        file.map_or(Self::NONE, |file| Self {
            file: file.0,
            start: span.start as u32,
            end: span.end as u32,
        })
    }

    pub fn file(self) -> Option<FileId> {
        (self.file != Self::NONE.file).then_some(FileId(self.file))
    }

    pub fn span(self) -> Option<FileSpan> {
        let span = Span::new(self.start as usize, self.end as usize);
        Some(FileSpan::new(self.file()?, span))
    }

    pub(crate) fn len(self) -> usize {
        (self.end - self.start) as usize
    }
}

/// What a piece of written text is in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// A template's text, outside its actions.
    Literal,
    /// A string, a number or a boolean inside an action.
    Constant,
    /// A key in a file of data.
    Key,
    /// A string, a number, a boolean or a null in a file of data.
    Scalar,
    /// A map or a list in a file of data.
    Collection,
    /// The content of a file that a template reads.
    File,
}

impl Role {
    pub(crate) fn is_data(self) -> bool {
        matches!(self, Self::Key | Self::Scalar | Self::Collection)
    }
}

/// The inputs of something computed: an index into a [`Trail`](crate::Trail).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FlowId(pub(crate) u32);

impl FlowId {
    pub(crate) const NONE: Self = Self(u32::MAX);
}

/// An index into the reads of one evaluator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ReadId(pub(crate) u32);

/// Where a value, or a run of bytes, comes from. Readers of output use [`Source`](crate::Source) instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Made by whichever action prints it.
    Unknown,
    /// The same bytes as in the file from `offset` on. `site` is the whole key, scalar, constant or file.
    Copied {
        role: Role,
        site: Site,
        offset: u32,
    },
    /// What is written at `site`, but spelt in another way, as an escape is.
    Rewritten {
        role: Role,
        site: Site,
    },
    /// White space that a call adds in order to indent.
    Padding {
        call: Site,
    },
    Computed {
        call: Site,
        inputs: FlowId,
    },
    /// The nil that a key of the tracked data gave because it is not there.
    Absent(ReadId),
}

impl Origin {
    /// A copy of all that is written at `site`.
    pub fn copy_of(role: Role, site: Site) -> Self {
        let offset = site.start;
        Self::Copied { role, site, offset }
    }

    /// The same origin, without the promise that the bytes are those of the file.
    #[must_use]
    pub fn rewritten(self) -> Self {
        match self {
            Self::Copied { role, site, .. } => Self::Rewritten { role, site },
            _ => self,
        }
    }

    /// The origin of the byte that is `distance` further on in the same run.
    pub(crate) fn advanced(mut self, distance: usize) -> Self {
        if let Self::Copied { offset, .. } = &mut self {
            *offset += distance as u32;
        }
        self
    }

    /// Where it is written, if it is.
    pub fn site(self) -> Site {
        match self {
            Self::Copied { site, .. } | Self::Rewritten { site, .. } => site,
            _ => Site::NONE,
        }
    }

    /// Where it is written, if that is in a file of data.
    pub(crate) fn data_site(self) -> Option<Site> {
        match self {
            Self::Copied { role, site, .. } | Self::Rewritten { role, site } if role.is_data() => {
                site.file().map(|_| site)
            }
            _ => None,
        }
    }
}

/// A way in which Go prints a value that is seldom meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Misprint {
    /// A whole number as `1e+06`.
    Exponent,
    /// A float through `%d`, as `%!d(float64=80)`.
    FloatAsInteger,
    /// Another complaint of `printf`, such as `%!s(<nil>)` or `%!s(MISSING)`.
    BadFormat,
    /// A map as `map[a:1]`. Its opening is what is marked.
    RawMap,
    /// A list as `[a b]`. Its opening is what is marked. An empty list is not, since `[]` means the same in YAML.
    RawList,
}
