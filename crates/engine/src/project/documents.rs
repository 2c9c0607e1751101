//! Checks one document of a project's output, as a manifest is checked.

use std::sync::Arc;

use manifix_check::Finding;
use manifix_diagnostic::{RuleCode, Severity};

use super::Project;
use crate::check::{CheckedDocument, check_document, check_document_with};
use crate::cluster::Cluster;
use crate::definitions::RenderedCrds;
use crate::{Role, Workspace};

/// A document of an output, after parse, check, repair and gate. Its spans count from its own start.
#[derive(Clone)]
pub(super) struct RenderedDocument {
    pub(super) cluster: Arc<Cluster>,
    pub(super) checked: Arc<CheckedDocument>,
}

impl Workspace {
    /// `crds` are those of the same output. Equal documents are checked once, whichever projects they come from.
    pub(super) fn check_rendered(&self, project: &Project, crds: &RenderedCrds, document: &str) -> RenderedDocument {
        let cluster = self.cluster_for_rendered(project.file, crds, document);
        let check = |document: &str| check_document(&cluster.checker, document, Role::Input);
        let checked = cluster.rendered.get(document, check);
        RenderedDocument { cluster, checked }
    }

    /// As [`Self::check_rendered`], for an object of an overlay. Flux may yet fill in its placeholders.
    pub(super) fn check_built(&self, project: &Project, crds: &RenderedCrds, document: &str) -> RenderedDocument {
        let cluster = self.cluster_for_rendered(project.file, crds, document);
        let check =
            |document: &str| check_document_with(&cluster.checker, document, Role::Found, may_repair_change_verdict);
        let checked = cluster.built.get(document, check);
        RenderedDocument { cluster, checked }
    }
}

/// An overlay's mistakes are searched for in its sources. Of a built object, `repair` only has a say in how grave the
/// findings are, which is settled if there is a plain error and nothing that may yet be filled in.
fn may_repair_change_verdict(document: &str, findings: &[Finding]) -> bool {
    let is_plain_error = |finding: &Finding| finding.severity() == Severity::Error;
    let is_open = |finding: &Finding| {
        finding.rule.code == RuleCode::Placeholder || (finding.is_error() && !is_plain_error(finding))
    };
    !findings.iter().any(is_plain_error) || findings.iter().any(is_open) || document.contains("{{")
}
