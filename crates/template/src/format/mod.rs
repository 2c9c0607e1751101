//! Go's `fmt`. A collection must have passed [`Call::consume`](crate::Call::consume) before it is given to these.

mod number;
mod printf;
mod quote;
mod value;

pub use number::{exponent_misprint, shortest_float};
pub use printf::printf;
pub use quote::push_quoted;

use crate::{Data, Origin, Text, TextBuilder, Value};

/// What an action prints for nil.
pub const NO_VALUE: &str = "<no value>";

/// A verb with its flags, such as `%-8.2f`.
#[derive(Clone, Copy, Default)]
struct Spec {
    verb: char,
    plus: bool,
    minus: bool,
    sharp: bool,
    space: bool,
    zero: bool,
    width: Option<usize>,
    precision: Option<usize>,
}

impl Spec {
    fn plain() -> Self {
        Self {
            verb: 'v',
            ..Self::default()
        }
    }
}

/// `value` as `%v` prints it.
pub fn to_text(value: &Value) -> Text {
    if let Data::Str(text) = &value.data {
        return text.clone();
    }
    let mut output = TextBuilder::default();
    value::write(&mut output, value, Spec::plain());
    output.finish()
}

/// `value` as an action prints it.
pub(crate) fn to_printed_text(value: &Value) -> Text {
    match &value.data {
        Data::Nil => Text::new(NO_VALUE, value.origin.rewritten()),
        Data::Map(map) if let Some(stringer) = map.go_type().stringer() => (stringer.string)(map),
        _ => to_text(value),
    }
}

/// `fmt.Sprint`, which puts a space between two values only if neither is a string.
pub(crate) fn print(values: &[Value]) -> Text {
    let mut output = TextBuilder::default();
    for (index, value) in values.iter().enumerate() {
        if index > 0 && value.as_text().is_none() && values[index - 1].as_text().is_none() {
            output.push(" ", Origin::Unknown);
        }
        value::write(&mut output, value, Spec::plain());
    }
    output.finish()
}

/// `fmt.Sprintln`.
pub(crate) fn println(values: &[Value]) -> Text {
    let mut output = TextBuilder::default();
    for (index, value) in values.iter().enumerate() {
        if index > 0 {
            output.push(" ", Origin::Unknown);
        }
        value::write(&mut output, value, Spec::plain());
    }
    output.push("\n", Origin::Unknown);
    output.finish()
}
