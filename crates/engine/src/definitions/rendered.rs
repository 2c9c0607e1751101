//! The CRDs that the output of a chart or an overlay is judged by: its own, and then those of the workspace.

use std::sync::Arc;

use manifix_diagnostic::FileId;

use super::Manifests;
use super::read::{self, CrdDocument, Definition};
use crate::Workspace;
use crate::catalogue::{Kinds, Mentions};
use crate::cluster::Cluster;
use crate::memo::SharedMemo;

/// The CRDs that one output holds.
#[derive(Clone, Default)]
pub(crate) struct RenderedCrds(Vec<Definition>);

/// So that a CRD that many overlays build is read and compiled once.
#[derive(Default)]
pub(crate) struct RenderedCrdMemo(SharedMemo<CrdDocument>);

impl Workspace {
    /// The CRDs in `texts`, each of which holds any number of documents.
    pub(crate) fn rendered_crds<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> RenderedCrds {
        let mut definitions = Vec::new();
        for text in texts {
            for span in read::candidates(text) {
                let document = self.cache.rendered_crds.0.get(span.of(text), CrdDocument::read);
                definitions.extend(document.definitions());
            }
        }
        RenderedCrds(definitions)
    }

    /// The cluster for one `document` of an output. Of other files' CRDs, those nearest to `project_file` win.
    pub(crate) fn cluster_for_rendered(
        &self,
        project_file: FileId,
        crds: &RenderedCrds,
        document: &str,
    ) -> Arc<Cluster> {
        let mentions = Mentions::of(document);
        let groups = mentions.groups_among(self.crd_index().groups.keys());
        let catalogued = self.select_for_mentions(&mentions, Kinds::Mentioned);
        let is_mentioned = |definition: &&Definition| mentions.has_group(definition.group());
        let manifests = Manifests {
            entry: self.entry(project_file),
            mentions: &mentions,
            own: crds.0.iter().filter(is_mentioned).cloned().collect(),
        };
        self.cluster_with(Some(manifests), &groups, catalogued)
    }
}
