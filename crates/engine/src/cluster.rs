//! The cluster that manifests are judged by: the built-in kinds of one version, and the kinds of some CRDs.

use manifix_assist::Assistant;
use manifix_check::Checker;
use manifix_descriptions::Descriptions;
use manifix_schema::Schema;
#[cfg(feature = "full")]
use {
    crate::check::CheckedDocument,
    crate::definitions::{Crd, Selection},
    crate::memo::SharedMemo,
    manifix_custom::InstalledCrds,
    std::sync::Arc,
};

use crate::memo::Memo;
use crate::secrets::Screened;

pub(crate) struct Cluster {
    pub(crate) checker: Checker,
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

#[cfg(feature = "full")]
impl Cluster {
    pub(crate) fn new(schema: Schema) -> Self {
        // The extension is needed even without any CRD, because it also checks CRDs themselves.
        let checker = Checker::new(schema).with_extension(Arc::new(InstalledCrds::default()));
        Self {
            checker,
            installed: InstalledCrds::default(),
            rendered: SharedMemo::default(),
            built: SharedMemo::default(),
            screened: Memo::default(),
        }
    }

    /// A cluster that knows these kinds too. Of two CRDs for one kind, the later one wins.
    pub(crate) fn with_crds(&self, catalogued: &Selection, crds: &[Arc<Crd>]) -> Self {
        let mut schema = self.checker.schema().clone();
        let mut installed = self.installed.clone();
        for (crd, release) in &catalogued.crds {
            installed.install_from_catalogue(&mut schema, crd, release);
        }
        for crd in crds {
            installed.install(&mut schema, crd);
        }
        let checker = self.checker.extended(schema, Arc::new(installed.clone()));
        Self {
            checker,
            installed,
            rendered: SharedMemo::default(),
            built: SharedMemo::default(),
            screened: Memo::default(),
        }
    }

    pub(crate) fn assistant<'a>(&'a self, descriptions: Option<&'a Descriptions>) -> Assistant<'a> {
        Assistant::new(self.checker.schema(), descriptions).with_custom(self.installed.descriptions())
    }
}

#[cfg(not(feature = "full"))]
impl Cluster {
    pub(crate) fn new(schema: Schema) -> Self {
        Self {
            checker: Checker::new(schema),
            screened: Memo::default(),
        }
    }

    pub(crate) fn assistant<'a>(&'a self, descriptions: Option<&'a Descriptions>) -> Assistant<'a> {
        Assistant::new(self.checker.schema(), descriptions)
    }
}
