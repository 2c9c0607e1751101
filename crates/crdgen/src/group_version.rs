//! Finds the API group and the version of each package, and assumes them where the source leaves them out.

use std::collections::{BTreeMap, BTreeSet};

use manifix_go::ast::{Element, Expression};
use manifix_go::is_version;

use crate::assumption::Assumption;
use crate::index::{Index, Package};
use crate::markers::catalog::{GROUP_NAME, SKIP, VERSION_NAME};
use crate::options::Options;
use crate::report::Report;
use crate::syntax::{identifier, string_literal};

const DEFAULT_GROUP: &str = "example.com";
const DEFAULT_VERSION: &str = "v1";

pub(crate) struct GroupVersion {
    pub(crate) group: String,
    pub(crate) version: String,
}

/// Whether controller-gen would look for kinds in the package.
pub(crate) fn may_have_kinds(package: &Package) -> bool {
    !package.is_vendored && package.marker(SKIP).is_none()
}

/// The group and the version of each API package, by its index. `with_kinds` are the packages that declare a kind.
pub(crate) fn find_all(
    index: &Index,
    with_kinds: &BTreeSet<usize>,
    options: &Options,
    report: &mut Report,
) -> BTreeMap<usize, GroupVersion> {
    let is_any_group_marked = with_kinds
        .iter()
        .any(|&package| marked_group(&index.packages[package]).is_some());
    let mut found = BTreeMap::new();
    for (package_index, package) in index.packages.iter().enumerate() {
        if !may_have_kinds(package) {
            continue;
        }
        let has_kinds = with_kinds.contains(&package_index);
        // Beside proper API packages, one with neither a group nor a version holds some other use of `TypeMeta`.
        let may_assume_group = has_kinds && (!is_any_group_marked || package.name.is_none_or(is_version));
        let group = match marked_group(package) {
            Some(group) => group.to_owned(),
            None if may_assume_group => {
                let group = guess_group(index, package_index, options);
                report.assume(Assumption::Group { group: group.clone() });
                group
            }
            None => continue,
        };
        let version = match declared_version(package) {
            Some(version) => version.to_owned(),
            None => {
                let version = non_empty(options.version.as_deref()).unwrap_or(DEFAULT_VERSION);
                if has_kinds {
                    report.assume(Assumption::Version {
                        version: version.to_owned(),
                    });
                }
                version.to_owned()
            }
        };
        found.insert(package_index, GroupVersion { group, version });
    }
    found
}

fn marked_group<'p>(package: &'p Package) -> Option<&'p str> {
    package.marker(GROUP_NAME)?.value.as_str()
}

/// The version that a marker gives, or else the package's name if that is evidently meant as one.
fn declared_version<'p>(package: &'p Package) -> Option<&'p str> {
    if let Some(marker) = package.marker(VERSION_NAME) {
        return marker.value.as_str();
    }
    let name = package.name?;
    (is_version(name) || marked_group(package).is_some()).then_some(name)
}

fn guess_group(index: &Index, package_index: usize, options: &Options) -> String {
    if let Some(chosen) = non_empty(options.group.as_deref()) {
        return chosen.to_owned();
    }
    let package = &index.packages[package_index];
    let in_code = group_name_constant(package).or_else(|| group_version_variable(package));
    in_code.unwrap_or_else(|| {
        group_of_sibling(index, package_index)
            .unwrap_or(DEFAULT_GROUP)
            .to_owned()
    })
}

/// The group in `const GroupName = "…"`.
fn group_name_constant(package: &Package) -> Option<String> {
    let mut constants = package.constants().flat_map(|spec| spec.name.iter().zip(&spec.values));
    let (_, value) = constants.find(|(name, _)| name.name == "GroupName")?;
    string_literal(value)
}

/// The group in `var … = schema.GroupVersion{Group: "…"}`.
fn group_version_variable(package: &Package) -> Option<String> {
    for value in package.variable_values() {
        let Expression::CompositeLit(literal) = value else {
            continue;
        };
        for element in &literal.val.values {
            if let (Some(Element::Expr(key)), Element::Expr(value)) = (&element.key, &element.val)
                && identifier(key) == Some("Group")
                && let Some(group) = string_literal(value)
            {
                return Some(group);
            }
        }
    }
    None
}

/// The marked group of a package in the same parent folder, which is likely another version of the same API.
fn group_of_sibling<'i>(index: &'i Index, package_index: usize) -> Option<&'i str> {
    let parent_folder = |package: usize| {
        let (_, parent) = index.program.packages()[package].folder.split_last()?;
        Some(parent)
    };
    let siblings = (0..index.packages.len()).filter(|&other| parent_folder(other) == parent_folder(package_index));
    siblings.map(|sibling| &index.packages[sibling]).find_map(marked_group)
}

fn non_empty(option: Option<&str>) -> Option<&str> {
    option.filter(|text| !text.is_empty())
}
