//! Skeletons: templates with the least that a kind or a type needs.

use std::sync::LazyLock;

use manifix_schema::{Kind, Object, Schema, Type, TypeId};
use manifix_yaml::{Document, Node, Value, emit, split_documents};

use super::template::Template;

/// How many levels of required fields a skeleton has, since a type may require itself. Deeper ones are left out.
const MAX_SKELETON_DEPTH: usize = 8;

/// Working examples of the common kinds, which need more than their schemas can say.
static EXAMPLES: LazyLock<Vec<Template>> = LazyLock::new(|| parse_examples(include_str!("skeletons.yaml")));

/// The kind's example if it has one, or else its header, its `spec` and its required fields.
pub(super) fn of_kind(schema: &Schema, kind: &Kind) -> Template {
    let api_version = emit::string(&kind.api_version);
    let name = emit::string(&kind.name);
    for example in EXAMPLES.iter() {
        if example.has_literal("apiVersion", &api_version) && example.has_literal("kind", &name) {
            return example.clone();
        }
    }

    let metadata = Template::entry("name", Template::Placeholder("example".to_owned()));
    let mut entries = vec![
        ("apiVersion".to_owned(), Template::Literal(api_version)),
        ("kind".to_owned(), Template::Literal(name)),
        ("metadata".to_owned(), metadata),
    ];
    if let Some(object) = kind.root.and_then(|root| schema.object(root)) {
        for field in &object.fields {
            let is_needed = field.required || field.name == "spec";
            if is_needed && !entries.iter().any(|(key, _)| *key == field.name) {
                entries.push((field.name.clone(), of_type(schema, field.ty)));
            }
        }
    }
    Template::Map(entries)
}

/// The required fields of `ty`, and theirs in turn.
pub(super) fn of_type(schema: &Schema, ty: TypeId) -> Template {
    of_type_within(schema, ty, MAX_SKELETON_DEPTH)
}

fn of_type_within(schema: &Schema, ty: TypeId, levels: usize) -> Template {
    match &schema[ty] {
        Type::Object(object) if levels > 0 => required_fields(schema, object, levels - 1),
        Type::Object(_) | Type::Map(_) => Template::Map(Vec::new()),
        Type::List(item) => Template::List(vec![of_type_within(schema, *item, levels)]),
        Type::Enum(values) if values.len() == 1 => Template::Literal(emit::string(&values[0])),
        _ => Template::empty_placeholder(),
    }
}

/// `name` comes first, as people write it.
fn required_fields(schema: &Schema, object: &Object, levels_below: usize) -> Template {
    let mut entries = Vec::new();
    for field in object.fields.iter().filter(|field| field.required) {
        let entry = (field.name.clone(), of_type_within(schema, field.ty, levels_below));
        let position = if field.name == "name" { 0 } else { entries.len() };
        entries.insert(position, entry);
    }
    Template::Map(entries)
}

fn parse_examples(text: &str) -> Vec<Template> {
    let mut examples = Vec::new();
    for span in split_documents(text) {
        if let Ok(document) = Document::parse(text, span)
            && let Some(root) = document.root()
        {
            examples.push(example_template(root));
        }
    }
    examples
}

/// In an example, a scalar that starts with `$` is a placeholder.
fn example_template(node: Node) -> Template {
    match node.value() {
        Value::Map => {
            let entries = node
                .entries()
                .map(|entry| (entry.name().to_owned(), example_template(entry.value)));
            Template::Map(entries.collect())
        }
        Value::List => Template::List(node.items().map(example_template).collect()),
        _ => match node.source().strip_prefix('$') {
            Some(example) => Template::Placeholder(example.to_owned()),
            None => Template::Literal(node.source().to_owned()),
        },
    }
}
