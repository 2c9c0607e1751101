//! JSON as Go's `encoding/json` reads and writes it.

mod read;
mod write;

use std::borrow::Cow;

use manifix_template::Parameter::{Any, Str};
use manifix_template::{Call, Data, Entry, Function, Map, Result, Shape, Text, Value};

pub use read::read;
use write::{Layout, write};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("toJson", &[Any], |call| or_empty(call, Layout::Compact)),
    Function::new("toPrettyJson", &[Any], |call| or_empty(call, Layout::Indented)),
    Function::new("toRawJson", &[Any], |call| or_failure(call, Layout::Raw)),
    Function::new("mustToJson", &[Any], |call| or_failure(call, Layout::Compact)),
    Function::new("mustToPrettyJson", &[Any], |call| or_failure(call, Layout::Indented)),
    Function::new("mustToRawJson", &[Any], |call| or_failure(call, Layout::Raw)),
    Function::new("fromJson", &[Str], |call| Ok(paid_read(call)?.unwrap_or(Value::NIL))),
    Function::new("mustFromJson", &[Str], |call| {
        paid_read(call)?.ok_or_else(|| call.unsupported("JSON", call.value(0)))
    }),
];

fn or_empty(call: &mut Call, layout: Layout) -> Result<Value> {
    Ok(write(call, layout)?.unwrap_or_else(|| "".into()).into())
}

fn or_failure(call: &mut Call, layout: Layout) -> Result<Value> {
    Ok(write(call, layout)?
        .ok_or_else(|| call.unsupported("a value that JSON can hold", call.value(0)))?
        .into())
}

fn paid_read(call: &mut Call) -> Result<Option<Value>> {
    let text = call.text(0);
    call.budget().spend(text.len() / 4)?;
    Ok(read(text).ok())
}

/// `value` as JSON sees it: a nil map or list is null, bytes are base64, and some structs are strings.
pub fn simplified(value: &Value) -> Cow<'_, Value> {
    let data = match &value.data {
        Data::List(list) if list.is_nil() => Data::Nil,
        Data::Map(map) if map.is_nil() => Data::Nil,
        Data::Map(map) if let Some(json) = map.go_type().stringer().and_then(|stringer| stringer.json) => {
            Data::Str(json(map))
        }
        Data::Bytes(bytes) => Data::Str(Text::new(
            data_encoding::BASE64.encode(bytes.bytes()),
            value.origin.rewritten(),
        )),
        _ => return Cow::Borrowed(value),
    };
    Cow::Owned(Value::new(data, value.origin))
}

/// The entries of a map, or the fields of a struct under their names in JSON.
pub fn entries(map: &Map) -> Vec<Entry> {
    match map.go_type().shape {
        Shape::Struct { fields, .. } => {
            let entries = fields
                .iter()
                .filter_map(|field| Some(Entry::new(field.json_name?, map.get(field.name)?)));
            entries.collect()
        }
        _ => map.entries().to_vec(),
    }
}
