//! Finds the kinds, with the group and the version of each package that declares one.

use std::collections::{BTreeMap, BTreeSet};

use manifix_go::ast::{Declaration, Element, Expression};
use manifix_go::is_version;

use crate::fields::JsonTag;
use crate::fragment::{self, Root};
use crate::index::{Declared, Index, Package, identifier, string};
use crate::resolve::TypeId;
use crate::{Assumption, Generated, Options};

const USUAL_GROUP: &str = "example.com";
const USUAL_VERSION: &str = "v1";

pub(crate) struct Kind {
    pub(crate) group: String,
    pub(crate) name: String,
    /// In the order of their names.
    pub(crate) versions: Vec<Version>,
}

pub(crate) struct Version {
    pub(crate) name: String,
    pub(crate) root: Root,
}

pub(crate) fn find(index: &Index, options: &Options, out: &mut Generated) -> Vec<Kind> {
    let is_wanted = |package: &Package| !package.is_vendored && package.setting("kubebuilder:skip").is_none();
    let candidates = (0..index.types.len()).filter(|&it| is_wanted(&index.packages[index.types[it].source.package]));
    let mut roots: Vec<_> = candidates
        .clone()
        .filter(|&number| is_kind(index, index.types[number]))
        .map(|number| (index.types[number].decl.name().to_owned(), Root::Declared(number)))
        .collect();
    if roots.is_empty() {
        roots = fragment::assume_roots(index, candidates.collect(), options, out);
    }

    let package_of = |root: &Root| index.types[root.declared()].source.package;
    let has_root: BTreeSet<_> = roots.iter().map(|(_, root)| package_of(root)).collect();
    let is_any_grouped = has_root
        .iter()
        .any(|&package| marked_group(&index.packages[package]).is_some());
    let mut apis = BTreeMap::new();
    for (number, package) in index
        .packages
        .iter()
        .enumerate()
        .filter(|(_, package)| is_wanted(package))
    {
        // Beside proper API packages, one with neither a group nor a version holds some other use of `TypeMeta`.
        let may_assume = has_root.contains(&number) && (!is_any_grouped || package.name.is_none_or(is_version));
        let group = marked_group(package).map(String::from);
        if let Some(group) = group.or_else(|| may_assume.then(|| assume_group(index, number, options, out))) {
            apis.insert(
                number,
                (
                    group,
                    version(package, options, has_root.contains(&number).then_some(out)),
                ),
            );
        }
    }

    let mut kinds: BTreeMap<(String, String), BTreeMap<String, Root>> = BTreeMap::new();
    for (name, root) in roots {
        let Some((group, version)) = apis.get(&package_of(&root)).filter(|(group, _)| !group.is_empty()) else {
            continue;
        };
        let versions = kinds.entry((group.clone(), name.clone())).or_default();
        versions.insert(version.clone(), root);
        // Any namesake in the group is a version too, such as `type Widget v1.Widget`.
        for (&package, (_, version)) in apis
            .iter()
            .filter(|(_, (other, version))| other == group && is_version(version))
        {
            if let Some(&namesake) = index.packages[package].types.get(name.as_str()) {
                versions.entry(version.clone()).or_insert(Root::Declared(namesake));
            }
        }
    }
    let versions = |roots: BTreeMap<_, _>| roots.into_iter().map(|(name, root)| Version { name, root }).collect();
    kinds
        .into_iter()
        .map(|((group, name), roots)| Kind {
            group,
            name,
            versions: versions(roots),
        })
        .collect()
}

/// Whether it embeds `TypeMeta` and `ObjectMeta`, and is not the untagged internal version of an API.
pub(crate) fn is_kind(index: &Index, Declared { source, decl }: Declared) -> bool {
    let embeds = |id: &str| {
        let mut embedded = decl.fields().iter().filter(|field| field.name.is_empty());
        embedded.any(|field| matches!(index.named(source, &field.typ), Some(TypeId::Imported(it)) if it.id() == id))
    };
    let is_external = index.packages[source.package].name.is_none_or(is_version)
        || decl.fields().iter().any(|field| JsonTag::of(field).is_some());
    embeds("meta/v1.TypeMeta") && embeds("meta/v1.ObjectMeta") && is_external
}

fn marked_group<'p>(package: &'p Package) -> Option<&'p str> {
    package.setting("groupName")?.value.as_str()
}

fn assume_group(index: &Index, package: usize, options: &Options, out: &mut Generated) -> String {
    let parent = |package: usize| {
        index.program.packages()[package]
            .folder
            .split_last()
            .map(|(_, parent)| parent)
    };
    let siblings = || (0..index.packages.len()).filter(|&other| parent(other) == parent(package));
    let group = (options.group.clone().filter(|group| !group.is_empty()))
        .or_else(|| registered_group(&index.packages[package]))
        .or_else(|| {
            siblings()
                .find_map(|other| marked_group(&index.packages[other]))
                .map(String::from)
        })
        .unwrap_or(USUAL_GROUP.into());
    out.assume(Assumption::Group { group: group.clone() });
    group
}

/// The group in `const GroupName = "…"` or in `var … = schema.GroupVersion{Group: "…"}`.
fn registered_group(package: &Package) -> Option<String> {
    let mut constants = package.constants().flat_map(|spec| spec.name.iter().zip(&spec.values));
    let constant = constants
        .find(|(name, _)| name.name == "GroupName")
        .and_then(|(_, value)| string(value));
    let variables = package.declarations().flat_map(|declaration| match declaration {
        Declaration::Variable(group) => group.specs.as_slice(),
        _ => &[],
    });
    let mut elements = variables.flat_map(|spec| &spec.values).flat_map(|value| match value {
        Expression::CompositeLit(literal) => literal.val.values.as_slice(),
        _ => &[],
    });
    constant.or_else(|| {
        elements.find_map(|element| match (&element.key, &element.val) {
            (Some(Element::Expr(key)), Element::Expr(value)) if identifier(key) == Some("Group") => string(value),
            _ => None,
        })
    })
}

/// `out` is told if the version has to be assumed.
fn version(package: &Package, options: &Options, out: Option<&mut Generated>) -> String {
    let marked = package
        .setting("versionName")
        .and_then(|setting| setting.value.as_str());
    let named = package
        .name
        .filter(|name| is_version(name) || marked_group(package).is_some());
    marked.or(named).map(String::from).unwrap_or_else(|| {
        let version = options
            .version
            .clone()
            .filter(|version| !version.is_empty())
            .unwrap_or(USUAL_VERSION.into());
        out.into_iter().for_each(|out| {
            out.assume(Assumption::Version {
                version: version.clone(),
            })
        });
        version
    })
}
