//! What is wrong with a value, before it is placed in anybody's text.

use manifix_diagnostic::wording::backticked;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Index(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub path: Vec<Step>,
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    UnknownField,
    MissingField(String),
    /// A phrase that goes on from the value's name: "must be at most 5".
    Constraint(String),
    /// The item has the same `keys` as the one at `first`, or the same value if there are none.
    Duplicate {
        first: usize,
        keys: Vec<String>,
    },
    /// The message of a CEL rule.
    Rule(String),
    /// What could not be checked, and why.
    NotChecked(String),
}

impl Violation {
    pub(crate) fn new(path: &[Step], problem: Problem) -> Self {
        Self {
            path: path.to_vec(),
            problem,
        }
    }

    pub fn is_refusal(&self) -> bool {
        !matches!(self.problem, Problem::NotChecked(_))
    }

    /// Such as "`spec.size` must be at most 5.", for a value that is called `whole` and has no text of its own.
    pub fn sentence(&self, whole: &str) -> String {
        let mut path = whole.to_owned();
        for step in &self.path {
            path += &match step {
                Step::Key(key) if path.is_empty() => key.clone(),
                Step::Key(key) => format!(".{key}"),
                Step::Index(index) => format!("[{index}]"),
            };
        }
        let subject = if path.is_empty() {
            "The object".into()
        } else {
            backticked(&path)
        };
        match &self.problem {
            Problem::UnknownField => format!("{subject} is not in the schema."),
            Problem::MissingField(name) => format!("{subject} needs {}.", backticked(name)),
            Problem::Constraint(predicate) => format!("{subject} {predicate}."),
            Problem::Duplicate { .. } => format!("{subject} repeats an earlier item."),
            Problem::Rule(message) => format!("{subject} breaks a rule: {message}"),
            Problem::NotChecked(reason) => format!("{subject} was not checked: {reason}."),
        }
    }
}
