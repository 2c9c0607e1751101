//! Finds the CRDs in a text, and tells whether they have faults.

use std::sync::{Arc, OnceLock};

use manifix_check::{Cause, Checker, Finding, list};
use manifix_custom::is_definition;
use manifix_diagnostic::Span;
use manifix_filetype::CRD_KIND;
use manifix_yaml::{Document, Node, SyntaxError, outline, split_documents};

use super::Crd;

/// A document of an input that may hold CRDs. They are checked only once a file needs one.
pub(super) struct CrdDocument {
    text: String,
    names: Vec<Names>,
    /// False for a List, for a document that only mentions CRDs, and for two objects that lack the `---` between them.
    is_one_crd: bool,
    /// For each of `names`, its CRD, unless that has faults.
    faultless: OnceLock<Vec<Option<Arc<Crd>>>>,
}

struct Names {
    group: String,
    kind: String,
    versions: Vec<String>,
}

/// One CRD of a [`CrdDocument`].
#[derive(Clone)]
pub(super) struct Definition {
    document: Arc<CrdDocument>,
    index: usize,
}

impl CrdDocument {
    pub(super) fn read(text: &str) -> Self {
        let outline = without_schemas(text);
        let parse = |text| Document::parse(text, Span::new(0, str::len(text)));
        // An alias may lead into a schema.
        let parsed = parse(&outline).or_else(|_| parse(text));
        let is_one_crd = parsed.as_ref().is_ok_and(|document| {
            document.root().is_some_and(is_definition) && document.overwritten().next().is_none()
        });
        Self {
            is_one_crd,
            text: text.to_owned(),
            names: crds_in(&parsed).into_iter().map(Names::of).collect(),
            faultless: OnceLock::new(),
        }
    }

    pub(super) fn definitions(self: &Arc<Self>) -> Vec<Definition> {
        (0..self.names.len())
            .map(|index| Definition {
                document: self.clone(),
                index,
            })
            .collect()
    }

    fn check(&self, checker: &Checker, is_known_to_pass: bool) -> Vec<Option<Arc<Crd>>> {
        let parsed = Document::parse(&self.text, Span::new(0, self.text.len()));
        if is_known_to_pass {
            return crds_in(&parsed).into_iter().map(|crd| Some(read_crd(crd))).collect();
        }
        let crds = checked_crds(checker, &parsed).into_iter();
        crds.map(|(crd, faults)| faults.is_none().then(|| read_crd(crd)))
            .collect()
    }
}

/// Nearly all of a CRD is its schemas, which its names do not depend on.
fn without_schemas(text: &str) -> String {
    let mut outline = String::new();
    let mut schema_indent = None;
    for line in text.split_inclusive('\n') {
        let is_deeper = |indent: usize| line.as_bytes().iter().take(indent + 1).all(u8::is_ascii_whitespace);
        if schema_indent.is_some_and(is_deeper) {
            continue;
        }
        let content = line.trim_start_matches(' ');
        schema_indent = (content.trim_ascii_end() == "openAPIV3Schema:").then_some(line.len() - content.len());
        outline += line;
    }
    outline
}

/// Whether `documents`, which are the candidates of `text`, are CRDs, and it has no others.
pub(super) fn are_all_crds(text: &str, documents: &[Arc<CrdDocument>]) -> bool {
    let has_data = |span: &Span| outline::lines(span.of(text)).any(|line| line.has_data() && line.content != "---");
    let count = || split_documents(text).into_iter().filter(has_data).count();
    !documents.is_empty() && documents.iter().all(|document| document.is_one_crd) && count() == documents.len()
}

impl Names {
    fn of(crd: Node) -> Self {
        let string = |node: Option<Node>| node.and_then(Node::as_str).unwrap_or_default().to_owned();
        let versions = crd.at("spec.versions").into_iter().flat_map(Node::items);
        Self {
            group: string(crd.at("spec.group")),
            kind: string(crd.at("spec.names.kind")),
            versions: versions.map(|version| string(version.get("name"))).collect(),
        }
    }
}

impl Definition {
    fn names(&self) -> &Names {
        &self.document.names[self.index]
    }

    pub(super) fn group(&self) -> &str {
        &self.names().group
    }

    pub(super) fn kind(&self) -> &str {
        &self.names().kind
    }

    pub(super) fn has_version(&self, version: &str) -> bool {
        self.names().versions.iter().any(|name| name == version)
    }

    /// Checking a CRD takes long, so `is_known_to_pass` is asked first whether that has been done.
    pub(super) fn faultless_crd(&self, checker: &Checker, is_known_to_pass: &dyn Fn() -> bool) -> Option<Arc<Crd>> {
        let check = || self.document.check(checker, is_known_to_pass());
        let crds = self.document.faultless.get_or_init(check);
        // There are none if a schema does not parse.
        crds.get(self.index)?.clone()
    }
}

/// Every CRD in `text` that parses, with or without faults.
pub(super) fn all(text: &str) -> Vec<Arc<Crd>> {
    let mut crds = Vec::new();
    for parsed in parse_candidates(text) {
        crds.extend(crds_in(&parsed).into_iter().map(read_crd));
    }
    crds
}

pub(crate) fn read_crd(crd: Node) -> Arc<Crd> {
    Arc::new(Crd::from_json(&crd.to_json()))
}

pub(super) type Parsed<'a> = Result<Document<'a>, SyntaxError>;

/// The documents that may hold a CRD. Most texts have none, and are then not even split.
pub(super) fn candidates(text: &str) -> impl Iterator<Item = Span> {
    let spans = if text.contains(CRD_KIND) {
        split_documents(text)
    } else {
        Vec::new()
    };
    spans.into_iter().filter(|span| span.of(text).contains(CRD_KIND))
}

pub(super) fn parse_candidates(text: &str) -> impl Iterator<Item = Parsed<'_>> {
    candidates(text).map(|span| Document::parse(text, span))
}

pub(super) fn objects_of<'a>(parsed: &'a Parsed) -> Vec<Node<'a>> {
    parsed.as_ref().map(list::objects).unwrap_or_default()
}

pub(crate) fn crds_in<'a>(parsed: &'a Parsed) -> Vec<Node<'a>> {
    let mut objects = objects_of(parsed);
    objects.retain(|&object| is_definition(object));
    objects
}

pub(super) fn is_crd_of_other_version(object: Node) -> bool {
    let is_crd = object.get("kind").and_then(Node::as_str) == Some(CRD_KIND);
    is_crd && !is_definition(object) && names_its_kind(object)
}

/// A CRD that names neither its group nor its kind is a patch for Kustomize. It defines nothing.
fn names_its_kind(crd: Node) -> bool {
    crd.at("spec.group").is_some() || crd.at("spec.names").is_some()
}

/// Each CRD of a document, with its faults if it has any.
pub(super) fn checked_crds<'a>(checker: &'a Checker, parsed: &'a Parsed<'a>) -> Vec<(Node<'a>, Option<Faults>)> {
    let crds = crds_in(parsed);
    let findings = if crds.is_empty() {
        Vec::new()
    } else {
        checker.check(parsed)
    };
    crds.into_iter().map(|crd| (crd, Faults::of(crd, &findings))).collect()
}

/// Where a CRD has errors that bear on its resources.
pub(super) struct Faults {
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
            // So does one with a bad rule. On a resource, that rule is then not checked.
            if let Cause::Expression = finding.cause {
                harmless.push(finding.span);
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

    pub(super) fn may_show_at(&self, span: Span) -> bool {
        self.crd.contains(span) && !self.harmless.iter().any(|part| part.contains(span))
    }
}
