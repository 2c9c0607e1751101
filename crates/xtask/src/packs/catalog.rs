//! Which kinds a release serves, has switched off, has removed or has yet to gain.

use std::collections::BTreeMap;

use anyhow::Result;
use manifix_schema::{Availability, Kind, Version};

use super::go::Package;
use super::lower::Types;
use super::release::Release;
use super::server_facts;

/// A kind as one release's Go types declare it.
struct Declared<'a> {
    release: Version,
    import_path: &'a str,
    package: &'a Package,
}

pub(super) fn kinds(release: &Release, all: &[Release], types: &mut Types) -> Result<Vec<Kind>> {
    let version = release.version;
    let mut kinds = Vec::new();
    let mut successors = Vec::new();
    for ((api_version, name), history) in histories(all) {
        let nearest = history
            .iter()
            .rfind(|declared| declared.release <= version)
            .unwrap_or(&history[0]);
        let stage = |stage| {
            Some(Version::v1(
                nearest.package.lifecycle(name, stage)?.get(1)?.parse().ok()?,
            ))
        };
        let last_declared = history[history.len() - 1].release;
        let deleted = (last_declared < Version::NEWEST).then(|| Version::v1(last_declared.minor() + 1));
        let removed = stage("Removed").into_iter().chain(deleted).min();
        let availability = if version < nearest.release {
            Availability::Since(nearest.release)
        } else if nearest.release < version || removed.is_some_and(|removed| removed <= version) {
            Availability::Removed
        } else if server_facts::is_on_by_default(&api_version, history[0].release) {
            Availability::Served
        } else {
            Availability::OffByDefault
        };
        let exists = matches!(availability, Availability::Served | Availability::OffByDefault);
        successors.push(nearest.package.lifecycle(name, "Replacement").map(|gvk| gvk[0].clone()));
        kinds.push(Kind {
            name: name.to_owned(),
            namespaced: !nearest.package.types[name].markers.has("genclient:nonNamespaced"),
            availability,
            root: exists.then(|| types.named(nearest.import_path, name)).transpose()?,
            deprecated: stage("Deprecated").filter(|&deprecated| deprecated <= version),
            removed: removed.filter(|_| !exists || stage("Removed").is_some()),
            replacement: None,
            custom: false,
            api_version,
        });
    }
    for (index, successor_group) in successors.iter().enumerate() {
        kinds[index].replacement = replacement(&kinds[index], successor_group.as_deref(), &kinds);
    }
    Ok(kinds)
}

/// Every kind that can be created, with the releases that declare it, oldest first.
fn histories(releases: &[Release]) -> BTreeMap<(String, &str), Vec<Declared<'_>>> {
    let mut histories = BTreeMap::<_, Vec<_>>::new();
    for release in releases {
        for (import_path, package) in &release.packages {
            let Some(group) = release.constant(import_path, "GroupName") else {
                continue;
            };
            let api = import_path.rsplit('/').next().unwrap_or_default();
            let api_version = if group.is_empty() {
                api.to_owned()
            } else {
                format!("{group}/{api}")
            };
            for (name, declaration) in &package.types {
                if server_facts::is_resource(&api_version, name, &declaration.markers) {
                    let declared = Declared {
                        release: release.version,
                        import_path,
                        package,
                    };
                    histories
                        .entry((api_version.clone(), name.as_str()))
                        .or_default()
                        .push(declared);
                }
            }
        }
    }
    histories
}

fn replacement(kind: &Kind, successor_group: Option<&str>, kinds: &[Kind]) -> Option<String> {
    if kind.availability == Availability::Served && kind.deprecated.is_none() {
        return None;
    }
    let related = |other: &&Kind| other.group() == kind.group() || Some(other.group()) == successor_group;
    (kinds.iter().filter(related))
        .filter(|other| other.name == kind.name && other.availability == Availability::Served)
        .filter(|other| other.api_version != kind.api_version)
        .max_by_key(|other| {
            (
                other.deprecated.is_none(),
                !other.api_version.contains("beta"),
                &other.api_version,
            )
        })
        .map(|other| other.api_version.clone())
}
