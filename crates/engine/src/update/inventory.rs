//! Lists the objects of a workspace, with what is needed to pair them and to find them again.

use std::path::PathBuf;
use std::sync::Arc;

use manifix_check::list;
use manifix_diagnostic::{FileId, FileSpan, Files, Span};
use manifix_filetree::normalized;
use manifix_filetype::Language;
use manifix_yaml::{Document, Node, split_documents};

use super::projects::Output;
use crate::Workspace;
use crate::cluster::Cluster;
use crate::rules::too_large;

#[derive(Default)]
pub(crate) struct Inventory {
    pub(super) streams: Vec<Stream>,
    pub(super) documents: Vec<DocumentRef>,
    pub(super) objects: Vec<Object>,
    /// The first syntax error of each document of a plain file that seems to be an object.
    syntax_errors: Vec<FileSpan>,
}

/// A text that would be handed to kubectl.
pub(super) struct Stream {
    /// Of the file, or of the project's folder.
    pub(super) path: PathBuf,
    pub(super) source: Source,
}

pub(super) enum Source {
    File(FileId),
    Project(Output),
}

pub(super) struct DocumentRef {
    /// An index into [`Inventory::streams`].
    pub(super) stream: usize,
    pub(super) span: Span,
}

pub(super) struct Object {
    pub(super) identity: Identity,
    /// `None` if it is left to the command line, or if the kind has none.
    pub(super) namespace: Option<String>,
    /// An index into [`Inventory::documents`].
    pub(super) document: usize,
    /// Its index among the objects of that document, which may be a List.
    pub(super) position: usize,
}

/// What tells an object from the others in its namespace.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    pub(super) group: String,
    pub(super) kind: String,
    pub(super) name: String,
}

/// What one text holds. It is kept while the text stays the same, so that an edit has only its own file parsed again.
#[derive(Default)]
pub(crate) struct Contents {
    documents: Vec<(Span, Vec<WrittenObject>)>,
    syntax_errors: Vec<Span>,
}

struct WrittenObject {
    identity: Identity,
    namespace: Option<String>,
    may_have_namespace: bool,
    position: usize,
}

impl Workspace {
    /// Where the syntax errors are that keep objects out of a comparison. It is quicker than checking the files.
    pub fn unparsed_documents(&self) -> &[FileSpan] {
        &self.inventory().syntax_errors
    }

    pub(super) fn inventory(&self) -> &Inventory {
        self.cache.of_inputs.inventory.get_or_init(|| {
            let streams = self.streams();
            let texts = streams.iter().map(|stream| stream.text(self));
            let all_contents = self.cache.contents.get_all(texts, |text| Contents::of(self, text));
            let mut inventory = Inventory::default();
            for (stream, contents) in streams.into_iter().zip(all_contents) {
                inventory.add(self, stream, &contents);
            }
            inventory
        })
    }

    fn streams(&self) -> Vec<Stream> {
        let outputs = self.outputs();
        let built = super::projects::files_of_overlays(&outputs);
        let mut streams = Vec::new();
        for entry in self.inputs_in(Language::Yaml) {
            let is_plain = !built.contains(&entry.id) && self.content_by_layout(entry.id).is_none();
            if is_plain && too_large(&entry.file.text).is_none() {
                streams.push(Stream {
                    path: normalized(&entry.file.path),
                    source: Source::File(entry.id),
                });
            }
        }
        streams.extend(outputs.into_iter().map(|output| Stream {
            path: output.project.folder.clone(),
            source: Source::Project(output),
        }));
        streams
    }
}

impl Contents {
    fn of(workspace: &Workspace, text: &str) -> Self {
        let mut contents = Self::default();
        for span in split_documents(text) {
            if !span.of(text).contains("apiVersion") {
                continue;
            }
            match Document::parse(text, span) {
                Ok(document) => contents.documents.push((span, written_objects(workspace, &document))),
                Err(error) => contents.syntax_errors.push(error.span),
            }
        }
        contents
    }
}

fn written_objects(workspace: &Workspace, document: &Document) -> Vec<WrittenObject> {
    let mut objects = Vec::new();
    for (position, node) in list::objects(document).into_iter().enumerate() {
        objects.extend(identity_of(node).map(|identity| WrittenObject {
            identity,
            namespace: text_at(node, "metadata.namespace").map(str::to_owned),
            may_have_namespace: may_have_namespace(workspace, node),
            position,
        }));
    }
    objects
}

impl Inventory {
    fn add(&mut self, workspace: &Workspace, stream: Stream, contents: &Contents) {
        if let Source::File(file) = stream.source {
            let places = contents.syntax_errors.iter().map(|&span| FileSpan::new(file, span));
            self.syntax_errors.extend(places);
        }
        let given_namespace = stream.output().and_then(|output| output.given_namespace(workspace));
        for (span, objects) in &contents.documents {
            for written in objects {
                let namespace = written.namespace.as_deref().or(given_namespace);
                self.objects.push(Object {
                    identity: written.identity.clone(),
                    namespace: namespace.filter(|_| written.may_have_namespace).map(str::to_owned),
                    document: self.documents.len(),
                    position: written.position,
                });
            }
            self.documents.push(DocumentRef {
                stream: self.streams.len(),
                span: *span,
            });
        }
        self.streams.push(stream);
    }

    pub(super) fn stream_of(&self, object: &Object) -> &Stream {
        &self.streams[self.documents[object.document].stream]
    }

    /// The text of the document that `object` is in.
    pub(super) fn text_of<'a>(&'a self, workspace: &'a Workspace, object: &Object) -> &'a str {
        let span = self.documents[object.document].span;
        span.of(self.stream_of(object).text(workspace))
    }
}

impl Stream {
    pub(super) fn text<'a>(&'a self, workspace: &'a Workspace) -> &'a str {
        match &self.source {
            Source::File(file) => workspace.text(*file),
            Source::Project(output) => &output.rendered.text,
        }
    }

    pub(super) fn output(&self) -> Option<&Output> {
        match &self.source {
            Source::File(_) => None,
            Source::Project(output) => Some(output),
        }
    }

    /// The place to edit for a span of its text.
    pub(super) fn place(&self, span: Span) -> FileSpan {
        match &self.source {
            Source::File(file) => FileSpan::new(*file, span),
            Source::Project(output) => output.place(span),
        }
    }

    /// The cluster that one of its documents is judged by.
    pub(super) fn cluster(&self, workspace: &Workspace, document: &str) -> Arc<Cluster> {
        match &self.source {
            Source::File(file) => workspace.cluster_for(workspace.entry(*file)),
            Source::Project(output) => output.cluster(workspace, document),
        }
    }
}

fn text_at<'a>(object: Node<'a>, path: &str) -> Option<&'a str> {
    object.at(path)?.as_str().filter(|text| !text.is_empty())
}

/// `None` for an object without a name, which cannot be applied.
fn identity_of(object: Node) -> Option<Identity> {
    let api_version = text_at(object, "apiVersion")?;
    Some(Identity {
        group: api_version.split_once('/').map_or("", |(group, _)| group).to_owned(),
        kind: text_at(object, "kind")?.to_owned(),
        name: text_at(object, "metadata.name")?.to_owned(),
    })
}

/// The server ignores the namespace of a kind that has none.
fn may_have_namespace(workspace: &Workspace, object: Node) -> bool {
    let header = |name| text_at(object, name).unwrap_or_default();
    let kind = workspace
        .built_in
        .checker
        .schema()
        .kind(header("apiVersion"), header("kind"));
    kind.is_none_or(|kind| kind.namespaced)
}
