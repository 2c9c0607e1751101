//! What a build finds: faults on which Kustomize fails, gaps in what could be built, and entries without effect.

mod wording;

use std::path::PathBuf;

use manifix_diagnostic::FileSpan;
use manifix_yaml::Problem;

use crate::{Limit, Node, ObjectId, Shape};

/// Something on which Kustomize fails. Its kind displays as the message for the user.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    /// The place to edit.
    pub place: FileSpan,
    /// Boxed, since faults travel in the `Result`s of recursive functions.
    pub kind: Box<FaultKind>,
    pub certainty: Certainty,
}

/// Whether a finding stands by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Certainty {
    #[default]
    Certain,
    /// It may merely follow from a [`Gap`]: the object that is missing may be in the remote base.
    AfterGap,
    /// It may merely follow from an earlier fault, such as a file that does not parse.
    AfterFault,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    Syntax(Problem),
    Limit(Limit),

    /// At the key. `known` are the fields of the map that it is in.
    UnknownField {
        name: String,
        known: Vec<&'static str>,
    },
    /// At the value. `field` is its key, or that of the list that it is an item of. It is empty for a whole document.
    WrongType {
        field: String,
        expected: Shape,
        found: Shape,
    },
    /// At the value. Such as a `kind` that is neither `Kustomization` nor `Component`.
    UnknownValue {
        field: &'static str,
        value: String,
        allowed: &'static [&'static str],
    },
    /// At the map that lacks it. Any one of `fields` would do.
    MissingField {
        fields: &'static [&'static str],
    },
    ConflictingFields {
        first: &'static str,
        second: &'static str,
    },
    EmptyKustomization,

    /// `path` is from the root of the tree, and `written` as it is in the kustomization.
    MissingFile {
        path: PathBuf,
        written: String,
    },
    OutsideRoot {
        written: String,
    },
    ExpectedFile {
        written: String,
    },
    ExpectedFolder {
        written: String,
    },
    NotText {
        written: String,
    },
    NoKustomization {
        path: PathBuf,
        written: String,
    },
    SeveralKustomizations,
    /// The folder is one that is being built, or holds one.
    Cycle {
        written: String,
    },
    ComponentAsResource {
        written: String,
    },
    ResourceAsComponent {
        written: String,
    },
    ListedTwice {
        written: String,
        first: FileSpan,
    },

    NotAnObject,
    MissingKind,
    MissingName,
    /// At the entry that brings in the second, or its name if both are in one file. The spans are of their names.
    DuplicateObject {
        id: ObjectId,
        first: FileSpan,
        second: FileSpan,
    },
    DuplicateKey {
        key: String,
        first: FileSpan,
    },
    KeyNotString {
        key: String,
    },
    /// Kustomize writes the keys of labels, annotations and generated data without quotes.
    KeyLosesQuotes {
        key: String,
    },
    /// A replacement has put `text` where a value of the type `shape` was, or it is a number that JSON lacks.
    Unprintable {
        text: String,
        shape: Shape,
    },
    /// An object has the wrong sort of value where a transformer looks. A check by schema mostly finds it too.
    WrongShape {
        field: String,
        expected: Shape,
        found: Shape,
    },

    /// It is neither objects nor a list of operations.
    NotAPatch,
    /// It starts with `[`, and is YAML that is not JSON.
    PatchNotJson,
    EmptyPatch,
    JsonPatchWithoutTarget,
    SeveralPatchesWithTarget,
    /// At the patch's name. `candidates` have its kind or its name.
    PatchTargetNotFound {
        id: ObjectId,
        candidates: Vec<ObjectId>,
    },
    /// Several objects have, or once had, the id that a patch, a generator or a var names.
    AmbiguousObject {
        id: ObjectId,
    },
    UnknownDirective {
        directive: String,
    },
    /// At the operation's `path`, or else its `from` or `op`.
    JsonPatch {
        object: ObjectId,
        path: String,
        failure: OperationFailure,
    },
    BadPattern {
        pattern: String,
    },
    BadLabelSelector {
        selector: String,
    },

    BadLiteral {
        written: String,
    },
    BadFileSource {
        written: String,
    },
    DuplicateDataKey {
        key: String,
        first: FileSpan,
    },
    GeneratorClash {
        id: ObjectId,
        first: FileSpan,
    },
    NothingToMergeInto {
        id: ObjectId,
        candidates: Vec<ObjectId>,
    },
    ChartFailed {
        name: String,
    },

    ReplicasNotFound {
        name: String,
        candidates: Vec<ObjectId>,
    },
    ReplacementSourceNotFound {
        candidates: Vec<ObjectId>,
    },
    AmbiguousReplacementSource {
        first: ObjectId,
        second: ObjectId,
    },
    /// Of a replacement's source or target, or of a var.
    FieldNotFound {
        object: ObjectId,
        path: String,
    },
    /// The `delimiter` is used on a collection, or the `index` is past the last part.
    BadDelimiter {
        text: String,
    },
    AmbiguousReference {
        name: String,
        first: ObjectId,
        second: ObjectId,
    },
    DuplicateVar {
        name: String,
        first: FileSpan,
    },
    VarSourceNotFound {
        name: String,
    },
    /// Two field specs for one path differ in `create`.
    ConflictingFieldSpecs {
        path: String,
    },
    ValidatorChangesObjects,
}

/// Why an operation of a JSON patch fails.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OperationFailure {
    UnknownOperation {
        name: String,
    },
    MissingField {
        name: &'static str,
    },
    /// The map at `parent`, a JSON pointer, lacks `key` and has `candidates`.
    MissingKey {
        parent: String,
        key: String,
        candidates: Vec<String>,
    },
    BadIndex {
        parent: String,
        index: String,
        length: usize,
    },
    NotACollection {
        parent: String,
    },
    NoLeadingSlash,
    TestFailed,
}

/// Something that Kustomize would fetch or run, and that is left out here.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gap {
    pub place: FileSpan,
    pub kind: GapKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GapKind {
    Remote {
        url: String,
    },
    Plugin {
        kind: String,
    },
    /// A chart that is not on disk, or that the [`ChartRenderer`](crate::ChartRenderer) does not render.
    Chart {
        name: String,
    },
}

/// An entry that matches nothing, which Kustomize passes over in silence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    /// The selector, or the image's name.
    pub place: FileSpan,
    pub kind: WarningKind,
    pub certainty: Certainty,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum WarningKind {
    /// `candidates` have the selector's kind or its name.
    PatchTarget {
        selector: crate::Selector,
        candidates: Vec<ObjectId>,
    },
    ReplacementTarget {
        selector: crate::Selector,
        candidates: Vec<ObjectId>,
    },
    /// `candidates` are the images that are there, without their tags.
    Image { name: String, candidates: Vec<String> },
}

impl Fault {
    pub(crate) fn wrong_shape(field: &str, expected: Shape, found: &Node) -> Self {
        let kind = FaultKind::WrongShape {
            field: field.to_owned(),
            expected,
            found: found.shape(),
        };
        kind.at(found.origin)
    }
}

impl FaultKind {
    pub(crate) fn at(self, place: FileSpan) -> Fault {
        Fault {
            place,
            kind: Box::new(self),
            certainty: Certainty::Certain,
        }
    }

    /// Whether it could go away if an object or a patch that was left out were there.
    pub fn depends_on_other_entries(&self) -> bool {
        match self {
            Self::JsonPatch { failure, .. } => !matches!(
                failure,
                OperationFailure::UnknownOperation { .. }
                    | OperationFailure::MissingField { .. }
                    | OperationFailure::NoLeadingSlash
            ),
            Self::PatchTargetNotFound { .. }
            | Self::NothingToMergeInto { .. }
            | Self::ReplicasNotFound { .. }
            | Self::ReplacementSourceNotFound { .. }
            | Self::FieldNotFound { .. }
            | Self::BadDelimiter { .. }
            | Self::VarSourceNotFound { .. } => true,
            _ => false,
        }
    }
}
