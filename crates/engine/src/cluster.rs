//! The cluster that manifests are judged by: the built-in kinds of one version, and the kinds of some CRDs.

use manifix_assist::Assistant;
use manifix_check::Checker;
use manifix_descriptions::Descriptions;
use manifix_schema::Schema;
#[cfg(feature = "full")]
use {manifix_crd::CustomResourceDefinition, manifix_custom::Catalog, std::sync::Arc};

use crate::check::CheckedDocument;
use crate::memo::Memo;
use crate::secrets::Screened;

/// It holds the results that depend on it, so they go when the CRDs change.
pub(crate) struct Cluster {
    pub(crate) checker: Checker,
    /// What was found in each document of the text that was checked last.
    pub(crate) checked: Memo<CheckedDocument>,
    /// Which objects are Secrets, in the text that was searched for them last.
    pub(crate) screened: Memo<Screened>,
    #[cfg(feature = "full")]
    catalog: Catalog,
    /// This cluster with the CRDs that the last text itself defined.
    #[cfg(feature = "full")]
    pub(crate) with_own_crds: Memo<Cluster>,
}

#[cfg(feature = "full")]
impl Cluster {
    pub(crate) fn new(schema: Schema) -> Self {
        // The catalog is needed even while it is empty, because it also checks CRDs themselves.
        let checker = Checker::new(schema).with_extension(Arc::new(Catalog::default()));
        Self::with_catalog(checker, Catalog::default())
    }

    /// A cluster that knows the kinds of `crds` too. Of two CRDs for one kind, the later one wins.
    pub(crate) fn with_crds<'a>(&self, crds: impl IntoIterator<Item = &'a CustomResourceDefinition>) -> Self {
        let mut schema = self.checker.schema().clone();
        let mut catalog = self.catalog.clone();
        for crd in crds {
            catalog.install(&mut schema, crd);
        }
        let checker = self.checker.extended(schema, Arc::new(catalog.clone()));
        Self::with_catalog(checker, catalog)
    }

    fn with_catalog(checker: Checker, catalog: Catalog) -> Self {
        Self {
            checker,
            catalog,
            checked: Memo::default(),
            screened: Memo::default(),
            with_own_crds: Memo::default(),
        }
    }

    pub(crate) fn assistant<'a>(&'a self, descriptions: Option<&'a Descriptions>) -> Assistant<'a> {
        Assistant::new(self.checker.schema(), descriptions).with_custom(self.catalog.descriptions())
    }
}

#[cfg(not(feature = "full"))]
impl Cluster {
    pub(crate) fn new(schema: Schema) -> Self {
        Self {
            checker: Checker::new(schema),
            checked: Memo::default(),
            screened: Memo::default(),
        }
    }

    pub(crate) fn assistant<'a>(&'a self, descriptions: Option<&'a Descriptions>) -> Assistant<'a> {
        Assistant::new(self.checker.schema(), descriptions)
    }
}
