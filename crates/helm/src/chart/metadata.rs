//! Reads `Chart.yaml` into what templates see as `.Chart`, and validates it as Helm does.

use manifix_diagnostic::FileSpan;
use manifix_sprig::semver::Version;
use manifix_template::{Data, Entry, Map, Text, TextBuilder, Value, format, types, utf8};

use crate::{Expected, Fault, MetadataProblem, Problem};

#[derive(Default)]
pub(crate) struct Metadata {
    /// By their Go names. Every field is there, but `Dependencies`.
    pub(crate) fields: Map,
    pub(crate) dependencies: Vec<Dependency>,
}

#[derive(Clone)]
pub(crate) struct Dependency {
    pub(crate) chart_name: String,
    /// Its alias, or else the chart's name.
    pub(crate) name: Text,
    pub(crate) version: String,
    pub(crate) condition: String,
    pub(crate) tags: Vec<String>,
    pub(crate) imports: Vec<Import>,
    /// That of its name.
    pub(crate) span: Option<FileSpan>,
    /// By their Go names.
    pub(crate) fields: Map,
}

/// Two paths of keys joined by dots. A `parent` of `.` is the top of the parent's values.
#[derive(Clone)]
pub(crate) struct Import {
    pub(crate) child: String,
    pub(crate) parent: String,
}

struct Field {
    go_name: &'static str,
    key: &'static str,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Bool,
    Texts,
    TextMap,
    Anything,
    Structs(&'static [Field]),
}

const fn field(go_name: &'static str, key: &'static str, shape: Shape) -> Field {
    Field { go_name, key, shape }
}

const CHART: &[Field] = &[
    field("APIVersion", "apiVersion", Shape::Text),
    field("Annotations", "annotations", Shape::TextMap),
    field("AppVersion", "appVersion", Shape::Text),
    field("Condition", "condition", Shape::Text),
    field("Dependencies", "dependencies", Shape::Structs(DEPENDENCY)),
    field("Deprecated", "deprecated", Shape::Bool),
    field("Description", "description", Shape::Text),
    field("Home", "home", Shape::Text),
    field("Icon", "icon", Shape::Text),
    field("Keywords", "keywords", Shape::Texts),
    field("KubeVersion", "kubeVersion", Shape::Text),
    field("Maintainers", "maintainers", Shape::Structs(MAINTAINER)),
    field("Name", "name", Shape::Text),
    field("Sources", "sources", Shape::Texts),
    field("Tags", "tags", Shape::Text),
    field("Type", "type", Shape::Text),
    field("Version", "version", Shape::Text),
];

const MAINTAINER: &[Field] = &[
    field("Email", "email", Shape::Text),
    field("Name", "name", Shape::Text),
    field("URL", "url", Shape::Text),
];

const DEPENDENCY: &[Field] = &[
    field("Alias", "alias", Shape::Text),
    field("Condition", "condition", Shape::Text),
    field("Enabled", "enabled", Shape::Bool),
    field("ImportValues", "import-values", Shape::Anything),
    field("Name", "name", Shape::Text),
    field("Repository", "repository", Shape::Text),
    field("Tags", "tags", Shape::Texts),
    field("Version", "version", Shape::Text),
];

impl Metadata {
    /// What `requirements.yaml` holds takes the place of the same in `Chart.yaml`.
    pub(super) fn read(written: &Map, requirements: Option<&Map>, faults: &mut Vec<Fault>) -> Self {
        let written = written.shallow_copy();
        if let Some(requirements) = requirements {
            requirements
                .entries()
                .iter()
                .for_each(|entry| written.insert(entry.clone()));
        }
        let fields = read_struct(&written, CHART, faults);
        if text_of(&fields, "APIVersion").is_empty() {
            fields.insert(Entry::new("APIVersion", "v1"));
        }
        let listed = items_of(&fields, "Dependencies");
        fields.remove("Dependencies");
        let dependencies = listed.iter().filter_map(Value::as_map).map(Dependency::new).collect();
        let metadata = Self { fields, dependencies };
        metadata.validate(faults);
        metadata
    }

    pub(crate) fn text(&self, field: &str) -> String {
        text_of(&self.fields, field)
    }

    pub(crate) fn span_of(&self, field: &str) -> Option<FileSpan> {
        self.fields.get(field)?.span()
    }

    pub(super) fn name(&self) -> Option<Text> {
        self.fields
            .get("Name")?
            .as_text()
            .filter(|name| !name.is_empty())
            .cloned()
    }

    pub(crate) fn is_library(&self) -> bool {
        self.text("Type") == "library"
    }

    fn validate(&self, faults: &mut Vec<Fault>) {
        let mut report = |problem, span| faults.push(Fault::new(Problem::Metadata(problem), span));
        if !matches!(self.text("APIVersion").as_str(), "v1" | "v2") {
            report(MetadataProblem::BadApiVersion, self.span_of("APIVersion"));
        }
        match self.text("Name").as_str() {
            "" => report(MetadataProblem::Missing("name"), None),
            name if name.contains('/') || matches!(name, "." | "..") => {
                report(MetadataProblem::BadName, self.span_of("Name"))
            }
            _ => {}
        }
        match self.text("Version").as_str() {
            "" => report(MetadataProblem::Missing("version"), None),
            version if Version::parse(version).is_none() => {
                report(MetadataProblem::BadVersion, self.span_of("Version"))
            }
            _ => {}
        }
        if !matches!(self.text("Type").as_str(), "" | "application" | "library") {
            report(MetadataProblem::BadType, self.span_of("Type"));
        }
        let mut names = rustc_hash::FxHashSet::default();
        for dependency in &self.dependencies {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
            if !text_of(&dependency.fields, "Alias").chars().all(is_allowed) {
                report(
                    MetadataProblem::BadAlias,
                    dependency.fields.get("Alias").and_then(|alias| alias.span()),
                );
            }
            if !names.insert(dependency.name.bytes()) {
                report(
                    MetadataProblem::DuplicateDependency(dependency.name.to_string()),
                    dependency.span,
                );
            }
        }
    }
}

impl Dependency {
    fn new(fields: &Map) -> Self {
        let chart_name = fields.get("Name").unwrap_or(Value::NIL);
        let alias = fields.get("Alias").filter(Value::is_true);
        let tags = items_of(fields, "Tags");
        Self {
            chart_name: text_of(fields, "Name"),
            name: format::to_text(alias.as_ref().unwrap_or(&chart_name)),
            version: text_of(fields, "Version"),
            condition: text_of(fields, "Condition"),
            tags: tags.iter().map(|tag| format::to_text(tag).to_string()).collect(),
            imports: items_of(fields, "ImportValues")
                .iter()
                .filter_map(Import::new)
                .collect(),
            span: chart_name.span(),
            fields: fields.clone(),
        }
    }
}

impl Import {
    fn new(written: &Value) -> Option<Self> {
        match &written.data {
            Data::Str(exported) => Some(Self {
                child: format!("exports.{exported}"),
                parent: ".".into(),
            }),
            Data::Map(paths) => Some(Self {
                child: text_of(paths, "child"),
                parent: text_of(paths, "parent"),
            }),
            _ => None,
        }
    }
}

fn text_of(fields: &Map, field: &str) -> String {
    let value = fields.get(field);
    value
        .as_ref()
        .and_then(Value::as_text)
        .map(Text::to_string)
        .unwrap_or_default()
}

fn items_of(fields: &Map, field: &str) -> Vec<Value> {
    let value = fields.get(field);
    value
        .as_ref()
        .and_then(Value::as_list)
        .map(|list| list.items().to_vec())
        .unwrap_or_default()
}

/// Go reads JSON without regard to the case of keys, and gives a field that is not there its zero.
fn read_struct(written: &Map, fields: &[Field], faults: &mut Vec<Fault>) -> Map {
    let entries = written.entries();
    let read = fields.iter().map(|field| {
        let entry = entries
            .iter()
            .rfind(|entry| entry.key.bytes().eq_ignore_ascii_case(field.key.as_bytes()));
        let value = entry.map_or(Value::NIL, |entry| entry.value.clone());
        Entry::new(field.go_name, read_field(&value, field, faults))
    });
    Map::new(&types::MAP, read.collect())
}

fn read_field(value: &Value, field: &Field, faults: &mut Vec<Fault>) -> Value {
    let mut reader = FieldReader { key: field.key, faults };
    match field.shape {
        Shape::Text => sanitized(reader.text(value)),
        Shape::Bool => {
            reader.expect(value, value.as_bool().is_some(), Expected::Bool);
            value.as_bool().unwrap_or_default().into()
        }
        Shape::Anything => reader.items(value).to_vec().into(),
        Shape::Texts => Vec::from_iter(reader.items(value).iter().map(|item| sanitized(reader.text(item)))).into(),
        Shape::TextMap => {
            reader.expect(value, value.as_map().is_some(), Expected::Map);
            let Some(map) = value.as_map() else {
                return Map::nil(&types::STRING_MAP).into();
            };
            let entries = map.entries();
            let texts = entries
                .iter()
                .map(|entry| Entry::new(entry.key.clone(), reader.text(&entry.value)));
            Map::new(&types::STRING_MAP, texts.collect()).into()
        }
        Shape::Structs(fields) => {
            let mut structs = Vec::new();
            for item in reader.items(value) {
                match item.as_map() {
                    Some(map) => structs.push(read_struct(map, fields, reader.faults).into()),
                    None => reader.report(item, Expected::Map),
                }
            }
            structs.into()
        }
    }
}

struct FieldReader<'a> {
    key: &'static str,
    faults: &'a mut Vec<Fault>,
}

impl FieldReader<'_> {
    fn report(&mut self, value: &Value, expected: Expected) {
        let field = self.key;
        let problem = Problem::Metadata(MetadataProblem::WrongType { field, expected });
        self.faults.push(Fault::new(problem, value.span()));
    }

    fn expect(&mut self, value: &Value, fits: bool, expected: Expected) {
        if !fits && !value.is_nil() {
            self.report(value, expected);
        }
    }

    fn items<'v>(&mut self, value: &'v Value) -> &'v [Value] {
        self.expect(value, value.as_list().is_some(), Expected::List);
        value.as_list().map_or(&[], |list| list.items())
    }

    /// A number becomes text, so `appVersion: 1.10` is `1.1`.
    fn text(&mut self, value: &Value) -> Value {
        self.expect(value, !value.is_collection(), Expected::Text);
        let text = match value.data {
            Data::Nil | Data::List(_) | Data::Map(_) => Text::empty().clone(),
            Data::Float(number) => Text::new(number_as_text(number), value.origin),
            _ => format::to_text(value),
        };
        Value::new(Data::Str(text), value.origin.rewritten())
    }
}

/// Helm keeps only the precision of a 32-bit float.
fn number_as_text(number: f64) -> String {
    match number.fract() == 0.0 {
        true => number.to_string(),
        false => format::shortest_float((number as f32).to_string().parse().unwrap_or(number)),
    }
}

/// With a space for each kind of white space, and without what cannot be printed.
fn sanitized(value: Value) -> Value {
    let Some(text) = value
        .as_text()
        .filter(|text| !text.as_str().chars().all(utf8::is_printable))
    else {
        return value;
    };
    let mut clean = TextBuilder::default();
    for rune in utf8::runes(text.bytes()) {
        if utf8::is_printable(rune.char) {
            clean.push_slice(text, rune.range());
        } else if rune.char.is_whitespace() {
            clean.push_rewritten(" ", text, rune.range());
        }
    }
    Value::new(Data::Str(clean.finish()), value.origin)
}
