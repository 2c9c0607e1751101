//! Finds the maps in an object that a misplaced entry could be moved to.

use manifix_check::fits;
use manifix_check::spelling::{fields_near, typo_distance};
use manifix_schema::{Field, Kind, Object, Schema, Type, TypeId};
use manifix_yaml::{Entry, Node, Value};

use super::candidate::Context;
use crate::fragment::NEW_ITEM;
use crate::layout::MAX_SCANNED_FIELDS;
use crate::rules::misplaced_field::{NamedItem, PathSegment};

/// The most parents that one move may create. Deeper down, a field of the same name is a coincidence, and the move
/// is not offered.
const MAX_NEW_PARENTS: usize = 3;

/// A map, which may not be in the document yet.
#[derive(Clone)]
pub(super) struct Destination<'a> {
    /// The map itself or, if it has to be created, its nearest ancestor that exists.
    pub(super) node: Node<'a>,
    /// The keys to create below `node`, from the outermost in.
    pub(super) new_parents: Vec<&'a str>,
    pub(super) ty: TypeId,
    /// The innermost list item around it that has a name.
    pub(super) named_item: Option<NamedItem<'a>>,
}

/// A Kubernetes object of a known kind: the root of a document, or an item of a List.
#[derive(Clone, Copy)]
pub(super) struct TypedObject<'a> {
    pub(super) root: Node<'a>,
    /// `None` in a schema that has one type for all documents.
    pub(super) kind: Option<&'a Kind>,
    ty: TypeId,
}

impl<'a> TypedObject<'a> {
    fn new(schema: &'a Schema, root: Node<'a>) -> Option<Self> {
        if let Some(ty) = schema.document_type {
            return Some(Self { root, kind: None, ty });
        }
        let kind = schema.kind(root.get("apiVersion")?.as_str()?, root.get("kind")?.as_str()?)?;
        Some(Self {
            root,
            kind: Some(kind),
            ty: kind.root?,
        })
    }
}

/// The outermost object of a known kind that `node` is part of.
pub(super) fn enclosing_object<'a>(schema: &'a Schema, node: Node<'a>) -> Option<TypedObject<'a>> {
    let objects = self_and_ancestors(node).filter_map(|ancestor| TypedObject::new(schema, ancestor));
    objects.last()
}

fn self_and_ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), |node| node.parent())
}

/// Whether `node` is `outer`, or lies inside it.
pub(super) fn is_within(node: Node, outer: Node) -> bool {
    self_and_ancestors(node).any(|ancestor| ancestor == outer)
}

/// Runs [`find_in`] on the object around `node`, and charges the budget. Finds nothing once that is spent.
pub(super) fn find_around<'a>(
    cx: &Context<'a>,
    node: Node<'a>,
    is_wanted: &dyn Fn(&Type) -> bool,
) -> Vec<Destination<'a>> {
    if !cx.checker.has_budget() {
        return Vec::new();
    }
    let Some(object) = enclosing_object(cx.schema, node) else {
        return Vec::new();
    };
    cx.checker.charge(cx.splicer.text);
    find_in(cx.schema, object, is_wanted)
}

/// Every map of the object that has a wanted type, and every such map that a few new parents would give it.
pub(super) fn find_in<'a>(
    schema: &'a Schema,
    object: TypedObject<'a>,
    is_wanted: &dyn Fn(&Type) -> bool,
) -> Vec<Destination<'a>> {
    let mut finder = Finder {
        schema,
        is_wanted,
        found: Vec::new(),
    };
    finder.visit(object.root, object.ty, None);
    finder.found
}

struct Finder<'a, 'w> {
    schema: &'a Schema,
    is_wanted: &'w dyn Fn(&Type) -> bool,
    found: Vec<Destination<'a>>,
}

impl<'a> Finder<'a, '_> {
    fn visit(&mut self, node: Node<'a>, ty: TypeId, named_item: Option<NamedItem<'a>>) {
        let schema = self.schema;
        let ty = schema.narrow(ty, |variant| fits(node.value(), variant) && !node.is_null());
        let here = Destination {
            node,
            new_parents: Vec::new(),
            ty,
            named_item,
        };
        match (&schema[ty], node.value()) {
            (&Type::List(item_type), Value::List) => {
                for item in node.items() {
                    let innermost_named = match item.get("name") {
                        Some(_) => Some(NamedItem {
                            node: item,
                            ty: item_type,
                        }),
                        None => named_item,
                    };
                    self.visit(item, item_type, innermost_named);
                }
            }
            (&Type::Map(value_type), Value::Map | Value::Null) => {
                self.add_if_wanted(here);
                for entry in node.entries() {
                    self.visit(entry.value, value_type, named_item);
                }
            }
            (Type::Object(object), Value::Map | Value::Null) => {
                let mut misspelt = Vec::new();
                for entry in node.entries() {
                    if let Some(field) = object.field(entry.name()) {
                        self.visit(entry.value, field.ty, named_item);
                    } else if let Some(field) = meant_parent(entry, node, object) {
                        // Another fix renames it, so a new parent of that name would come to stand twice.
                        misspelt.push(field.name.as_str());
                        self.visit(entry.value, field.ty, named_item);
                    }
                }
                self.visit_absent_fields(&here, object, &misspelt);
                self.add_if_wanted(here);
            }
            _ => {}
        }
    }

    /// Visits the objects that could be created below `parent`, whose type is `object`.
    fn visit_absent_fields(&mut self, parent: &Destination<'a>, object: &'a Object, misspelt: &[&str]) {
        // A CRD's schema is recursive. It offers endless destinations, and none that anybody meant.
        if parent.new_parents.len() >= MAX_NEW_PARENTS || object.name() == "JSONSchemaProps" {
            return;
        }
        for field in scanned_fields(object) {
            let Some(child_object) = self.schema.object(field.ty) else {
                continue;
            };
            let is_present = parent.entry(&field.name).is_some() || misspelt.contains(&field.name.as_str());
            if is_present || field.unvalidated {
                continue;
            }
            let child = Destination {
                new_parents: [parent.new_parents.as_slice(), &[field.name.as_str()]].concat(),
                ty: field.ty,
                ..*parent
            };
            self.visit_absent_fields(&child, child_object, &[]);
            self.add_if_wanted(child);
        }
    }

    fn add_if_wanted(&mut self, destination: Destination<'a>) {
        if (self.is_wanted)(&self.schema[destination.ty]) {
            self.found.push(destination);
        }
    }
}

/// The field that `map` lacks, if `entry` holds a map under a slip of that field's name.
fn meant_parent<'a>(entry: Entry, map: Node, object: &'a Object) -> Option<&'a Field> {
    if entry.value.value() != Value::Map {
        return None;
    }
    let is_slip = |field: &&Field| typo_distance(entry.name(), &field.name).is_some_and(|distance| distance <= 1);
    let field = fields_near(entry.name(), object).into_iter().find(is_slip)?;
    map.entry(&field.name).is_none().then_some(field)
}

/// The fields that may become a new parent. Going through those of a huge object for each fault would take quadratic time.
pub(super) fn scanned_fields(object: &Object) -> &[Field] {
    if object.fields.len() > MAX_SCANNED_FIELDS {
        &[]
    } else {
        &object.fields
    }
}

impl<'a> Destination<'a> {
    pub(super) fn exists(&self) -> bool {
        self.new_parents.is_empty()
    }

    /// Whether it is just this map of the document.
    pub(super) fn is(&self, map: Node) -> bool {
        self.exists() && self.node == map
    }

    /// The entry of this name that it has already.
    pub(super) fn entry(&self, name: &str) -> Option<Entry<'a>> {
        if self.exists() { self.node.entry(name) } else { None }
    }

    /// How many levels up and then down it lies from `map`. A list and its item count as one level.
    pub(super) fn distance_from(&self, map: Node) -> usize {
        let ours = maps_from_root(self.node);
        let theirs = maps_from_root(map);
        let shared = ours
            .iter()
            .zip(&theirs)
            .take_while(|(ours, theirs)| ours == theirs)
            .count();
        let levels_up = theirs.len() - shared;
        let levels_down = ours.len() - shared + self.new_parents.len();
        levels_up + levels_down
    }

    /// The path to it from its named item or, if it has none, from `root`.
    pub(super) fn path(&self, root: Node) -> Vec<PathSegment<'a>> {
        let start = self.named_item.map_or(root, |item| item.node);
        let mut path = Vec::new();
        for node in self_and_ancestors(self.node).take_while(|&node| node != start) {
            path.push(match node.key().and_then(Node::as_str) {
                Some(key) => PathSegment::Key(key),
                None => PathSegment::Index(index_in_list(node).unwrap_or(0)),
            });
        }
        path.reverse();
        for &key in &self.new_parents {
            path.push(match key {
                NEW_ITEM => PathSegment::Index(0),
                _ => PathSegment::Key(key),
            });
        }
        path
    }
}

/// The nodes from the root down to `node`, without the lists.
fn maps_from_root(node: Node) -> Vec<Node> {
    let mut maps: Vec<_> = self_and_ancestors(node)
        .filter(|node| node.value() != Value::List)
        .collect();
    maps.reverse();
    maps
}

fn index_in_list(item: Node) -> Option<usize> {
    item.parent()?.items().position(|other| other == item)
}
