//! The functions that Helm adds to Sprig's.

use std::sync::LazyLock;

use manifix_sprig::json;
use manifix_template::Parameter::{Any, Str};
use manifix_template::{Call, Data, Entry, Function, Library, List, Map, Problem, Result, Text, Value, format, types};

use crate::toml;
use crate::yaml::{self, Flavor};

/// Every function that a chart's templates may call.
pub fn library() -> &'static Library {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| Library::new(manifix_sprig::functions().chain(FUNCTIONS)));
    &LIBRARY
}

static FUNCTIONS: &[Function] = &[
    Function::new("include", &[Str, Any], include),
    Function::new("tpl", &[Str, Any], tpl),
    Function::new("required", &[Str, Any], required),
    // As under `helm template`, there is no cluster to ask and no name is resolved.
    Function::new("lookup", &[Str, Str, Str, Str], |_| Ok(Map::default().into())),
    Function::new("getHostByName", &[Str], |_| Ok("".into())),
    Function::new("toYaml", &[Any], |call| to_yaml(call, call.value(0), Flavor::Helm)),
    Function::new("toYamlPretty", &[Any], |call| {
        to_yaml(call, call.value(0), Flavor::Pretty)
    }),
    Function::new("mustToYaml", &[Any], must_to_yaml),
    Function::new("fromYaml", &[Str], |call| decode(call, Syntax::Yaml, Target::Map)),
    Function::new("fromYamlArray", &[Str], |call| decode(call, Syntax::Yaml, Target::List)),
    Function::new("fromJson", &[Str], |call| decode(call, Syntax::Json, Target::Map)),
    Function::new("fromJsonArray", &[Str], |call| decode(call, Syntax::Json, Target::List)),
    Function::new("toToml", &[Any], |call| {
        Ok(toml::write(call)?.unwrap_or_else(Text::from).into())
    }),
    Function::new("mustToToml", &[Any], must_to_toml),
    Function::new("fromToml", &[Str], |call| decode(call, Syntax::Toml, Target::Map)),
];

fn include(call: &mut Call) -> Result<Value> {
    Ok(call.include(call.text(0), call.value(1))?.into())
}

fn tpl(call: &mut Call) -> Result<Value> {
    let printed = call.run_string(call.text(0), call.value(1))?;
    Ok(printed.without(format::NO_VALUE).into())
}

fn required(call: &mut Call) -> Result<Value> {
    let value = call.value(1);
    if value.is_nil() || value.as_text().is_some_and(Text::is_empty) {
        return Err(Problem::Required(call.str(0).into()).blaming(value));
    }
    Ok(value.clone())
}

/// Empty for a value that Helm cannot write.
pub(crate) fn to_yaml(call: &mut Call, value: &Value, flavor: Flavor) -> Result<Value> {
    let text = yaml::write(call, value, flavor)?;
    let without_last_break = text.bytes().strip_suffix(b"\n").unwrap_or(text.bytes());
    Ok(text.slice(0..without_last_break.len()).into())
}

fn must_to_yaml(call: &mut Call) -> Result<Value> {
    let yaml = Some(to_yaml(call, call.value(0), Flavor::Helm)?).filter(Value::is_true);
    yaml.ok_or_else(|| call.unsupported("a value that YAML can hold", call.value(0)))
}

fn must_to_toml(call: &mut Call) -> Result<Value> {
    let toml = toml::write(call)?.map_err(|_| call.unsupported("a value that TOML can hold", call.value(0)))?;
    Ok(toml.into())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Yaml,
    Json,
    Toml,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Map,
    List,
}

/// These functions never fail: they give the complaint under the key `Error`, or as the only item.
fn decode(call: &mut Call, syntax: Syntax, target: Target) -> Result<Value> {
    let text = call.text(0);
    call.budget().spend(text.len() / 4)?;
    let decoded = match syntax {
        Syntax::Yaml => yaml::read_text(text, call.budget())?,
        Syntax::Json => json::read(text),
        Syntax::Toml => toml::read(text, call.origin()),
    };
    let complaint = match decoded {
        Ok(value) => match (&value.data, target) {
            (Data::Map(_), Target::Map) | (Data::List(_), Target::List) => return Ok(value),
            (Data::Nil, _) => return Ok(empty(syntax, target)),
            _ => mismatch(&value, syntax, target),
        },
        Err(complaint) => complaint,
    };
    let complaint = call.computed_text(complaint)?;
    Ok(match target {
        Target::Map => Map::new(&types::MAP, vec![Entry::new("Error", complaint)]).into(),
        Target::List => vec![complaint].into(),
    })
}

fn empty(syntax: Syntax, target: Target) -> Value {
    match (syntax, target) {
        (Syntax::Json, Target::Map) => Map::nil(&types::MAP).into(),
        (Syntax::Json, Target::List) => List::nil_if_empty(&types::LIST, Vec::new()).into(),
        (_, Target::Map) => Map::default().into(),
        (_, Target::List) => Vec::new().into(),
    }
}

/// Go's own words, since charts test for them.
fn mismatch(value: &Value, syntax: Syntax, target: Target) -> String {
    let found = match value.data {
        Data::Map(_) => "object",
        Data::List(_) => "array",
        Data::Str(_) => "string",
        Data::Bool(_) => "bool",
        _ => "number",
    };
    let wanted = if target == Target::Map {
        &types::MAP
    } else {
        &types::LIST
    };
    let context = if syntax == Syntax::Yaml {
        "error unmarshaling JSON: while decoding JSON: "
    } else {
        ""
    };
    format!(
        "{context}json: cannot unmarshal {found} into Go value of type {}",
        wanted.name
    )
}
