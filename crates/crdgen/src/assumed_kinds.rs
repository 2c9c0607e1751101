//! Assumes kinds for types that are pasted without one.

use std::collections::HashSet;

use manifix_diagnostic::wording::capitalized;
use manifix_go::TypeDecl;
use manifix_go::ast::Expression;

use crate::assumption::Assumption;
use crate::index::{DeclaredType, Index, PackageFile};
use crate::options::{Options, Purpose};
use crate::report::Report;
use crate::root::{NamedRoot, Root};
use crate::schema::TypeId;
use crate::syntax::{has_json_field, has_json_tags};

/// The name of the kind whose spec is called just `Spec`.
const DEFAULT_KIND: &str = "Example";

/// Chooses roots among the types at the indexes `candidates`, and reports each as an assumption.
pub(crate) fn assume_roots(
    index: &Index,
    candidates: &[usize],
    options: &Options,
    report: &mut Report,
) -> Vec<NamedRoot> {
    let mut roots = likeliest_roots(index, candidates);
    if let Some(chosen) = &options.kind
        && !chosen.is_empty()
    {
        rename_first_kind(&mut roots, chosen);
    }
    for NamedRoot { kind, root } in &roots {
        report.assume(Assumption::Kind {
            kind: kind.clone(),
            from: index.type_name(root.type_index()).into(),
            status: root.assumed_status().map(|status| index.type_name(status).into()),
        });
    }
    roots
}

/// Each struct that nothing else uses and that is a spec or has one. Failing that, the one best guess.
fn likeliest_roots(index: &Index, candidates: &[usize]) -> Vec<NamedRoot> {
    let mut structs = candidates.to_vec();
    structs.retain(|&candidate| may_be_root(index, index.types[candidate]));
    let used = types_used_by_others(index);
    let mut unused = structs.clone();
    unused.retain(|candidate| !used.contains(candidate));

    let mut roots = Vec::new();
    for &candidate in &unused {
        roots.extend(as_named_spec(index, candidate).or_else(|| as_headless(index, candidate)));
    }
    if !roots.is_empty() || index.purpose == Purpose::Check {
        return roots;
    }
    if let Some(&spec) = unused
        .iter()
        .find(|&&candidate| could_be_spec(index.types[candidate].decl))
    {
        return vec![around_spec(index, spec, index.type_name(spec))];
    }
    // Types that use each other leave none unused.
    Vec::from_iter(structs.iter().find_map(|&candidate| as_named_spec(index, candidate)))
}

/// When checking, a file with a package clause is taken to be whole, so no kind is assumed for it.
fn may_be_root(index: &Index, declared: DeclaredType) -> bool {
    let may_assume = index.purpose == Purpose::Generate || declared.source.file.package_name().is_none();
    may_assume && matches!(declared.decl.spec.typ, Expression::TypeStruct(_))
}

/// For a type such as `WidgetSpec`.
fn as_named_spec(index: &Index, type_index: usize) -> Option<NamedRoot> {
    let stem = index.type_name(type_index).strip_suffix("Spec")?;
    Some(around_spec(index, type_index, stem))
}

/// For a type with a `spec` field.
fn as_headless(index: &Index, type_index: usize) -> Option<NamedRoot> {
    if !has_json_field(index.types[type_index].decl, "spec") {
        return None;
    }
    Some(NamedRoot {
        kind: index.type_name(type_index).to_owned(),
        root: Root::Headless(type_index),
    })
}

/// The kind called after `stem`, with this spec, and with the status `{stem}Status` if there is such a type.
fn around_spec(index: &Index, spec: usize, stem: &str) -> NamedRoot {
    let status = index
        .package_of(spec)
        .types
        .get(format!("{stem}Status").as_str())
        .copied();
    let kind = if stem.is_empty() {
        DEFAULT_KIND.into()
    } else {
        capitalized(stem)
    };
    NamedRoot {
        kind,
        root: Root::Spec { spec, status },
    }
}

fn could_be_spec(decl: TypeDecl) -> bool {
    !decl.name().ends_with("Status") && !is_list(decl) && has_json_tags(decl)
}

fn is_list(decl: TypeDecl) -> bool {
    decl.name().ends_with("List") && has_json_field(decl, "items")
}

/// Renames every version of the first kind.
fn rename_first_kind(roots: &mut [NamedRoot], new_name: &str) {
    let Some(first) = roots.first() else { return };
    let old_name = first.kind.clone();
    for root in roots {
        if root.kind == old_name {
            new_name.clone_into(&mut root.kind);
        }
    }
}

/// The indexes of the types that another type is made of. The list of a kind does not count as a use of it.
fn types_used_by_others(index: &Index) -> HashSet<usize> {
    let mut used = HashSet::new();
    for (type_index, &DeclaredType { source, decl }) in index.types.iter().enumerate() {
        if is_list(decl) {
            continue;
        }
        let field_types = decl.fields().iter().map(|field| &field.typ);
        for expression in field_types.chain([&decl.spec.typ]) {
            if let Some(TypeId::Declared(element)) = element_type(index, source, expression)
                && element != type_index
            {
                used.insert(element);
            }
        }
    }
    used
}

/// The named type that is left when pointers, lists and maps are taken off.
fn element_type<'a>(index: &Index<'a>, source: PackageFile<'a>, expression: &'a Expression) -> Option<TypeId> {
    match expression {
        Expression::TypePointer(pointer) => element_type(index, source, &pointer.typ),
        Expression::TypeSlice(slice) => element_type(index, source, &slice.typ),
        Expression::TypeArray(array) => element_type(index, source, &array.typ),
        Expression::TypeMap(map) => element_type(index, source, &map.val),
        _ => index.named_type(source, expression),
    }
}
