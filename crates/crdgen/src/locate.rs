//! Finds the Go field that a field of a generated CRD was made from.

use manifix_go::ast::{self, Expression};
use manifix_go::{Parts, Program, SourceFile};

use crate::index::{DeclaredType, Index, PackageFile};
use crate::options::Purpose;
use crate::output::{Form, Origin};
use crate::schema::TypeId;
use crate::syntax::JsonTag;

/// Bounds the types that are looked into for one field, because declarations may form a cycle. Past it, the field is
/// not found.
const MAX_VISITED_TYPES: usize = 200;

/// A field in one version of a [`Crd`](crate::Crd).
pub struct FieldPath<'a> {
    /// The version's entries in [`Crd::origins`](crate::Crd::origins) and [`Crd::forms`](crate::Crd::forms).
    pub root: Origin,
    pub form: &'a Form,
    /// The JSON names from the root down. Lists and maps are passed through without a name.
    pub names: &'a [String],
}

/// For each path, the name of its Go field. For a field that is not declared, the name of the struct that lacks it or,
/// if that is imported, of the field that has that struct.
pub fn locate_fields(files: &[SourceFile], paths: &[FieldPath]) -> Vec<Origin> {
    let parts = Parts::new(files);
    let program = Program::parse(parts.files());
    let index = Index::new(&program, Purpose::Generate);
    let in_source = |origin: Origin| Origin {
        file: parts.source_index(origin.file),
        span: parts.source_map(origin.file).source(origin.span).unwrap_or(origin.span),
    };

    let mut origins = Vec::new();
    for path in paths {
        let mut types = index.types.iter();
        let root = types.find(|declared| in_source(declared.origin()) == path.root);
        let found = root.and_then(|&root| locate(&index, root, path));
        origins.push(found.map_or(path.root, in_source));
    }
    origins
}

fn locate<'a>(index: &Index<'a>, root: DeclaredType<'a>, path: &FieldPath) -> Option<Origin> {
    let (mut owner, names) = match (path.form, path.names) {
        (Form::Spec { status: Some(status) }, [first, rest @ ..]) if first == "status" => {
            let type_index = index.packages[root.source.package].types.get(status.as_str())?;
            (index.types[*type_index], rest)
        }
        (Form::Spec { .. }, [_spec, rest @ ..]) => (root, rest),
        _ => (root, path.names),
    };
    let mut place = owner.origin();
    for name in names {
        let Some((source, field)) = find_field(index, owner, name) else {
            return Some(owner.origin());
        };
        let span = match field.name.first() {
            Some(name) => source.file.token_span(name.pos),
            None => source.file.span(&field.typ),
        };
        place = Origin {
            file: source.index,
            span,
        };
        match struct_in(index, source, &field.typ) {
            Some(declared) => owner = declared,
            None => break,
        }
    }
    Some(place)
}

/// The field of `owner`, or of a struct that it inlines, with this JSON name.
fn find_field<'a>(index: &Index<'a>, owner: DeclaredType<'a>, name: &str) -> Option<(PackageFile<'a>, &'a ast::Field)> {
    let mut pending = vec![owner];
    for _ in 0..MAX_VISITED_TYPES {
        let DeclaredType { source, decl } = pending.pop()?;
        for field in decl.fields() {
            match JsonTag::of(field) {
                Some(tag) if tag.is_inline() => pending.extend(struct_in(index, source, &field.typ)),
                Some(tag) if tag.name() == name => return Some((source, field)),
                _ => {}
            }
        }
    }
    None
}

/// The declared struct that a type is, points to, or is a list or a map of.
fn struct_in<'a>(
    index: &Index<'a>,
    mut source: PackageFile<'a>,
    mut expression: &'a Expression,
) -> Option<DeclaredType<'a>> {
    for _ in 0..MAX_VISITED_TYPES {
        expression = match expression {
            Expression::TypePointer(pointer) => &pointer.typ,
            Expression::TypeSlice(slice) => &slice.typ,
            Expression::TypeArray(array) => &array.typ,
            Expression::TypeMap(map) => &map.val,
            _ => {
                let TypeId::Declared(type_index) = index.named_type(source, expression)? else {
                    return None;
                };
                let declared = index.types[type_index];
                if matches!(declared.decl.spec.typ, Expression::TypeStruct(_)) {
                    return Some(declared);
                }
                source = declared.source;
                &declared.decl.spec.typ
            }
        };
    }
    None
}
