//! What the caller gets back.

use manifix_crd::{CustomResourceDefinition, ValidationRule};
use manifix_diagnostic::{Diagnostic, Span};

use crate::assumption::Assumption;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Generated {
    /// In the order of their file names. Where there are errors, they are the best that could be made.
    pub crds: Vec<Crd>,
    pub assumptions: Vec<Assumption>,
    /// Where each CEL rule was written. A rule's `marker` is an index of this.
    pub rule_markers: Vec<Origin>,
    /// The CEL rules that are in none of the CRDs.
    pub unused_rules: Vec<ValidationRule>,
    /// Each with the index of its file, in the order of files and then of text.
    pub diagnostics: Vec<(usize, Diagnostic)>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Crd {
    /// Such as `example.com_widgets.yaml`.
    pub file_name: String,
    pub definition: CustomResourceDefinition,
    /// One for each of `spec.versions`, in that order.
    pub origins: Vec<Origin>,
    /// How each of `origins` stands for the kind.
    pub forms: Vec<Form>,
    /// Orders the kinds as the source declares them. [`Options::kind`](crate::Options::kind) renames the one with the
    /// lowest.
    pub rank: usize,
}

/// How much of a kind the source spells out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// The type embeds `TypeMeta` and `ObjectMeta`.
    Whole,
    /// The type has a spec, and lacks one of those or both.
    Headless,
    /// The type is the spec. `status` names the type of the status, if there is one.
    Spec { status: Option<String> },
}

/// Where a type or a marker is. For a [`Crd`], that is the declaration of the kind or, if the kind is assumed, of its spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Origin {
    pub file: usize,
    pub span: Span,
}
