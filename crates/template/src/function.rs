//! The functions that templates call, and their signatures.

use rustc_hash::FxHashMap;

use crate::{Call, Result, Value, builtins};

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// The type of any further arguments.
    pub variadic: Option<Parameter>,
    pub(crate) body: Body,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    Plain(fn(&mut Call) -> Result<Value>),
    /// `and` and `or`, which evaluate no argument after the first that has this truth.
    StopsAt(bool),
}

/// The type that an argument must have. The evaluator checks it before the function runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parameter {
    Any,
    Bool,
    /// An `int`, which an `int64` or a float from a file is not.
    Int,
    /// A `uint32`, which only a constant can be.
    Uint32,
    Float,
    Str,
    /// A `map[string]interface {}`.
    Map,
    /// A `[]interface {}`.
    List,
    /// The type with this name.
    Named(&'static str),
}

impl Function {
    pub const fn new(
        name: &'static str,
        parameters: &'static [Parameter],
        run: fn(&mut Call) -> Result<Value>,
    ) -> Self {
        Self {
            name,
            parameters,
            variadic: None,
            body: Body::Plain(run),
        }
    }

    /// Lets it take any number of further arguments.
    #[must_use]
    pub const fn variadic(mut self, parameter: Parameter) -> Self {
        self.variadic = Some(parameter);
        self
    }
}

/// The functions that a set of templates may call.
#[derive(Debug)]
pub struct Library {
    functions: FxHashMap<&'static str, &'static Function>,
    names: Vec<&'static str>,
}

impl Library {
    /// Go's own functions and `functions`. A later one takes the place of an earlier one with its name.
    pub fn new(functions: impl IntoIterator<Item = &'static Function>) -> Self {
        let all = builtins::FUNCTIONS.iter().chain(functions);
        let functions: FxHashMap<_, _> = all.map(|function| (function.name, function)).collect();
        let mut names = Vec::from_iter(functions.keys().copied());
        names.sort_unstable();
        Self { functions, names }
    }

    pub fn get(&self, name: &str) -> Option<&'static Function> {
        self.functions.get(name).copied()
    }

    /// In alphabetical order.
    pub fn names(&self) -> &[&'static str] {
        &self.names
    }
}
