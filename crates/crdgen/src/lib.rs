//! CRDs from Go types, equal to those of controller-gen v0.21.0, and what is wrong with the types.
//!
//! The files are indexed and searched for kinds. Each type in reach is translated to a schema that refers to others;
//! those are then expanded in place, and merged with the fields that use them.

mod assumption;
mod crd;
mod expand;
mod fields;
mod fragment;
mod imported;
mod index;
mod kinds;
mod markers;
mod merge;
mod plural;
mod resolve;
mod rules;
mod schema;
mod translate;
mod truncate;

pub use assumption::Assumption;
pub use crd::file_name;
pub use imported::conventional_import;
pub use manifix_go::SourceFile;
pub use markers::is_about_kind;
pub use plural::plural;
pub use resolve::usual_alias;
pub use rules::RULES;

use manifix_descriptions::Descriptions;
use manifix_diagnostic::{Diagnostic, Span};
use manifix_go::{Parts, Program};
use serde::{Deserialize, Serialize};

use index::Index;
use translate::Translator;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Options {
    /// controller-gen's `maxDescLen`, in bytes. 0 drops all descriptions.
    pub max_desc_len: Option<usize>,
    /// controller-gen's `generateEmbeddedObjectMeta`.
    pub embedded_object_meta: bool,
    /// controller-gen's `allowDangerousTypes`.
    pub allow_floats: bool,
    /// controller-gen's `ignoreUnexportedFields`.
    pub ignore_unexported_fields: bool,
    /// Taken in place of an [`Assumption::Group`]. What the source declares always wins.
    pub group: Option<String>,
    /// Taken in place of an [`Assumption::Version`].
    pub version: Option<String>,
    /// Taken in place of the first [`Assumption::Kind`].
    pub kind: Option<String>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Generated {
    /// In the order of their file names. Where there are errors, they are the best that could be made.
    pub crds: Vec<Crd>,
    pub assumptions: Vec<Assumption>,
    /// Each with the index of its file, in the order of files and then of text.
    pub diagnostics: Vec<(usize, Diagnostic)>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Crd {
    /// Such as `example.com_widgets.yaml`.
    pub file_name: String,
    pub value: serde_json::Value,
    /// One for each of `spec.versions`, in that order.
    pub origins: Vec<Origin>,
    /// How each of `origins` stands for the kind.
    pub forms: Vec<Form>,
    /// Orders the kinds as the source declares them. [`Options::kind`] renames the one with the lowest.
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

/// The name of a declared type: a kind's own or, if the kind is assumed, that of its spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Origin {
    pub file: usize,
    pub span: Span,
}

/// The CRDs of the kinds in `files`, assuming what they leave out. Without `descriptions`, imported types have none.
pub fn generate(files: &[SourceFile], options: &Options, descriptions: Option<&Descriptions>) -> Generated {
    run(files, options, descriptions, Purpose::Generate)
}

/// What is wrong with the API types and CRD markers among any Go files. A file with a package clause is taken to be
/// whole: no kind is assumed for it.
pub fn check(files: &[SourceFile], options: &Options) -> Vec<(usize, Diagnostic)> {
    run(files, options, None, Purpose::Check).diagnostics
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Generate,
    Check,
}

impl Generated {
    fn report(&mut self, file: usize, diagnostic: Diagnostic) {
        self.diagnostics.push((file, diagnostic));
    }

    fn assume(&mut self, assumption: Assumption) {
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }
}

fn run(files: &[SourceFile], options: &Options, descriptions: Option<&Descriptions>, purpose: Purpose) -> Generated {
    let parts = Parts::new(files);
    let program = Program::parse(parts.files());
    let index = Index::new(&program, purpose);
    let mut out = Generated::default();
    out.diagnostics
        .extend(program.errors().map(|(file, error)| (file, error.diagnostic())));

    let kinds = kinds::find(&index, options, &mut out);
    rules::duplicate_type::check(&index, &mut out);
    rules::check_markers(&index, &kinds, &mut out);
    let mut translator = Translator::new(&index, options, descriptions, &mut out);
    let mut crds: Vec<_> = kinds
        .iter()
        .filter_map(|kind| crd::build(&mut translator, kind))
        .collect();

    crds.sort_by(|a, b| a.file_name.cmp(&b.file_name));
    for origin in crds.iter_mut().flat_map(|crd| &mut crd.origins) {
        let (file, offset) = parts.origin(origin.file);
        *origin = Origin {
            file,
            span: origin.span.shifted(offset),
        };
    }
    let mut diagnostics: Vec<_> = out.diagnostics.into_iter().map(|found| parts.trace(found)).collect();
    diagnostics.sort_by_key(|(file, diagnostic)| (*file, diagnostic.span, diagnostic.code));
    diagnostics.dedup_by_key(|(file, diagnostic)| (*file, diagnostic.span, diagnostic.code));
    Generated {
        crds,
        assumptions: out.assumptions,
        diagnostics,
    }
}
