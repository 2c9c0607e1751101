//! The one place that decides what a document or a file is, and so whether it may be checked and edited.

mod header;
mod other_tools;

use manifix_diagnostic::Diagnostic;
use manifix_yaml::outline::{self, Shape};
use manifix_yaml::{Document, Node, SyntaxError};

use crate::rules::input::{SOPS_PREFIX, merge_conflict, template, web_page};
use crate::{Checker, Finding, list};
use header::Header;

/// What a document or a file holds. The order matters: the content of a file is the greatest among its documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    /// No object: blank lines, comments, or an empty `List`.
    Nothing,
    /// Input for another program, such as Helm's values, a kubeconfig or a CI workflow.
    OtherTool,
    /// A page that was saved in place of the file that it shows.
    WebPage,
    /// Kubernetes objects, however damaged.
    Manifest,
    /// Part of an object, for Kustomize to merge into another.
    Patch,
    /// Text that Helm or a like tool has yet to render.
    Template,
    /// Objects that SOPS has encrypted.
    Encrypted,
    /// Text with the markers of a merge conflict.
    Conflict,
}

/// The answer of [`Checker::classify`].
pub struct Classified {
    pub content: Content,
    /// The one diagnostic to show in place of all the findings, if the content explains them, as a template does.
    pub explanation: Option<Diagnostic>,
}

/// The keys by which a strategic merge patch says how it is merged.
const PATCH_DIRECTIVES: [&str; 4] = [
    "$patch",
    "$retainKeys",
    "$setElementOrder/",
    "$deleteFromPrimitiveList/",
];

impl Checker {
    /// Whether a CRD could define the API `group`: it has a dot, and is neither Kubernetes' own nor another tool's.
    pub fn may_be_custom_group(&self, group: &str) -> bool {
        let mut built_in = self.schema.kinds.iter().filter(|kind| !kind.custom);
        group.contains('.') && !other_tools::is_tool_group(group) && built_in.all(|kind| kind.group() != group)
    }

    /// What `document` is, given how it was `parsed` and what [`Checker::check`] found in it.
    pub fn classify(&self, document: &str, parsed: &Result<Document, SyntaxError>, findings: &[Finding]) -> Classified {
        let root = parsed.as_ref().ok().and_then(Document::root);
        if findings.is_empty() {
            let has_objects = root.is_some_and(|root| !is_empty_list(root));
            return Classified::as_is(if has_objects {
                Content::Manifest
            } else {
                Content::Nothing
            });
        }
        if let Some(explanation) = web_page::diagnostic(document) {
            return Classified::explained_by(Content::WebPage, explanation);
        }
        if let Some(explanation) = merge_conflict::diagnostic(document) {
            return Classified::explained_by(Content::Conflict, explanation);
        }
        if let Some(explanation) = template::diagnostic(&self.schema, document, findings) {
            return Classified::explained_by(Content::Template, explanation);
        }
        if other_tools::is_for_other_tool(&self.schema, document, &Header::read(document, root)) {
            return Classified::as_is(Content::OtherTool);
        }
        if is_encrypted(document) {
            return Classified::as_is(Content::Encrypted);
        }
        let is_patch = match parsed {
            // To the checker, a directive is an unknown field.
            Ok(_) => findings
                .iter()
                .any(|finding| is_patch_directive(finding.span.of(document))),
            Err(_) => has_patch_directive_line(document),
        };
        Classified::as_is(if is_patch { Content::Patch } else { Content::Manifest })
    }
}

impl Classified {
    /// The findings stay as they are.
    fn as_is(content: Content) -> Self {
        Self {
            content,
            explanation: None,
        }
    }

    fn explained_by(content: Content, explanation: Diagnostic) -> Self {
        Self {
            content,
            explanation: Some(explanation),
        }
    }
}

impl Content {
    /// Whether a search through a folder passes over such a file. It is not meant for kubectl as it stands.
    pub fn is_skipped_in_folders(self) -> bool {
        matches!(self, Self::Nothing | Self::OtherTool | Self::Patch | Self::Template)
    }
}

/// Whether SOPS or Ansible Vault has encrypted any of `text`, be it a manifest or not. One edit makes it unreadable.
pub fn is_encrypted(text: &str) -> bool {
    if text.starts_with("$ANSIBLE_VAULT;") {
        return true;
    }
    // A comment or a block scalar may merely quote such a value. The first test only saves time.
    text.contains(SOPS_PREFIX) && outline::structural_lines(text).any(|line| line.content.contains(SOPS_PREFIX))
}

fn is_empty_list(root: Node) -> bool {
    list::items_of(root).is_some_and(Node::is_empty)
}

/// `key` is as it is written, with any quotes.
fn is_patch_directive(key: &str) -> bool {
    let unquoted = key.trim_start_matches('"');
    PATCH_DIRECTIVES.iter().any(|directive| unquoted.starts_with(directive))
}

/// Looks for a directive in a document that does not parse.
fn has_patch_directive_line(document: &str) -> bool {
    outline::structural_lines(document).any(|line| {
        let key = Shape::read(line.content).key;
        key.is_some_and(|key| is_patch_directive(key.of(line.content)))
    })
}
