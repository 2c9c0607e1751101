//! Where an object stands among the files, and the way from its spans to a diagnostic.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, FileDiagnostic, FileId, FileSpan, Fix, Label, RuleId, SourceMap, Span};
use manifix_yaml::emit;

use super::summary::{Class, Object, Scalar, Summary, is_literal};

/// One document, as a host hands it over.
pub struct Source<'s> {
    pub summary: &'s Summary,
    /// Leads from the spans of the summary to the file.
    /// It is borrowed only for a finding, so it may be one that is made on first use.
    pub source_map: &'s dyn std::borrow::Borrow<SourceMap<FileSpan>>,
    /// If so, what seems to be missing from it may only be in the wrong place.
    pub has_errors: bool,
    pub file: FileId,
    pub scopes: Scopes,
}

/// The groups that a file is in, each within the next. Their numbers never fall from one source to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scopes {
    pub file: usize,
    /// The files that are most likely applied together.
    pub folder: usize,
    /// Folders that lie side by side.
    pub neighborhood: usize,
    /// All that is not marked as being for another cluster or another step of a tutorial.
    pub environment: usize,
}

/// What the files that are not plain manifests tell: kustomizations, patches and templates.
pub trait Surroundings {
    /// Whether one that may bear on `file` has the words of `text`, and so may supply what seems to be missing.
    fn mentions(&self, file: FileId, text: &str) -> bool;
    /// Whether a kustomization that may bear on `file` generates a ConfigMap or a Secret of this name.
    fn generates(&self, file: FileId, name: &str) -> bool;
    /// Whether such a kustomization sets a label with this key, which Kustomize does on both ends of a selector.
    fn sets_label(&self, file: FileId, key: &str) -> bool;
    /// Whether a kustomization that takes in `file` has `replacements`, which may overwrite any field of it.
    fn has_replacements(&self, file: FileId) -> bool;
    fn pairing(&self, one: FileId, other: FileId) -> Pairing;
}

/// Whether two files of a folder are applied together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// They are one file.
    Together,
    /// Nothing tells.
    Unknown,
    /// Their names show them to be variants, or a kustomization lists either, and so decides what goes together.
    Apart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    File,
    Folder,
    Neighborhood,
    Environment,
    Workspace,
}

impl Scope {
    /// Those in which evidence is sought, nearest first.
    pub(super) const FOR_EVIDENCE: [Self; 4] = [Self::File, Self::Folder, Self::Neighborhood, Self::Environment];

    /// Whether objects this close are taken to belong together. Further away, it takes stronger evidence.
    pub(super) fn is_near(self) -> bool {
        self <= Self::Folder
    }
}

/// An object, with the document that it is in.
pub(super) struct Placed<'s> {
    object: &'s Object,
    pub(super) source: &'s Source<'s>,
    /// The classes of the objects that refer to it, each at most twice.
    referrers: RefCell<Vec<Class>>,
    /// Whether another file of its folder refers to it.
    pub(super) is_used_in_folder: Cell<bool>,
}

impl Deref for Placed<'_> {
    type Target = Object;

    fn deref(&self) -> &Object {
        self.object
    }
}

impl<'s> Placed<'s> {
    pub(super) fn all_in(sources: &'s [Source<'s>]) -> Vec<Self> {
        let mut all = Vec::new();
        for source in sources {
            for object in &source.summary.objects {
                all.push(Self {
                    object,
                    source,
                    referrers: RefCell::default(),
                    is_used_in_folder: Cell::new(false),
                });
            }
        }
        all
    }

    /// Two objects share a scope if they have the same number for it.
    pub(super) fn number_of(&self, scope: Scope) -> usize {
        let scopes = &self.source.scopes;
        match scope {
            Scope::File => scopes.file,
            Scope::Folder => scopes.folder,
            Scope::Neighborhood => scopes.neighborhood,
            Scope::Environment => scopes.environment,
            Scope::Workspace => 0,
        }
    }

    pub(super) fn shares(&self, scope: Scope, other: &Placed) -> bool {
        self.number_of(scope) == other.number_of(scope)
    }

    pub(super) fn add_referrer(&self, class: Class) {
        if self.referrers_of(class) < 2 {
            self.referrers.borrow_mut().push(class);
        }
    }

    /// How many objects of this class refer to it, up to 2.
    pub(super) fn referrers_of(&self, class: Class) -> usize {
        self.referrers.borrow().iter().filter(|&&other| other == class).count()
    }

    /// Whether an object like `from` refers to it, so that it is not waiting for `from` to do so.
    pub(super) fn is_taken(&self, from: &Object) -> bool {
        self.referrers_of(from.class) > 0
    }

    fn source_map(&self) -> &SourceMap<FileSpan> {
        (*self.source.source_map).borrow()
    }

    pub(super) fn locate(&self, span: Span) -> Option<FileSpan> {
        self.source_map().source(span)
    }

    /// A diagnostic on one of its scalars.
    pub(super) fn report(&self, rule: RuleId, written: &Scalar, message: String) -> Option<FileDiagnostic> {
        let span = self.locate(written.span)?;
        Some(Diagnostic::new(rule.severity, rule.code, span, message))
    }

    /// A label on one of its scalars.
    pub(super) fn label(&self, written: &Scalar, message: &str) -> Option<Label<FileSpan>> {
        Some(Label {
            span: self.locate(written.span)?,
            message: message.into(),
        })
    }

    /// A fix that changes one of its scalars.
    pub(super) fn replacement(&self, written: &Scalar, text: &str) -> Option<Fix<FileSpan>> {
        if !written.is_replaceable || !is_literal(text) {
            return None;
        }
        // The number of a port stays a number.
        let is_number = |text: &str| text.parse::<u16>().is_ok();
        let new_text = if self.class == Class::Route && is_number(&written.text) && is_number(text) {
            text.to_owned()
        } else {
            emit::string(text)
        };
        let title = format!("Change {} to {}", backticked(&written.text), backticked(text));
        self.fix(title, Edit::replace(written.span, new_text))
    }

    /// A fix is never sure, since the other end may be the wrong one.
    pub(super) fn fix(&self, title: String, edit: Edit) -> Option<Fix<FileSpan>> {
        self.source_map().map_fix(Fix::new(title, false, vec![edit]))
    }

    /// Such as "the Service `web`", or for a workload "the Pods of `web`".
    pub(super) fn description(&self) -> String {
        let name = backticked(&self.name.text);
        match self.class {
            Class::Workload => format!("the Pods of {name}"),
            _ => format!("the {} {name}", self.kind),
        }
    }
}
