//! Teaches an engine custom kinds: those that the host gives, and those that a text itself defines.

use std::sync::Arc;

use manifix_custom::{Catalog, is_definition};
use manifix_diagnostic::{LineIndex, Span};
use manifix_yaml::{Document, Node, Problem, split_documents};
use serde_json::Value as Json;

use crate::Engine;
use crate::memo::Memo;

/// CustomResourceDefinitions, read for [`Engine::with_crds`].
#[derive(Clone, Debug, Default)]
pub struct Crds(Vec<Json>);

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct UnreadableCrd {
    line: usize,
    problem: Problem,
}

impl Crds {
    /// Takes each `apiextensions.k8s.io/v1` CRD in `text`, and passes over other objects.
    ///
    /// # Errors
    ///
    /// Where a document that seems to hold a CRD first fails to parse. The other documents are read all the same.
    pub fn read(&mut self, text: &str) -> Result<(), UnreadableCrd> {
        let mut outcome = Ok(());
        for span in candidates(text) {
            match Document::parse(text, span) {
                Ok(document) => self.0.extend(definitions(&document).map(Node::to_json)),
                Err(error) => {
                    let line = LineIndex::new(text).position(error.span.start).line;
                    outcome = outcome.and(Err(UnreadableCrd {
                        line,
                        problem: error.problem,
                    }));
                }
            }
        }
        outcome
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) catalog: Catalog,
    /// The engine for the CRDs that the last text defined.
    extended: Memo<Engine>,
}

impl Engine {
    /// An engine that knows the kinds of `crds` too.
    #[must_use]
    pub fn with_crds(&self, crds: &Crds) -> Self {
        let (mut schema, mut catalog) = (self.checker.schema().clone(), self.custom.catalog.clone());
        crds.0.iter().for_each(|crd| catalog.install(&mut schema, crd));
        let mut engine = Self::judging_by(self.checker.extended(schema, Arc::new(catalog.clone())));
        engine.custom.catalog = catalog;
        engine
    }

    /// Lends the engine that also knows the CRDs in `text`.
    pub(crate) fn for_text<T>(&self, text: &str, work: impl FnOnce(&Self) -> T) -> T {
        let documents: Vec<_> = candidates(text).map(|span| span.of(text)).collect();
        if documents.is_empty() {
            return work(self);
        }
        let joined = documents.join("\n---\n");
        work(
            &self.custom.extended.all([joined.as_str()].into_iter(), |crds| {
                self.with_crds(&self.sound_crds(crds))
            })[0],
        )
    }

    /// A CRD that the server would refuse defines nothing, and its faults must not show again in its resources.
    fn sound_crds(&self, text: &str) -> Crds {
        let mut crds = Crds::default();
        for span in split_documents(text) {
            let parsed = Document::parse(text, span);
            let findings = self.checker.check(&parsed);
            let errors = || findings.iter().filter(|found| found.is_error());
            let is_sound = |crd: &Node| errors().all(|error| !crd.span().contains(error.span));
            crds.0
                .extend(parsed.iter().flat_map(definitions).filter(is_sound).map(Node::to_json));
        }
        crds
    }
}

/// The documents that may hold a CRD.
fn candidates(text: &str) -> impl Iterator<Item = Span> {
    const KIND: &str = "CustomResourceDefinition";
    let spans = if text.contains(KIND) {
        split_documents(text)
    } else {
        Vec::new()
    };
    spans.into_iter().filter(|span| span.of(text).contains(KIND))
}

fn definitions<'a>(document: &'a Document) -> impl Iterator<Item = Node<'a>> {
    objects(document).filter(|&object| is_definition(object))
}

/// The document's root or, if that is a `List`, its items.
pub(crate) fn objects<'a>(document: &'a Document) -> impl Iterator<Item = Node<'a>> {
    let is_list = |root: &Node| {
        root.get("kind")
            .and_then(Node::as_str)
            .is_some_and(|kind| kind.ends_with("List"))
    };
    let items = document.root().filter(is_list).and_then(|list| list.get("items"));
    items
        .into_iter()
        .flat_map(Node::items)
        .chain(document.root().filter(|_| items.is_none()))
}
