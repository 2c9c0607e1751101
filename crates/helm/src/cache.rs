//! Keeps what was made of each file for as long as its content stays the same.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use manifix_diagnostic::{FileId, FileSpan, Span};
use manifix_filetree::{FileContent, TreeFile};
use manifix_template::syntax::Template;
use manifix_template::{Data, Origin, Role, Site, Text, Value};
use rustc_hash::FxHashMap;

use crate::chart::ChartFile;
use crate::chart::archive::{ArchiveProblem, unpack};
use crate::values::schema::Schema;
use crate::{Fault, library, yaml};

/// How many contents of one file are kept. Trial edits come and go, while the real content stays in use.
const MAX_CONTENTS_PER_FILE: usize = 4;

/// Parsed templates and values, compiled schemas and unpacked archives. One cache may serve many charts and threads.
#[derive(Default)]
pub struct Cache {
    /// The content that was used last comes first.
    files: Mutex<FxHashMap<FileId, Vec<Arc<Source>>>>,
}

impl Cache {
    /// Frees what is kept for a file that is gone.
    pub fn forget(&self, file: FileId) {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).remove(&file);
    }

    /// The syntax tree of a template file, whether or not it is in a chart.
    pub fn syntax(&self, file: &TreeFile) -> Arc<Template> {
        self.source(file).template().clone()
    }

    /// Parses a chart's values or compiles their schema, as a rendering would have to.
    pub fn read_ahead(&self, path: &Path, file: &TreeFile) {
        if path.ends_with("values.schema.json") {
            self.source(file).schema();
        } else {
            _ = self.source(file).data();
        }
    }

    pub(crate) fn source(&self, file: &TreeFile) -> Arc<Source> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let recent = files.entry(file.id).or_default();
        let source = match recent
            .iter()
            .position(|source| is_same_content(&source.content, &file.content))
        {
            Some(index) => recent.remove(index),
            None => Arc::new(Source::new(Some(file.id), file.content.clone())),
        };
        recent.insert(0, source.clone());
        recent.truncate(MAX_CONTENTS_PER_FILE);
        source
    }
}

/// Clones are told at once, however large they are.
pub(crate) fn is_same_content(one: &FileContent, other: &FileContent) -> bool {
    std::ptr::eq(one.bytes(), other.bytes()) || one == other
}

impl std::fmt::Debug for Cache {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Cache").finish_non_exhaustive()
    }
}

/// One content of one file, with each thing that has been made of it.
pub(crate) struct Source {
    /// `None` for a file in an archive.
    pub(crate) id: Option<FileId>,
    content: FileContent,
    template: OnceLock<Arc<Template>>,
    data: OnceLock<Result<Value, Box<Fault>>>,
    as_bytes: OnceLock<Value>,
    schema: OnceLock<Schema>,
    archive: OnceLock<Result<Vec<ChartFile>, ArchiveProblem>>,
}

impl Source {
    fn new(id: Option<FileId>, content: FileContent) -> Self {
        Self {
            id,
            content,
            template: OnceLock::new(),
            data: OnceLock::new(),
            as_bytes: OnceLock::new(),
            schema: OnceLock::new(),
            archive: OnceLock::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.content.bytes().len()
    }

    /// The content as Helm loads it, without a byte order mark.
    pub(crate) fn bytes(&self) -> &[u8] {
        let stored = self.content.bytes();
        stored.strip_prefix("\u{feff}".as_bytes()).unwrap_or(stored)
    }

    /// Where [`Self::bytes`] are in the file.
    pub(crate) fn span(&self) -> Span {
        Span::new(self.len() - self.bytes().len(), self.len())
    }

    /// The place of what concerns the whole file.
    pub(crate) fn first_line(&self) -> Option<FileSpan> {
        let line = self.bytes().split(|&byte| byte == b'\n').next().unwrap_or_default();
        let length = if self.content.text().is_some() {
            line.trim_ascii_end().len()
        } else {
            0
        };
        Some(FileSpan::new(self.id?, Span::new(0, length).shifted(self.span().start)))
    }

    pub(crate) fn template(&self) -> &Arc<Template> {
        let parse = || Arc::new(Template::of_file(self.id, self.content.bytes(), library()));
        self.template.get_or_init(parse)
    }

    /// The map that it holds as YAML. The cache shares it, so it must be copied before it is changed.
    pub(crate) fn data(&self) -> Result<&Value, &Fault> {
        let data = self.data.get_or_init(|| match self.content.text() {
            Some(text) => yaml::read_file(self.id, text),
            None => yaml::read_file(
                self.id,
                &manifix_template::utf8::same_length_string(self.content.bytes()),
            ),
        });
        data.as_ref().map_err(|fault| &**fault)
    }

    /// The content as a template sees it in `.Files`.
    pub(crate) fn as_bytes(&self) -> &Value {
        self.as_bytes.get_or_init(|| {
            let origin = Origin::copy_of(Role::File, Site::new(self.id, self.span()));
            Value::new(Data::Bytes(Text::new(self.bytes(), origin)), origin.rewritten())
        })
    }

    pub(crate) fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| Schema::compile(self.bytes()))
    }

    pub(crate) fn archive(&self) -> Result<&[ChartFile], ArchiveProblem> {
        let files = self.archive.get_or_init(|| {
            let files = unpack(self.content.bytes())?.into_iter().map(|file| ChartFile {
                name: file.path,
                source: Arc::new(Self::new(None, file.content)),
            });
            Ok(files.collect())
        });
        files.as_deref().map_err(Clone::clone)
    }
}
