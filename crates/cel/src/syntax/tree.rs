//! The tree of an expression. A macro such as `all` is a node of its own, and is not expanded.

use manifix_diagnostic::Span;

use crate::Value;

#[derive(Debug)]
pub(crate) struct Expr {
    /// Numbers the nodes of one tree from 0, though not without gaps.
    pub(crate) id: usize,
    pub(crate) span: Span,
    /// The length of the longest way down from this node.
    pub(super) height: usize,
    pub(crate) kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Literal(Value),
    /// A variable or a type. A few have dots in their names.
    Name(String),
    Select(Box<Select>),
    /// A function, or an operator other than `&&` and `||`.
    Call(Call),
    Logic(Connective, Vec<Expr>),
    List(Vec<Element>),
    Map(Vec<(Expr, Element)>),
    Struct(Word, Vec<(Word, Element)>),
    Loop(Box<Loop>),
    Binding(Box<Binding>),
}

/// A name or an operator, and where it is written.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Select {
    pub(crate) operand: Expr,
    pub(crate) field: Word,
    pub(crate) mode: SelectMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SelectMode {
    /// `a.b`
    Plain,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

#[derive(Debug)]
pub(crate) struct Call {
    /// An operator is named as in `signatures.txt`.
    pub(crate) function: Word,
    pub(crate) is_method: bool,
    /// A receiver is the first.
    pub(crate) arguments: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Connective {
    And,
    Or,
}

/// A value in a list, a map or a struct.
#[derive(Debug)]
pub(crate) struct Element {
    pub(crate) value: Expr,
    /// It is marked with `?`, and is left out if it has no value.
    pub(crate) is_optional: bool,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) kind: LoopKind,
    pub(crate) name_span: Span,
    pub(crate) range: Expr,
    /// One takes a list's items or a map's keys. Two take the index or the key, and the value.
    pub(crate) variables: Vec<String>,
    pub(crate) filter: Option<Expr>,
    pub(crate) body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoopKind {
    All,
    Exists,
    ExistsOne,
    Filter,
    /// `map` and `transformList`.
    Map,
    TransformMap,
    TransformMapEntry,
    SortBy,
}

/// Gives `value` a name within `body`.
#[derive(Debug)]
pub(crate) struct Binding {
    pub(crate) kind: BindingKind,
    pub(crate) name_span: Span,
    pub(crate) variable: String,
    pub(crate) value: Expr,
    pub(crate) body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingKind {
    Bind,
    OptMap,
    OptFlatMap,
}

impl Expr {
    pub(crate) fn as_literal(&self) -> Option<&Value> {
        match &self.kind {
            Kind::Literal(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_string_literal(&self) -> Option<&str> {
        match self.as_literal()? {
            Value::String(text) => Some(text),
            _ => None,
        }
    }
}

impl Kind {
    /// In the order in which they are written.
    pub(crate) fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Literal(_) | Self::Name(_) => Vec::new(),
            Self::Select(select) => vec![&select.operand],
            Self::Call(call) => call.arguments.iter().collect(),
            Self::Logic(_, operands) => operands.iter().collect(),
            Self::List(items) => items.iter().map(|item| &item.value).collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, entry)| [key, &entry.value]).collect(),
            Self::Struct(_, fields) => fields.iter().map(|(_, field)| &field.value).collect(),
            Self::Loop(each) => [&each.range]
                .into_iter()
                .chain(&each.filter)
                .chain([&each.body])
                .collect(),
            Self::Binding(binding) => vec![&binding.value, &binding.body],
        }
    }
}
