//! Finds CRDs, and decides which of them apply to a manifest.
//!
//! A manifest is judged by the CRDs of the context files, and then by its own. A CRD that does not parse defines
//! nothing. One that the server would refuse is used as it is, except within its own text: there its faults are
//! already reported, and must not show a second time as faults of its resources.

use std::sync::Arc;

use manifix_check::{Cause, Checker, Finding, list};
use manifix_crd::CustomResourceDefinition;
use manifix_custom::is_definition;
use manifix_diagnostic::{FileDiagnostic, FileId, Files, LineIndex, Place, Span};
use manifix_filetype::CRD_KIND;
use manifix_yaml::{Document, Node, SyntaxError, split_documents};

use crate::cluster::Cluster;
use crate::workspace::Entry;
use crate::{Role, Workspace};

/// The only API version whose CRDs are read. Earlier ones need not have a schema for each of their versions.
pub const CRD_API_VERSION: &str = CustomResourceDefinition::API_VERSION;

/// What a host should tell the user of a file that was given for its CRDs.
#[derive(Debug, Default)]
pub struct CrdReport {
    /// How many CRDs were read.
    pub count: usize,
    /// Of the first document that may hold a CRD and does not parse, such as "line 3: …".
    pub syntax_error: Option<String>,
    /// Whether CRDs of another API version were passed over.
    pub has_other_versions: bool,
    /// The errors that may make verdicts by these CRDs wrong.
    pub errors: Vec<FileDiagnostic>,
}

impl Workspace {
    /// Reads and checks the CRDs of `file`. What is read is kept, so that the file is parsed only once.
    pub fn report_on_crds(&self, file: FileId) -> CrdReport {
        let text = self.text(file);
        let mut report = CrdReport::default();
        let mut crds = Vec::new();
        let mut faults = Vec::new();
        for parsed in parse_candidates(text) {
            if let Err(error) = &parsed {
                let line = LineIndex::new(text).position(error.span.start).line;
                report
                    .syntax_error
                    .get_or_insert(format!("line {line}: {}", error.problem));
            }
            report.has_other_versions |= objects_of(&parsed).into_iter().any(is_crd_of_other_version);
            for (crd, crd_faults) in checked_crds(&self.built_in.checker, &parsed) {
                crds.push(read_crd(crd));
                faults.extend(crd_faults);
            }
        }
        report.count = crds.len();
        self.entry(file).crds.get_or_init(|| crds);

        // Only a full check has the causes and the fixes. It is rare enough to be worth another parse.
        if !faults.is_empty() {
            report.errors = self.check(file);
            let is_about_a_fault = |span: Span| faults.iter().any(|faults: &Faults| faults.may_show_at(span));
            report
                .errors
                .retain(|found| found.is_error() && is_about_a_fault(found.span.span()));
        }
        report
    }

    /// The cluster that the manifests in `text` are judged by.
    pub(crate) fn cluster_for(&self, text: &str) -> Arc<Cluster> {
        let cluster = self.cache.cluster.get_or_init(|| self.cluster_with_context());
        let candidates: Vec<&str> = candidates(text).map(|span| span.of(text)).collect();
        if candidates.is_empty() {
            return cluster.clone();
        }
        // The key holds only these documents, so that typing in a resource does not compile its CRD again.
        let key = candidates.join("\n---\n");
        let with_own_crds = |key: &str| cluster.with_crds(&faultless_crds(&cluster.checker, key));
        cluster
            .with_own_crds
            .get_all([key.as_str()].into_iter(), with_own_crds)
            .remove(0)
    }

    fn cluster_with_context(&self) -> Arc<Cluster> {
        let context = self.entries().filter(|entry| entry.file.role == Role::Context);
        let crds: Vec<&CustomResourceDefinition> = context.flat_map(crds_of).collect();
        if crds.is_empty() {
            return self.built_in.clone();
        }
        Arc::new(self.built_in.with_crds(crds))
    }
}

pub(crate) fn read_crd(crd: Node) -> CustomResourceDefinition {
    CustomResourceDefinition::from_json(&crd.to_json())
}

fn crds_of(entry: &Entry) -> &[CustomResourceDefinition] {
    entry.crds.get_or_init(|| {
        let mut crds = Vec::new();
        for parsed in parse_candidates(&entry.file.text) {
            crds.extend(crds_in(&parsed).into_iter().map(read_crd));
        }
        crds
    })
}

fn faultless_crds(checker: &Checker, text: &str) -> Vec<CustomResourceDefinition> {
    let mut crds = Vec::new();
    for parsed in parse_candidates(text) {
        for (crd, faults) in checked_crds(checker, &parsed) {
            if faults.is_none() {
                crds.push(read_crd(crd));
            }
        }
    }
    crds
}

type Parsed<'a> = Result<Document<'a>, SyntaxError>;

/// The documents that may hold a CRD. Most texts have none, and are then not even split.
fn candidates(text: &str) -> impl Iterator<Item = Span> {
    let spans = if text.contains(CRD_KIND) {
        split_documents(text)
    } else {
        Vec::new()
    };
    spans.into_iter().filter(|span| span.of(text).contains(CRD_KIND))
}

fn parse_candidates(text: &str) -> impl Iterator<Item = Parsed<'_>> {
    candidates(text).map(|span| Document::parse(text, span))
}

fn objects_of<'a>(parsed: &'a Parsed) -> Vec<Node<'a>> {
    parsed.as_ref().map(list::objects).unwrap_or_default()
}

pub(crate) fn crds_in<'a>(parsed: &'a Parsed) -> Vec<Node<'a>> {
    let mut objects = objects_of(parsed);
    objects.retain(|&object| is_definition(object));
    objects
}

fn is_crd_of_other_version(object: Node) -> bool {
    let is_crd = object.get("kind").and_then(Node::as_str) == Some(CRD_KIND);
    is_crd && !is_definition(object) && names_its_kind(object)
}

/// A CRD that names neither its group nor its kind is a patch for Kustomize. It defines nothing.
fn names_its_kind(crd: Node) -> bool {
    crd.at("spec.group").is_some() || crd.at("spec.names").is_some()
}

/// Each CRD of a document, with its faults if it has any.
fn checked_crds<'a>(checker: &'a Checker, parsed: &'a Parsed<'a>) -> Vec<(Node<'a>, Option<Faults>)> {
    let crds = crds_in(parsed);
    let findings = if crds.is_empty() {
        Vec::new()
    } else {
        checker.check(parsed)
    };
    crds.into_iter().map(|crd| (crd, Faults::of(crd, &findings))).collect()
}

/// Where a CRD has errors that bear on its resources.
struct Faults {
    crd: Span,
    /// The parts of it in which an error does not count.
    harmless: Vec<Span>,
}

impl Faults {
    fn of(crd: Node, findings: &[Finding]) -> Option<Self> {
        // `metadata` and `status` say nothing of the kind.
        let asides = ["metadata", "status"].into_iter().filter_map(|name| crd.entry(name));
        let mut harmless: Vec<Span> = asides.map(|entry| entry.span()).collect();
        // A CRD that is only too new for this version of Kubernetes still describes its kind.
        for finding in findings {
            if let Cause::FieldOfOtherRelease { entry, .. } = finding.cause {
                harmless.push(entry.span());
            }
        }
        let faults = Self {
            crd: crd.span(),
            harmless,
        };
        let has_error = findings
            .iter()
            .any(|finding| finding.is_error() && faults.may_show_at(finding.span));
        (has_error && names_its_kind(crd)).then_some(faults)
    }

    fn may_show_at(&self, span: Span) -> bool {
        self.crd.contains(span) && !self.harmless.iter().any(|part| part.contains(span))
    }
}
