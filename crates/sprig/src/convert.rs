//! Turns values of one type into another, as leniently as Sprig does: what is no number counts as zero.

use manifix_template::Parameter::{Any, Str};
use manifix_template::syntax::parse_integer;
use manifix_template::{Call, Data, Function, IntType, List, Result, Text, Value, types};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("toString", &[Any], to_string),
    Function::new("toStrings", &[Any], |call| {
        Ok(string_list(strings_of(call, call.value(0))?))
    }),
    Function::new("int", &[Any], |call| {
        number(call, Data::Int(int_of(call.value(0)), IntType::Int))
    }),
    Function::new("int64", &[Any], |call| {
        number(call, Data::Int(int_of(call.value(0)), IntType::Int64))
    }),
    Function::new("float64", &[Any], |call| {
        number(call, Data::Float(float_of(call.value(0))))
    }),
    Function::new("atoi", &[Str], atoi),
    Function::new("toDecimal", &[Any], to_decimal),
];

fn to_string(call: &mut Call) -> Result<Value> {
    let value = call.value(0);
    Ok(Value::new(Data::Str(string_of(call, value)?), value.origin.rewritten()))
}

/// A number that stays the same keeps its origin.
fn number(call: &mut Call, data: Data) -> Result<Value> {
    let original = call.value(0);
    let converted = Value::new(data, original.origin);
    let is_number = matches!(original.data, Data::Int(..) | Data::Float(_));
    if is_number && float_of(original) == float_of(&converted) {
        return Ok(converted);
    }
    call.computed(converted.data)
}

fn atoi(call: &mut Call) -> Result<Value> {
    let number = call.str(0).parse::<i128>().unwrap_or_default();
    call.computed(Data::Int(
        number.clamp(i64::MIN.into(), i64::MAX.into()) as i64,
        IntType::Int,
    ))
}

fn to_decimal(call: &mut Call) -> Result<Value> {
    let octal = call.to_text(call.value(0))?;
    call.computed(Data::Int(
        i64::from_str_radix(&octal.as_str(), 8).unwrap_or_default(),
        IntType::Int64,
    ))
}

pub(crate) fn string_of(call: &mut Call, value: &Value) -> Result<Text> {
    match &value.data {
        Data::Str(text) | Data::Bytes(text) => Ok(text.clone()),
        _ => call.to_text(value),
    }
}

/// The items of a list but for nil, or else the one value.
pub(crate) fn strings_of(call: &mut Call, value: &Value) -> Result<Vec<Text>> {
    let items = value.as_list().map_or(std::slice::from_ref(value), List::items);
    call.budget().spend(items.len())?;
    items
        .iter()
        .filter(|item| !item.is_nil())
        .map(|item| string_of(call, item))
        .collect()
}

pub(crate) fn string_list(strings: Vec<Text>) -> Value {
    List::new(&types::STRING_LIST, strings.into_iter().map(Value::from).collect()).into()
}

pub(crate) fn int_of(value: &Value) -> i64 {
    match &value.data {
        Data::Int(number, _) => *number,
        // A float that does not fit gives what it does on amd64.
        Data::Float(number) if number.is_nan() || number.abs() >= i64::MAX as f64 => i64::MIN,
        Data::Float(number) => *number as i64,
        Data::Bool(flag) => i64::from(*flag),
        Data::Str(text) => {
            let text = text.as_str();
            let without_zeros = text.trim_end_matches('0');
            let whole = without_zeros
                .strip_suffix('.')
                .filter(|_| without_zeros.len() < text.len());
            parse_integer(whole.unwrap_or(&text)).unwrap_or_default()
        }
        _ => 0,
    }
}

pub(crate) fn float_of(value: &Value) -> f64 {
    match &value.data {
        Data::Float(number) => *number,
        Data::Str(text) => text.as_str().parse().unwrap_or_default(),
        _ => int_of(value) as f64,
    }
}
