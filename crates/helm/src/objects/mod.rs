//! The objects that Helm gives a template: `.Values`, `.Chart`, `.Release`, `.Capabilities` and the rest.

mod capabilities;
pub(crate) mod files;

use manifix_template::Parameter::Str;
use manifix_template::{
    Budget, Call, Entry, Function, Map, Origin, Result, Role, Shape, Site, Text, Type, Value, format, types,
};

pub(crate) use capabilities::release_number;

use crate::chart::{Chart, Dependency};
use crate::{ChartInfo, Options, yaml};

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
    Map::new(go_type, entries.map(|(key, value)| Entry::new(key, value)).into())
}

/// The `.` of each chart's templates. A chart comes after its parent.
pub(crate) fn contexts(charts: &[ChartInfo], parents: &[Option<usize>], values: &Map, options: &Options) -> Vec<Map> {
    // These maps are few, and never nested deeply.
    let mut unlimited = Budget::new(usize::MAX);
    let release = Value::from(release(options));
    let capabilities = Value::from(capabilities::new(options));
    let mut contexts: Vec<Map> = Vec::new();
    for (chart, parent) in charts.iter().zip(parents) {
        let parent = parent.map(|parent| &contexts[parent]);
        let own_values = match parent {
            Some(parent) => parent
                .get("Values")
                .and_then(|values| values.get(&chart.name)?.as_map().cloned()),
            None => Some(values.clone()),
        };
        // A merge can change even these, and others must not see that.
        let mut copy = |value: &Value| value.deep_copy(&mut unlimited).unwrap_or(Value::NIL);
        let fields = [
            ("Capabilities", capabilities.clone()),
            ("Chart", copy(&chart.metadata)),
            ("Files", copy(&chart.files)),
            ("Release", release.clone()),
            ("Subcharts", Map::default().into()),
            ("Values", own_values.unwrap_or_default().with_type(&VALUES).into()),
        ];
        let context = map_of(&VALUES, fields);
        if let Some(siblings) = parent.and_then(|parent| parent.get("Subcharts")?.as_map().cloned()) {
            let name = chart.metadata.get("Name").unwrap_or(Value::NIL);
            siblings.insert(Entry::new(format::to_text(&name), context.with_type(&types::MAP)));
        }
        contexts.push(context);
    }
    for context in &contexts {
        _ = Value::from(context.clone()).mark_shared(&mut unlimited);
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

pub(crate) fn template(name: &Text, chart_path: &str) -> Map {
    let base_path = format!("{chart_path}/templates");
    Map::new(
        &VALUES,
        vec![Entry::new("BasePath", &*base_path), Entry::new("Name", name.clone())],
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
