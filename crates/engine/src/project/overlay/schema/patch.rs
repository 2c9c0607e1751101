//! The schema of a patch, which is drawn from that of its target.

use manifix_check::Checker;
use manifix_schema::{Kind, Schema, Type, TypeId, Version};
use rustc_hash::FxHashMap;

use super::{Types, choice, object, optional, required};

/// The kind that a patch is applied to, and a schema that has it. `None` if that is not known.
pub(in crate::project::overlay) type Target<'s> = Option<(&'s Schema, &'s Kind)>;

/// Part of an object: only its `kind` and its `metadata` are required, and every map may have a directive.
pub(in crate::project::overlay) fn of_strategic_patch(target: Target) -> Checker {
    let mut types = Types::new();
    let root = match target.and_then(|(schema, kind)| Some((schema, kind.root?))) {
        Some((schema, root)) => copy(schema, root, &mut types),
        None => header_only(&mut types),
    };
    let directive = types.add(choice(["delete", "merge", "replace"]));
    for (index, ty) in types.0.iter_mut().enumerate() {
        let Type::Object(object) = ty else { continue };
        for field in &mut object.fields {
            field.required = index == root.index() && matches!(&*field.name, "kind" | "metadata");
        }
        object.fields.push(optional("$patch", directive));
        object.fields.sort_by(|a, b| a.name.cmp(&b.name));
    }
    let kinds = target.map(|(_, kind)| Kind {
        root: Some(root),
        ..kind.clone()
    });
    Checker::without_rules(types.into_schema(version_of(target), Vec::from_iter(kinds), root))
}

/// A list of operations, whose `value` has the type that the target has at the JSON pointer `path`.
pub(in crate::project::overlay) fn of_operations(target: Target, path: &str) -> Checker {
    let mut types = Types::new();
    let value = match target.and_then(|(schema, kind)| Some((schema, type_at(schema, kind.root?, path)?))) {
        Some((schema, ty)) => copy(schema, ty, &mut types),
        None => TypeId::ANY,
    };
    let string = types.add(Type::String);
    let name = types.add(choice(["add", "remove", "replace", "move", "copy", "test"]));
    let fields = vec![
        required("op", name),
        required("path", string),
        optional("from", string),
        optional("value", value),
    ];
    let operation = types.add(Type::Object(object("kustomize/v1.Operation", fields)));
    let list = types.add(Type::List(operation));
    Checker::without_rules(types.into_schema(version_of(target), Vec::new(), list))
}

fn version_of(target: Target) -> Version {
    target.map_or(Version::NEWEST, |(schema, _)| schema.version)
}

/// The type of an object whose kind has no schema.
fn header_only(types: &mut Types) -> TypeId {
    let string = types.add(Type::String);
    let pairs = types.add(Type::Map(string));
    let fields = vec![
        optional("name", string),
        optional("namespace", string),
        optional("labels", pairs),
        optional("annotations", pairs),
    ];
    let mut metadata = object("meta/v1.ObjectMeta", fields);
    metadata.open = true;
    let metadata = types.add(Type::Object(metadata));
    let fields = vec![
        optional("apiVersion", string),
        optional("kind", string),
        optional("metadata", metadata),
    ];
    let mut root = object("kustomize/v1.Patch", fields);
    root.open = true;
    types.add(Type::Object(root))
}

fn type_at(schema: &Schema, root: TypeId, pointer: &str) -> Option<TypeId> {
    let mut ty = root;
    for step in pointer.strip_prefix('/')?.split('/') {
        ty = match &schema[ty] {
            Type::Object(object) => object.field(step)?.ty,
            Type::List(inner) | Type::Map(inner) => *inner,
            _ => return None,
        };
    }
    Some(ty)
}

/// Adds `root` and the types under it to `types`. Returns its id there.
fn copy(schema: &Schema, root: TypeId, types: &mut Types) -> TypeId {
    let mut new_ids = FxHashMap::from_iter([(TypeId::ANY, TypeId::ANY)]);
    let mut next = types.0.len();
    let mut new_id =
        |old: TypeId, types: &mut Types| *new_ids.entry(old).or_insert_with(|| types.add(schema[old].clone()));
    let new_root = new_id(root, types);
    // Each type is added as it is, and gets the new ids of its parts when its turn comes.
    while next < types.0.len() {
        let mut ty = std::mem::replace(&mut types.0[next], Type::Any);
        match &mut ty {
            Type::List(inner) | Type::Map(inner) => *inner = new_id(*inner, types),
            Type::Either(first, second) => {
                *first = new_id(*first, types);
                *second = new_id(*second, types);
            }
            Type::Object(object) => {
                for field in &mut object.fields {
                    field.ty = new_id(field.ty, types);
                }
            }
            Type::Resource => ty = Type::Any,
            _ => {}
        }
        types.0[next] = ty;
        next += 1;
    }
    new_root
}
