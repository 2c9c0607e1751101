//! The data that templates work on, with Go's types and an origin for each part.

mod collection;
pub mod types;
mod walk;

use manifix_diagnostic::FileSpan;

pub(crate) use collection::Entries;
pub use collection::{Entry, List, Map};
pub use types::{Field, Shape, Stringer, Type};

use crate::{Origin, Segment, Text, ValuePath};

/// A clone is cheap, and shares its maps with the original.
#[derive(Clone, Debug)]
pub struct Value {
    pub data: Data,
    /// Of the value as a whole. The bytes of a string have their own.
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Data {
    Nil,
    Bool(bool),
    Int(i64, IntType),
    Float(f64),
    Complex(f64, f64),
    Str(Text),
    /// A `[]byte`.
    Bytes(Text),
    List(List),
    /// A map or a struct.
    Map(Map),
}

/// Go does not turn one type of integer into another when it calls a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntType {
    Int,
    Int64,
    Uint8,
    Uint64,
}

/// What sort of thing a value is, in as much detail as a message needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Nil,
    Bool,
    Int(IntType),
    Float,
    Complex,
    Str,
    Bytes,
    List,
    Map,
    Struct,
}

impl Value {
    pub const NIL: Self = Self::new(Data::Nil, Origin::Unknown);

    pub const fn new(data: Data, origin: Origin) -> Self {
        Self { data, origin }
    }

    /// A Go `int`.
    pub fn int(number: i64) -> Self {
        Data::Int(number, IntType::Int).into()
    }

    pub fn kind(&self) -> Kind {
        match &self.data {
            Data::Nil => Kind::Nil,
            Data::Bool(_) => Kind::Bool,
            Data::Int(_, int_type) => Kind::Int(*int_type),
            Data::Float(_) => Kind::Float,
            Data::Complex(..) => Kind::Complex,
            Data::Str(_) => Kind::Str,
            Data::Bytes(_) => Kind::Bytes,
            Data::List(_) => Kind::List,
            Data::Map(map) if map.is_struct() => Kind::Struct,
            Data::Map(_) => Kind::Map,
        }
    }

    /// What `%T` prints.
    pub fn type_name(&self) -> &'static str {
        match &self.data {
            Data::Nil => "<nil>",
            Data::Bool(_) => "bool",
            Data::Int(_, IntType::Int) => "int",
            Data::Int(_, IntType::Int64) => "int64",
            Data::Int(_, IntType::Uint8) => "uint8",
            Data::Int(_, IntType::Uint64) => "uint64",
            Data::Float(_) => "float64",
            Data::Complex(..) => "complex128",
            Data::Str(_) => "string",
            Data::Bytes(_) => "[]uint8",
            Data::List(list) => list.go_type().name,
            Data::Map(map) => map.go_type().name,
        }
    }

    /// Whether `if` takes it for true.
    pub fn is_true(&self) -> bool {
        match &self.data {
            Data::Nil => false,
            Data::Bool(flag) => *flag,
            Data::Int(number, _) => *number != 0,
            Data::Float(number) => *number != 0.0,
            Data::Complex(real, imaginary) => *real != 0.0 || *imaginary != 0.0,
            Data::Str(text) | Data::Bytes(text) => !text.is_empty(),
            Data::List(list) => !list.items().is_empty(),
            Data::Map(map) => map.is_struct() || !map.is_empty(),
        }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self.data, Data::Nil)
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.data, Data::List(_) | Data::Map(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.data {
            Data::Bool(flag) => Some(flag),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self.data {
            Data::Int(number, _) => Some(number),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&Text> {
        match &self.data {
            Data::Str(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&List> {
        match &self.data {
            Data::List(list) => Some(list),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&Map> {
        match &self.data {
            Data::Map(map) => Some(map),
            _ => None,
        }
    }

    /// The value under a key, if this is a map that has it.
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<Self> {
        self.as_map()?.get(key)
    }

    pub fn at(&self, path: &ValuePath) -> Option<Self> {
        path.0.iter().try_fold(self.clone(), |value, segment| match segment {
            Segment::Key(key) => value.get(key),
            Segment::Index(index) => value.as_list()?.items().get(*index).cloned(),
        })
    }

    /// Where it is written, if it is.
    pub fn span(&self) -> Option<FileSpan> {
        let of_text = || self.as_text().and_then(|text| text.site_of(0..text.len()).span());
        self.origin.site().span().or_else(of_text)
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self::new(data, Origin::Unknown)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Data::Bool(flag).into()
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Data::Str(text).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Text::from(text).into()
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Data::List(list).into()
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        List::new(&types::LIST, items).into()
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Data::Map(map).into()
    }
}
