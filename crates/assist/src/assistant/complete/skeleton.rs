//! The least that a kind or a type needs.

use std::sync::LazyLock;

use manifix_schema::{Kind, Schema, Type, TypeId};
use manifix_yaml::{Document, Node, Value, emit, split_documents};

use super::outline::Outline;

/// How deep required fields are followed. A type may require itself.
const DEEPEST: usize = 8;

/// Working examples of the common kinds, which need more than their schemas can say.
static EXAMPLES: LazyLock<Vec<Outline>> = LazyLock::new(|| {
    let text = include_str!("skeletons.yaml");
    let read = |span| Document::parse(text, span).ok()?.root().map(from_example);
    split_documents(text).into_iter().filter_map(read).collect()
});

pub(super) fn of_kind(schema: &Schema, kind: &Kind) -> Outline {
    let (api_version, name) = (emit::string(&kind.api_version), emit::string(&kind.name));
    let says =
        |example: &Outline, key, wanted| matches!(example.get(key), Some(Outline::Literal(text)) if text == wanted);
    if let Some(example) = EXAMPLES
        .iter()
        .find(|it| says(it, "apiVersion", &api_version) && says(it, "kind", &name))
    {
        return example.clone();
    }
    let mut entries = vec![
        ("apiVersion".to_owned(), Outline::Literal(api_version)),
        ("kind".to_owned(), Outline::Literal(name)),
        (
            "metadata".to_owned(),
            Outline::Map(vec![("name".to_owned(), Outline::Blank("example".into()))]),
        ),
    ];
    for field in kind
        .root
        .and_then(|root| schema.object(root))
        .into_iter()
        .flat_map(|object| &object.fields)
    {
        if (field.required || field.name == "spec") && entries.iter().all(|(key, _)| *key != field.name) {
            entries.push((field.name.clone(), of_type(schema, field.ty)));
        }
    }
    Outline::Map(entries)
}

/// The required fields of `ty`, and theirs in turn.
pub(super) fn of_type(schema: &Schema, ty: TypeId) -> Outline {
    required(schema, ty, DEEPEST)
}

fn required(schema: &Schema, ty: TypeId, depth: usize) -> Outline {
    match &schema[ty] {
        Type::Object(object) if depth > 0 => {
            let mut fields: Vec<_> = object.fields.iter().filter(|field| field.required).collect();
            fields.sort_by_key(|field| field.name != "name");
            Outline::Map(
                fields
                    .iter()
                    .map(|field| (field.name.clone(), required(schema, field.ty, depth - 1)))
                    .collect(),
            )
        }
        Type::Object(_) | Type::Map(_) => Outline::Map(Vec::new()),
        Type::List(item) => Outline::List(vec![required(schema, *item, depth)]),
        Type::Enum(values) if values.len() == 1 => Outline::Literal(emit::string(&values[0])),
        _ => Outline::blank(),
    }
}

fn from_example(node: Node) -> Outline {
    match node.value() {
        Value::Map => Outline::Map(
            node.entries()
                .map(|it| (it.name().to_owned(), from_example(it.value)))
                .collect(),
        ),
        Value::List => Outline::List(node.items().map(from_example).collect()),
        _ => match node.source().strip_prefix('$') {
            Some(example) => Outline::Blank(example.to_owned()),
            None => Outline::Literal(node.source().to_owned()),
        },
    }
}
