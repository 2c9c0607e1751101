//! `.Files`.

use base64::prelude::{BASE64_STANDARD, Engine};
use manifix_template::Parameter::Str;
use manifix_template::limits::MAX_ITEMS;
use manifix_template::{Call, Data, Entry, Function, Limit, List, Map, Result, Shape, Text, Type, Value, types};

use crate::chart::ChartFile;
use crate::glob::{Dialect, Glob};
use crate::yaml;

static FILES: Type = Type {
    name: "engine.files",
    shape: Shape::OfBytes,
    methods: &[
        Function::new("Get", &[Str], |call| Ok(content(call).into())),
        Function::new("GetBytes", &[Str], |call| Ok(Data::Bytes(content(call)).into())),
        Function::new("Lines", &[Str], lines),
        Function::new("Glob", &[Str], glob),
        Function::new("AsConfig", &[], |call| by_base_name(call, |_, content| content.clone())),
        Function::new("AsSecrets", &[], |call| {
            by_base_name(call, |call, content| {
                Text::new(BASE64_STANDARD.encode(content.bytes()), call.own_origin())
            })
        }),
    ],
};

pub(crate) fn new(files: &[ChartFile]) -> Map {
    let entries = files
        .iter()
        .map(|file| Entry::new(&*file.name, file.source.as_bytes().clone()));
    Map::new(&FILES, entries.collect())
}

fn read(call: &mut Call, file: &Value) -> Text {
    call.record_file(file);
    match &file.data {
        Data::Bytes(content) => content.clone(),
        _ => Text::empty().clone(),
    }
}

/// Empty for a file that the chart does not have.
fn content(call: &mut Call) -> Text {
    let file = call.map(0).get(call.bytes(1)).unwrap_or(Value::NIL);
    read(call, &file)
}

fn lines(call: &mut Call) -> Result<Value> {
    let content = content(call);
    let mut lines = Vec::new();
    let mut start = 0;
    for line in content.bytes().split_inclusive(|&byte| byte == b'\n') {
        if lines.len() == MAX_ITEMS {
            return Err(Limit::Items.into());
        }
        let length = line.strip_suffix(b"\n").unwrap_or(line).len();
        lines.push(content.slice(start..start + length).into());
        start += line.len();
    }
    call.budget().spend(content.steps() + lines.len())?;
    Ok(List::new(&types::STRING_LIST, lines).into())
}

/// As in Helm, a malformed pattern matches every file.
fn glob(call: &mut Call) -> Result<Value> {
    let Some(glob) = Glob::new(&call.str(1), Dialect::Files) else {
        return Ok(call.value(0).clone());
    };
    let files = call.map(0).entries();
    call.budget().spend((1 + files.len()) * (1 + glob.size() / 4))?;
    let matching = files.iter().filter(|file| glob.matches(&file.key.as_str()));
    Ok(Map::new(&FILES, matching.cloned().collect()).into())
}

fn by_base_name(call: &mut Call, encode: fn(&Call, &Text) -> Text) -> Result<Value> {
    let mut entries = Vec::new();
    for file in call.map(0).entries().iter() {
        let content = read(call, &file.value);
        call.budget().spend(content.steps())?;
        let path = file.key.as_str();
        entries.push(Entry::new(
            path.rsplit('/').next().unwrap_or_default(),
            encode(call, &content),
        ));
    }
    crate::functions::to_yaml(call, &Map::new(&types::STRING_MAP, entries).into(), yaml::Flavor::Helm)
}
