//! The objects that Helm gives a template: `.Values`, `.Chart`, `.Release`, `.Capabilities` and the rest.

mod capabilities;
pub(crate) mod files;

use manifix_template::Parameter::Str;
use manifix_template::{Call, Entry, Function, Map, Origin, Result, Role, Shape, Site, Text, Type, Value, types};

pub(crate) use capabilities::release_number;

use crate::chart::{Chart, Dependency};
use crate::{Options, yaml};

/// The type of `.`, of `.Values` and of `.Template`.
static VALUES: Type = Type {
    name: "common.Values",
    shape: Shape::OfAny,
    methods: &[
        Function::new("AsMap", &[], |call| Ok(call.map(0).with_type(&types::MAP).into())),
        Function::new("Table", &[Str], table),
        Function::new("PathValue", &[Str], path_value),
        Function::new("YAML", &[], |call| {
            Ok(yaml::write(call, call.value(0), yaml::Flavor::Helm)?.into())
        }),
    ],
};

fn at_path(call: &mut Call) -> Option<Value> {
    let mut keys = call.bytes(1).split(|&byte| byte == b'.');
    keys.try_fold(call.value(0).clone(), |value, key| {
        call.look_up(value.as_map()?, key).ok()
    })
}

fn table(call: &mut Call) -> Result<Value> {
    let table = at_path(call).and_then(|value| Some(value.as_map()?.with_type(&VALUES)));
    Ok(table.ok_or_else(|| call.malformed("the path of a map", 1))?.into())
}

fn path_value(call: &mut Call) -> Result<Value> {
    let value = at_path(call).filter(|value| value.as_map().is_none());
    value.ok_or_else(|| call.malformed("the path of a value", 1))
}

fn map_of<const N: usize>(go_type: &'static Type, entries: [(&str, Value); N]) -> Map {
    let map = Map::new(go_type, entries.map(|(key, value)| Entry::new(key, value)).into());
    map.mark_shared();
    map
}

/// The `.` of each chart's templates. A chart comes after its parent.
pub(crate) fn contexts(charts: &[&Chart], parents: &[Option<usize>], values: &Map, options: &Options) -> Vec<Map> {
    let release = Value::from(release(options));
    let capabilities = Value::from(capabilities::new(options));
    let mut contexts: Vec<Map> = Vec::new();
    for (&own, parent) in charts.iter().zip(parents) {
        let parent = parent.map(|parent| &contexts[parent]);
        let own_values = match parent {
            Some(parent) => parent
                .get("Values")
                .and_then(|values| values.get(own.name.bytes())?.as_map().cloned()),
            None => Some(values.clone()),
        };
        let fields = [
            ("Capabilities", capabilities.clone()),
            ("Chart", chart(own, parent.is_none()).into()),
            ("Files", files::new(&own.files.others).into()),
            ("Release", release.clone()),
            ("Subcharts", map_of(&types::MAP, []).into()),
            ("Values", own_values.unwrap_or_default().with_type(&VALUES).into()),
        ];
        let context = map_of(&VALUES, fields);
        if let Some(siblings) = parent.and_then(|parent| parent.get("Subcharts")?.as_map().cloned()) {
            siblings.insert(Entry::new(own.name.clone(), context.with_type(&types::MAP)));
        }
        contexts.push(context);
    }
    contexts
}

fn release(options: &Options) -> Map {
    let given = |text: &str| Text::new(text, Origin::copy_of(Role::Scalar, Site::NONE)).into();
    let fields = [
        ("IsInstall", true.into()),
        ("IsUpgrade", false.into()),
        ("Name", given(&options.release)),
        ("Namespace", given(&options.namespace)),
        ("Revision", Value::int(1)),
        ("Service", "Helm".into()),
    ];
    map_of(&types::MAP, fields)
}

pub(crate) fn template(name: &str, chart_path: &str) -> Map {
    let base_path = format!("{chart_path}/templates");
    Map::new(
        &VALUES,
        vec![Entry::new("BasePath", &*base_path), Entry::new("Name", name)],
    )
}

pub(crate) fn chart(chart: &Chart, is_root: bool) -> Map {
    let fields = chart.files.metadata.fields.shallow_copy();
    fields.insert(Entry::new("Name", chart.name.clone()));
    fields.insert(Entry::new("IsRoot", is_root));
    fields.insert(Entry::new(
        "Dependencies",
        Vec::from_iter(chart.dependencies.iter().map(dependency)),
    ));
    fields.mark_shared();
    fields
}

fn dependency(dependency: &Dependency) -> Value {
    let imports = dependency.imports.iter().map(|import| {
        let paths = [
            ("child", Value::from(&*import.child)),
            ("parent", Value::from(&*import.parent)),
        ];
        Value::from(map_of(&types::STRING_MAP, paths))
    });
    let fields = dependency.fields.shallow_copy();
    fields.insert(Entry::new("Name", dependency.name.clone()));
    fields.insert(Entry::new("Enabled", true));
    fields.insert(Entry::new("ImportValues", Vec::from_iter(imports)));
    fields.into()
}
