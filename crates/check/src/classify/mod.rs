//! The one place that decides what a document or a file is, and so whether it may be judged and written.

mod header;
mod kustomization;
mod other_tools;

pub use kustomization::patch_paths;

use manifix_diagnostic::Diagnostic;
use manifix_yaml::outline::{self, Shape};
use manifix_yaml::{Document, Node, SyntaxError};

use crate::rules::input::{SOPS_VALUE, merge_conflict, template, web_page};
use crate::{Checker, Finding};
use header::Header;

/// What a document or a file holds. A file is the last of these that any of its documents is.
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
    Template,
    /// Objects that SOPS has encrypted.
    Encrypted,
    Conflict,
}

pub struct Classified {
    pub content: Content,
    /// The one diagnostic that stands for all the findings, if what the document is explains them.
    pub cause: Option<Diagnostic>,
}

/// The keys by which a strategic merge patch says how it is merged.
const PATCH_DIRECTIVES: [&str; 4] = [
    "$patch",
    "$retainKeys",
    "$setElementOrder/",
    "$deleteFromPrimitiveList/",
];

impl Checker {
    /// What `document` is, given how it was `parsed` and what [`Checker::check`] found in it.
    pub fn classify(&self, document: &str, parsed: &Result<Document, SyntaxError>, findings: &[Finding]) -> Classified {
        let plain = |content| Classified { content, cause: None };
        let explained = |content, cause| Classified {
            content,
            cause: Some(cause),
        };
        if findings.is_empty() {
            let root = parsed.as_ref().ok().and_then(Document::root);
            return plain(if root.is_none_or(is_empty_list) {
                Content::Nothing
            } else {
                Content::Manifest
            });
        }
        if let Some(cause) = web_page::diagnostic(document) {
            return explained(Content::WebPage, cause);
        }
        if let Some(cause) = merge_conflict::diagnostic(document) {
            return explained(Content::Conflict, cause);
        }
        if let Some(cause) = template::diagnostic(&self.schema, document, findings) {
            return explained(Content::Template, cause);
        }
        let header = Header::read(document, parsed);
        plain(if other_tools::owns(&self.schema, document, &header) {
            Content::OtherTool
        } else if is_encrypted(document) {
            Content::Encrypted
        } else if has_patch_directive(document, parsed.is_ok(), findings) {
            Content::Patch
        } else {
            Content::Manifest
        })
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
    let is_sops_value = |line: outline::Line| line.content.contains(SOPS_VALUE);
    text.starts_with("$ANSIBLE_VAULT;")
        || (text.contains(SOPS_VALUE) && outline::structural_lines(text).any(is_sops_value))
}

fn is_empty_list(root: Node) -> bool {
    let is_list = root
        .get("kind")
        .and_then(Node::as_str)
        .is_some_and(|kind| kind.ends_with("List"));
    is_list && root.entry("items").is_some_and(|items| items.value.is_empty())
}

fn has_patch_directive(document: &str, parses: bool, findings: &[Finding]) -> bool {
    let is_directive = |key: &str| {
        PATCH_DIRECTIVES
            .iter()
            .any(|name| key.trim_start_matches('"').starts_with(name))
    };
    if parses {
        return findings.iter().any(|finding| is_directive(finding.span.of(document)));
    }
    let mut keys =
        outline::structural_lines(document).filter_map(|it| Some(Shape::read(it.content).key?.of(it.content)));
    keys.any(is_directive)
}
