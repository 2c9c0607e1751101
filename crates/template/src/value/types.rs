//! The Go types of maps, lists and structs, which decide their names, their methods and how they print.

use crate::{Function, Map, Text};

#[derive(Debug)]
pub struct Type {
    /// What `%T` prints. No two types have the same.
    pub name: &'static str,
    pub shape: Shape,
    /// Each takes the receiver as an argument before those that its parameters describe.
    pub methods: &'static [Function],
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A map or a list of `interface {}`.
    OfAny,
    OfStrings,
    OfBytes,
    /// A list of another type of item.
    OfOthers,
    Struct {
        fields: &'static [Field],
        stringer: Option<Stringer>,
    },
}

/// A field of a struct. As in Go, templates can read only those that start with a capital.
#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    /// `None` for one that JSON leaves out.
    pub json_name: Option<&'static str>,
}

/// A struct's own ways of printing itself.
#[derive(Clone, Copy, Debug)]
pub struct Stringer {
    pub string: fn(&Map) -> Text,
    /// Whether only an action uses it, since functions are given a copy and the method wants a pointer.
    pub needs_pointer: bool,
    /// The string that it is in JSON, if it is not an object there.
    pub json: Option<fn(&Map) -> Text>,
}

impl Type {
    pub const fn new(name: &'static str, shape: Shape) -> Self {
        let methods = &[];
        Self { name, shape, methods }
    }

    pub fn stringer(&self) -> Option<Stringer> {
        match self.shape {
            Shape::Struct { stringer, .. } => stringer,
            _ => None,
        }
    }

    pub fn is_pointer(&self) -> bool {
        self.name.starts_with('*')
    }

    pub(crate) fn method(&self, name: &str) -> Option<&'static Function> {
        self.methods.iter().find(|method| method.name == name)
    }
}

impl Field {
    pub const fn new(name: &'static str, json_name: Option<&'static str>) -> Self {
        Self { name, json_name }
    }
}

pub static MAP: Type = Type::new("map[string]interface {}", Shape::OfAny);
pub static STRING_MAP: Type = Type::new("map[string]string", Shape::OfStrings);
pub static LIST: Type = Type::new("[]interface {}", Shape::OfAny);
pub static STRING_LIST: Type = Type::new("[]string", Shape::OfStrings);
pub static INT_LIST: Type = Type::new("[]int", Shape::OfOthers);
pub static LIST_OF_LISTS: Type = Type::new("[][]interface {}", Shape::OfOthers);
