//! The cluster that manifests are judged by: the built-in kinds of one version, some of the catalogue's, and the kinds
//! of some CRDs.

use std::sync::OnceLock;

use manifix_assist::Assistant;
use manifix_catalogue::Catalogue;
use manifix_check::Checker;
use manifix_descriptions::Descriptions;
use manifix_schema::Schema;
#[cfg(feature = "full")]
use {
    crate::check::CheckedDocument, crate::definitions::Crd, crate::memo::SharedMemo, manifix_custom::InstalledCrds,
    std::sync::Arc,
};

use crate::Workspace;
use crate::catalogue::Selection;
use crate::memo::Memo;
use crate::secrets::Screened;

pub(crate) struct Cluster {
    pub(crate) checker: Checker,
    pub(crate) catalogued: Selection,
    /// Those of its custom kinds. They are gathered when help first needs them.
    descriptions: OnceLock<Descriptions>,
    /// Which objects are Secrets, in the text that was searched for them last.
    pub(crate) screened: Memo<Screened>,
    #[cfg(feature = "full")]
    pub(crate) installed: InstalledCrds,
    /// The documents that charts have rendered.
    #[cfg(feature = "full")]
    pub(crate) rendered: SharedMemo<CheckedDocument>,
    /// The objects that overlays have built.
    #[cfg(feature = "full")]
    pub(crate) built: SharedMemo<CheckedDocument>,
}

impl Cluster {
    pub(crate) fn new(schema: Schema) -> Self {
        #[cfg(not(feature = "full"))]
        let checker = Checker::without_cel_kinds(schema);
        // The extension is needed even without any CRD, because it also checks CRDs themselves.
        #[cfg(feature = "full")]
        let checker = Checker::new(schema).with_extension(Arc::new(InstalledCrds::default()));
        Self::of(checker, Selection::new())
    }

    fn of(checker: Checker, catalogued: Selection) -> Self {
        Self {
            checker,
            catalogued,
            descriptions: OnceLock::new(),
            screened: Memo::default(),
            #[cfg(feature = "full")]
            installed: InstalledCrds::default(),
            #[cfg(feature = "full")]
            rendered: SharedMemo::default(),
            #[cfg(feature = "full")]
            built: SharedMemo::default(),
        }
    }

    /// A cluster that knows these kinds of the catalogue too.
    #[cfg(not(feature = "full"))]
    pub(crate) fn with_catalogued(&self, catalogue: &Catalogue, catalogued: Selection) -> Self {
        let schema = self.schema_with(catalogue, &catalogued);
        Self::of(self.checker.extended(schema), catalogued)
    }

    /// A cluster that knows these kinds too. A CRD wins over the catalogue, and over an earlier CRD for its kind.
    #[cfg(feature = "full")]
    pub(crate) fn with_crds(&self, catalogue: &Catalogue, catalogued: Selection, crds: &[Arc<Crd>]) -> Self {
        let mut schema = self.schema_with(catalogue, &catalogued);
        let mut installed = self.installed.clone();
        for crd in crds {
            installed.install(&mut schema, crd);
        }
        let checker = self
            .checker
            .extended(schema)
            .with_extension(Arc::new(installed.clone()));
        Self {
            installed,
            ..Self::of(checker, catalogued)
        }
    }

    fn schema_with(&self, catalogue: &Catalogue, catalogued: &Selection) -> Schema {
        let mut schema = self.checker.schema().clone();
        for &kind in catalogued {
            catalogue.install(kind, &mut schema);
        }
        schema
    }

    pub(crate) fn assistant<'a>(&'a self, workspace: &'a Workspace) -> Assistant<'a> {
        let custom = self.descriptions.get_or_init(|| {
            #[cfg(feature = "full")]
            let mut descriptions = self.installed.descriptions().clone();
            #[cfg(not(feature = "full"))]
            let mut descriptions = Descriptions::default();
            workspace.catalogue.describe(&self.catalogued, &mut descriptions);
            descriptions
        });
        Assistant::new(self.checker.schema(), workspace.descriptions.as_deref()).with_custom(custom)
    }
}
