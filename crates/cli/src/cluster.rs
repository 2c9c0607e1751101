//! The engine that `--k8s` and `--crd` ask for.

use anyhow::{Context, Result, ensure};
use manifix_engine::{Crds, Diagnostic, Engine, SourceFile, Version};
use manifix_yaml::{Document, Node, split_documents};

use crate::args::Cluster;
use crate::{excerpt, source, terminal};

const CRD_VERSION: &str = "apiextensions.k8s.io/v1";

pub(crate) fn built_in(version: Version) -> Result<Engine> {
    Ok(Engine::new(manifix_schema::bundled_pack(version))?)
}

impl Cluster {
    pub(crate) fn engine(&self) -> Result<Engine> {
        let mut engine = built_in(self.k8s)?;
        for path in &self.crds {
            let mut crds = Crds::default();
            for source in source::read_all(std::slice::from_ref(path), source::MANIFESTS) {
                let file = source?.file;
                crds.read(&file.text)
                    .with_context(|| format!("cannot read the CRDs in {}", file.path))?;
                vet(&engine, &file)?;
            }
            ensure!(!crds.is_empty(), "{} holds no CRD of {CRD_VERSION}", path.display());
            engine = engine.with_crds(&crds);
        }
        Ok(engine)
    }
}

/// Names the faults of a broken CRD, which would else show only as those of its resources.
fn vet(engine: &Engine, file: &SourceFile) -> Result<()> {
    let documents = split_documents(&file.text)
        .into_iter()
        .filter_map(|span| Document::parse(&file.text, span).ok());
    let documents: Vec<_> = documents.collect();
    let (crds, others): (Vec<_>, Vec<_>) = documents
        .iter()
        .flat_map(definitions)
        .partition(|&crd| header(crd, "apiVersion") == CRD_VERSION);
    if !others.is_empty() {
        terminal::note(&format!(
            "{}: CRDs that are not of {CRD_VERSION} are passed over.",
            file.path
        ))?;
    }
    let mut found = errors(engine, &file.text, &crds);
    // A CRD that is only too new for `--k8s` still describes its kind.
    if !found.is_empty() && engine.version() != Version::NEWEST {
        found = errors(&built_in(Version::NEWEST)?, &file.text, &crds);
    }
    if found.is_empty() {
        return Ok(());
    }
    excerpt::print(&mut anstream::stderr(), &file.path, &file.text, &found)?;
    terminal::note(&format!(
        "{}: the server would refuse this CRD, so verdicts by it may be wrong.",
        file.path
    ))?;
    Ok(())
}

/// The CRDs of a document or of its `items`, in any API version. One that names no kind is a patch for Kustomize.
fn definitions<'a>(document: &'a Document) -> impl Iterator<Item = Node<'a>> {
    let items = document
        .root()
        .and_then(|root| root.get("items"))
        .into_iter()
        .flat_map(Node::items);
    let crds = document
        .root()
        .into_iter()
        .chain(items)
        .filter(|&it| header(it, "kind") == "CustomResourceDefinition");
    crds.filter(|crd| crd.at("spec.group").or(crd.at("spec.names")).is_some())
}

fn header<'a>(object: Node<'a>, name: &str) -> &'a str {
    object.get(name).and_then(Node::as_str).unwrap_or_default()
}

/// Those in `crds`, but for their `metadata` and `status`, which have no bearing on a resource.
fn errors(engine: &Engine, text: &str, crds: &[Node]) -> Vec<Diagnostic> {
    let is_in = |crd: &Node, error: &Diagnostic| {
        let mut asides = ["metadata", "status"].into_iter().filter_map(|name| crd.entry(name));
        crd.span().contains(error.span) && !asides.any(|aside| aside.span().contains(error.span))
    };
    let found = if crds.is_empty() {
        Vec::new()
    } else {
        engine.check(text)
    };
    found
        .into_iter()
        .filter(|found| found.is_error() && crds.iter().any(|crd| is_in(crd, found)))
        .collect()
}
