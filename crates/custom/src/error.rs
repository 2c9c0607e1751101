//! What is wrong with a value, as data. It has a path but no place in a text, and `wording` puts it into words.

use std::hash::{Hash, Hasher};

use manifix_cel::Failure;
use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PathSegment {
    Key(String),
    Index(usize),
}

/// A problem with the value at `path`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldError {
    pub path: Vec<PathSegment>,
    pub(crate) problem: Problem,
}

impl FieldError {
    pub(crate) fn new(path: &[PathSegment], problem: Problem) -> Self {
        Self {
            path: path.to_vec(),
            problem,
        }
    }

    /// Whether the server would refuse the value. If not, it could not be checked.
    pub fn is_refusal(&self) -> bool {
        !matches!(self.problem, Problem::NotChecked(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Problem {
    UnknownField,
    MissingField(String),
    Constraint(Constraint),
    Duplicate(Duplicate),
    Rule(BrokenRule),
    NotChecked(NotChecked),
}

/// A requirement of the schema that a value does not meet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constraint {
    Type(String),
    IntOrString,
    Enum(Vec<String>),
    Format(String),
    Pattern(String),
    Minimum(Json),
    Maximum(Json),
    ExclusiveMinimum(Json),
    ExclusiveMaximum(Json),
    MultipleOf(String),
    MinLength(u64),
    MaxLength(u64),
    MinItems(u64),
    MaxItems(u64),
    MinProperties(u64),
    MaxProperties(u64),
    /// A field that a branch of `anyOf` or `oneOf` requires.
    Required(String),
    /// Meeting any one of these would do.
    AnyOf(Vec<Constraint>),
    /// The value has all of these fields, and `oneOf` allows just one of them.
    ExclusiveFields(Vec<String>),
    /// The value fits several branches of `oneOf` in some other way.
    SeveralBranches,
    /// Any other keyword, such as `not`.
    Keyword(String),
    /// The form of an embedded resource's `apiVersion`.
    EmbeddedApiVersion,
    /// The form of an embedded resource's `kind`.
    EmbeddedKind,
    /// The range of the field that the scale subresource reads.
    Replicas,
}

/// An item of a list that repeats an earlier one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Duplicate {
    /// The index of the earlier item.
    pub(crate) first: usize,
    /// The fields that identify an item. If there are none, its whole value does.
    pub(crate) keys: Vec<String>,
}

/// A fault stays the same fault when an edit moves the earlier item, so its index is left out.
impl Hash for Duplicate {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.keys.hash(hasher);
    }
}

/// A CEL rule that is false for the value, or that fails because of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BrokenRule {
    pub(crate) message: RuleMessage,
    /// Why it gave no answer at all, if it did not.
    pub(crate) failure: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RuleMessage {
    /// From the rule's `messageExpression` or `message`.
    Given(String),
    /// The rule has neither, so it is quoted. Long rules are cut, and two that then read alike are reported once.
    QuotedSource(String),
}

/// Why a value could not be checked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NotChecked {
    MalformedLimits,
    PatternTooLarge,
    Rule { source: String, reason: SkipReason },
}

/// Why a CEL rule gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SkipReason {
    Invalid,
    TooComplex,
    OverBudget,
    Unsupported,
}
