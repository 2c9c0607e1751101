//! Finds the kinds, and the type that each of their versions is made from.

use std::collections::{BTreeMap, BTreeSet};

use manifix_go::is_version;

use crate::assumed_kinds::assume_roots;
use crate::group_version::{self, GroupVersion, may_have_kinds};
use crate::imported::{OBJECT_META, TYPE_META};
use crate::index::{DeclaredType, Index};
use crate::options::Options;
use crate::report::Report;
use crate::root::{NamedRoot, Root};
use crate::schema::TypeId;
use crate::syntax::{has_json_tags, is_embedded};

pub(crate) struct Kind {
    pub(crate) group: String,
    pub(crate) name: String,
    /// By the name of the version.
    pub(crate) versions: BTreeMap<String, Root>,
}

/// In the order of their groups and names.
pub(crate) fn find(index: &Index, options: &Options, report: &mut Report) -> Vec<Kind> {
    let roots = find_roots(index, options, report);
    let package_of = |root: Root| index.types[root.type_index()].source.package;
    let packages_with_kinds: BTreeSet<_> = roots.iter().map(|named| package_of(named.root)).collect();
    let api_packages = group_version::find_all(index, &packages_with_kinds, options, report);

    let mut kinds = BTreeMap::new();
    for NamedRoot { kind: name, root } in roots {
        let Some(GroupVersion { group, version }) = api_packages.get(&package_of(root)) else {
            continue;
        };
        // The core group has no CRDs.
        if group.is_empty() {
            continue;
        }
        let kind = kinds.entry((group, name.clone())).or_insert_with(|| Kind {
            group: group.clone(),
            name,
            versions: BTreeMap::new(),
        });
        kind.versions.insert(version.clone(), root);
        add_namesakes(kind, index, &api_packages);
    }
    kinds.into_values().collect()
}

/// The types that are kinds or, if there is none, those that kinds are assumed for.
fn find_roots(index: &Index, options: &Options, report: &mut Report) -> Vec<NamedRoot> {
    let type_indexes = 0..index.types.len();
    let candidates: Vec<_> = type_indexes
        .filter(|&type_index| may_have_kinds(index.package_of(type_index)))
        .collect();
    let mut roots = Vec::new();
    for &candidate in &candidates {
        if is_kind(index, index.types[candidate]) {
            roots.push(NamedRoot {
                kind: index.type_name(candidate).to_owned(),
                root: Root::Whole(candidate),
            });
        }
    }
    if roots.is_empty() {
        return assume_roots(index, &candidates, options, report);
    }
    roots
}

/// Any type of the same name in another version of the group is a version of the kind, such as `type Widget v1.Widget`.
fn add_namesakes(kind: &mut Kind, index: &Index, api_packages: &BTreeMap<usize, GroupVersion>) {
    for (&package, GroupVersion { group, version }) in api_packages {
        if *group == kind.group
            && is_version(version)
            && let Some(&namesake) = index.packages[package].types.get(kind.name.as_str())
        {
            kind.versions.entry(version.clone()).or_insert(Root::Whole(namesake));
        }
    }
}

/// Whether it embeds `TypeMeta` and `ObjectMeta`, and is not the untagged internal version of an API.
pub(crate) fn is_kind(index: &Index, DeclaredType { source, decl }: DeclaredType) -> bool {
    let embeds = |id: &str| {
        let embedded = decl.fields().iter().filter(|field| is_embedded(field));
        let mut types = embedded.filter_map(|field| index.named_type(source, &field.typ));
        types.any(|embedded| matches!(embedded, TypeId::Imported(imported) if imported.id() == id))
    };
    let is_external = index.packages[source.package].name.is_none_or(is_version) || has_json_tags(decl);
    embeds(TYPE_META) && embeds(OBJECT_META) && is_external
}
