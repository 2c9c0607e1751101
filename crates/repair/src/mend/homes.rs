//! The places in an object where a stray entry could live.

use manifix_check::wording::type_name;
use manifix_diagnostic::wording::backticked;
use manifix_schema::{Object, Schema, Type, TypeId};
use manifix_yaml::{Node, Value};

use super::Workbench;
use crate::fragment::NEW_ITEM;

/// How many parents a move may create.
const MAX_CREATED: usize = 3;

/// A map, which may not be in the document yet.
#[derive(Clone)]
pub(super) struct Home<'a> {
    /// The map itself or, if `missing` is not empty, its nearest ancestor that is there.
    pub(super) node: Node<'a>,
    pub(super) missing: Vec<&'a str>,
    pub(super) ty: TypeId,
    /// The nearest list item on the way that has a name, and its type.
    pub(super) item: Option<(Node<'a>, TypeId)>,
}

/// The object that `node` is part of: the document's root, or an item of a `List`.
pub(super) fn enclosing_object<'a>(schema: &Schema, node: Node<'a>) -> Option<(Node<'a>, TypeId)> {
    let typed = |object: Node<'a>| {
        Some((
            object,
            schema
                .kind(object.get("apiVersion")?.as_str()?, object.get("kind")?.as_str()?)?
                .root?,
        ))
    };
    lineage(node).filter_map(typed).last()
}

/// The node, then its ancestors.
pub(super) fn lineage(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), |node| node.parent())
}

/// What [`find`] finds in the object around `node`, at the price of one pass. Nothing, once the budget is spent.
pub(super) fn around<'a>(bench: &Workbench<'a>, node: Node<'a>, wanted: &dyn Fn(&Type) -> bool) -> Vec<Home<'a>> {
    let Some((root, ty)) = enclosing_object(bench.schema, node).filter(|_| bench.judge.has_budget()) else {
        return Vec::new();
    };
    bench.judge.charge(bench.splicer.text);
    find(bench.schema, root, ty, wanted)
}

/// Every map of the object that `wanted` accepts, and every such map that a few new parents would give it.
pub(super) fn find<'a>(
    schema: &'a Schema,
    root: Node<'a>,
    ty: TypeId,
    wanted: &dyn Fn(&Type) -> bool,
) -> Vec<Home<'a>> {
    let mut finder = Finder {
        schema,
        wanted,
        homes: Vec::new(),
    };
    finder.visit(Home {
        node: root,
        missing: Vec::new(),
        ty,
        item: None,
    });
    finder.homes
}

struct Finder<'a, 'w> {
    schema: &'a Schema,
    wanted: &'w dyn Fn(&Type) -> bool,
    homes: Vec<Home<'a>>,
}

impl<'a> Finder<'a, '_> {
    fn visit(&mut self, mut here: Home<'a>) {
        let (schema, node) = (self.schema, here.node);
        here.ty = schema.narrow(here.ty, |other| {
            manifix_check::fits(node.value(), other) && !node.is_null()
        });
        let at = |node, ty, item| Home {
            node,
            missing: Vec::new(),
            ty,
            item,
        };
        match (&schema[here.ty], node.value()) {
            (Type::List(ty), Value::List) => {
                node.items()
                    .for_each(|item| self.visit(at(item, *ty, item.get("name").map(|_| (item, *ty)).or(here.item))));
            }
            (ty @ Type::Map(value), Value::Map | Value::Null) => {
                self.homes.extend((self.wanted)(ty).then(|| here.clone()));
                node.entries()
                    .for_each(|entry| self.visit(at(entry.value, *value, here.item)));
            }
            (Type::Object(object), Value::Map | Value::Null) => {
                for entry in node.entries() {
                    if let Some(field) = object.field(entry.name()) {
                        self.visit(at(entry.value, field.ty, here.item));
                    }
                }
                self.imagine(here, object);
            }
            _ => {}
        }
    }

    fn imagine(&mut self, here: Home<'a>, object: &'a Object) {
        let schema = self.schema;
        // A recursive schema offers endless homes, and none that anybody meant.
        let may_grow = here.missing.len() < MAX_CREATED && object.name() != "JSONSchemaProps";
        for field in object.fields.iter().filter(|field| may_grow && !field.unvalidated) {
            let is_there = here.missing.is_empty() && here.node.entry(&field.name).is_some();
            if let Some(inner) = schema.object(field.ty).filter(|_| !is_there) {
                let missing = [here.missing.as_slice(), &[field.name.as_str()]].concat();
                self.imagine(
                    Home {
                        missing,
                        ty: field.ty,
                        ..here
                    },
                    inner,
                );
            }
        }
        self.homes.extend((self.wanted)(&schema[here.ty]).then_some(here));
    }
}

impl Home<'_> {
    /// How many levels up and down it lies from `from`.
    pub(super) fn distance(&self, from: Node) -> usize {
        let maps = |node| {
            lineage(node)
                .filter(|node| node.value() != Value::List)
                .collect::<Vec<_>>()
        };
        let (ours, theirs) = (maps(self.node), maps(from));
        let shared = ours
            .iter()
            .rev()
            .zip(theirs.iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        ours.len() + theirs.len() - 2 * shared + self.missing.len()
    }

    /// Such as "to `spec.template.spec`" or "into container `api`".
    pub(super) fn direction(&self, schema: &Schema, root: Node) -> String {
        let top = self.item.map_or(root, |(item, _)| item);
        let mut path = String::new();
        for node in lineage(self.node)
            .take_while(|&node| node != top)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            match (node.key().and_then(Node::as_str), node.parent()) {
                (Some(key), _) => path += &format!(".{key}"),
                (None, list) => {
                    path += &format!(
                        "[{}]",
                        list.and_then(|list| list.items().position(|item| item == node))
                            .unwrap_or(0)
                    )
                }
            }
        }
        path.extend(self.missing.iter().map(|&key| {
            if key == NEW_ITEM {
                "[0]".into()
            } else {
                format!(".{key}")
            }
        }));
        let path = path.strip_prefix('.').map(backticked);
        let item = self.item.map(|(item, ty)| item_name(item, type_name(schema, ty)));
        match (path, item) {
            (Some(path), Some(item)) => format!("to {path} of {item}"),
            (Some(path), None) => format!("to {path}"),
            (None, Some(item)) => format!("into {item}"),
            (None, None) => "to the top level".into(),
        }
    }
}

/// Such as "container `api`", or "`env` item `PORT`" where the type's name is no plain word.
fn item_name(item: Node, type_name: &str) -> String {
    let name = backticked(
        item.get("name")
            .map_or("", |name| name.as_str().unwrap_or(name.source())),
    );
    match item.parent().and_then(Node::key).and_then(Node::as_str) {
        Some(list) if type_name.bytes().filter(u8::is_ascii_uppercase).count() > 1 => {
            format!("{} item {name}", backticked(list))
        }
        _ => format!("{} {name}", type_name.to_ascii_lowercase()),
    }
}
