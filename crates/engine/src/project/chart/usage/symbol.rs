//! What an expression stands for, as far as that can be told without running it.

use std::fmt;
use std::rc::Rc;

use manifix_helm::template::{Segment, ValuePath};

/// The way from the root chart's values to a value, or to each of several.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct KeyPath(pub(crate) Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Key(Rc<str>),
    /// Any key of a map, or any item of a list.
    Each,
    /// A key at the top of the values whose name is computed. It is taken for one of those that are known otherwise.
    Computed,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Unknown,
    /// The dot at the top of a template, of the chart whose values are at this path.
    Context(KeyPath),
    Values(KeyPath),
    /// Another field of the context, such as `.Release`, or something in it.
    BuiltIn {
        chart: KeyPath,
        fields: Vec<Rc<str>>,
    },
    Text(Rc<str>),
    /// What `dict` makes.
    Dict(Rc<[(Rc<str>, Symbol)]>),
    /// What `list` makes.
    List(Rc<[Symbol]>),
    /// One of these, or all of them merged.
    AnyOf(Rc<[Symbol]>),
}

impl KeyPath {
    pub(crate) fn key(&self, key: &str) -> Self {
        self.with(Step::Key(key.into()))
    }

    pub(crate) fn each(&self) -> Self {
        self.with(Step::Each)
    }

    pub(crate) fn parent(&self) -> Option<Self> {
        let (_, before) = self.0.split_last()?;
        Some(Self(before.to_vec()))
    }

    /// `None` if it leads to several values.
    pub(crate) fn to_value_path(&self) -> Option<ValuePath> {
        let segments = self.0.iter().map(|step| match step {
            Step::Key(key) => Some(Segment::Key(key.to_string())),
            Step::Each | Step::Computed => None,
        });
        Some(ValuePath(segments.collect::<Option<_>>()?))
    }

    pub(super) fn with(&self, step: Step) -> Self {
        let mut longer = self.clone();
        longer.0.push(step);
        longer
    }
}

impl From<&ValuePath> for KeyPath {
    fn from(path: &ValuePath) -> Self {
        let steps = path.0.iter().map(|segment| match segment {
            Segment::Key(key) => Step::Key(key.as_str().into()),
            Segment::Index(_) => Step::Each,
        });
        Self(steps.collect())
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Key(key) if position == 0 => write!(formatter, "{key}")?,
                Step::Key(key) => write!(formatter, ".{key}")?,
                Step::Each | Step::Computed => write!(formatter, "[]")?,
            }
        }
        Ok(())
    }
}

impl Symbol {
    pub(crate) fn any_of(symbols: impl IntoIterator<Item = Self>) -> Self {
        let mut distinct: Vec<Self> = Vec::new();
        for symbol in symbols {
            for alternative in symbol.alternatives() {
                if !distinct.contains(alternative) {
                    distinct.push(alternative.clone());
                }
            }
        }
        match distinct.len() {
            0 => Self::Unknown,
            1 => distinct.remove(0),
            _ => Self::AnyOf(distinct.into()),
        }
    }

    /// Itself, unless it is one of several.
    pub(crate) fn alternatives(&self) -> &[Self] {
        match self {
            Self::AnyOf(alternatives) => alternatives,
            _ => std::slice::from_ref(self),
        }
    }

    /// The symbols that it is directly made of.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Self> {
        let (entries, parts): (&[(Rc<str>, Self)], &[Self]) = match self {
            Self::Dict(entries) => (entries, &[]),
            Self::List(parts) | Self::AnyOf(parts) => (&[], parts),
            _ => (&[], &[]),
        };
        entries.iter().map(|(_, value)| value).chain(parts)
    }

    /// How many symbols it holds, itself included.
    pub(super) fn size(&self) -> usize {
        1 + self.parts().map(Self::size).sum::<usize>()
    }
}
