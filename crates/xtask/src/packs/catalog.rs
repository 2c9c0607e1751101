//! Which kinds a release serves, has switched off, has removed or has yet to gain.

use std::collections::BTreeMap;

use anyhow::Result;
use manifix_schema::{Availability, Kind, Version};

use super::go::Package;
use super::lower::TypeTable;
use super::release::Release;
use super::server_facts;

/// A kind as one release's Go types declare it.
struct Declaration<'a> {
    release: Version,
    import_path: &'a str,
    package: &'a Package,
    name: &'a str,
}

impl Declaration<'_> {
    /// The release in which the kind is announced to reach a stage of its life: `Deprecated` or `Removed`.
    fn announced(&self, stage: &str) -> Option<Version> {
        let [_major, minor] = self.package.lifecycle(self.name, stage)? else {
            return None;
        };
        Some(Version::v1(minor.parse().ok()?))
    }

    /// The API group of the kind that is announced to replace it.
    fn successor_group(&self) -> Option<&str> {
        let group_version_kind = self.package.lifecycle(self.name, "Replacement")?;
        group_version_kind.first().map(String::as_str)
    }
}

/// The declarations of one kind in every release that has it, oldest first. There is at least one.
#[derive(Default)]
struct History<'a>(Vec<Declaration<'a>>);

impl History<'_> {
    /// The latest declaration up to `version`, or the first if the kind came later.
    fn nearest(&self, version: Version) -> &Declaration<'_> {
        let latest = self.0.iter().rfind(|declaration| declaration.release <= version);
        latest.unwrap_or(&self.0[0])
    }

    fn first_release(&self) -> Version {
        self.0[0].release
    }

    /// The release from whose source the kind is gone.
    fn deleted_in(&self) -> Option<Version> {
        let last_release = self.0.last()?.release;
        (last_release < Version::NEWEST).then(|| Version::v1(last_release.minor() + 1))
    }
}

/// The kinds of all releases, each as `release` sees it.
pub(super) fn kinds(release: &Release, all_releases: &[Release], types: &mut TypeTable) -> Result<Vec<Kind>> {
    let histories = histories(all_releases);
    let mut kinds = Vec::new();
    for ((api_version, _), history) in &histories {
        kinds.push(kind(api_version, history, release.version, types)?);
    }
    // A replacement has to be served, so it can be chosen only once all kinds are known.
    for (index, history) in histories.values().enumerate() {
        let successor_group = history.nearest(release.version).successor_group();
        kinds[index].replacement = replacement(&kinds[index], successor_group, &kinds);
    }
    Ok(kinds)
}

fn kind(api_version: &str, history: &History, version: Version, types: &mut TypeTable) -> Result<Kind> {
    let declaration = history.nearest(version);
    let announced_removal = declaration.announced("Removed");
    let removal = [announced_removal, history.deleted_in()].into_iter().flatten().min();
    let availability = if version < declaration.release {
        Availability::Since(declaration.release)
    } else if declaration.release < version || removal.is_some_and(|removal| removal <= version) {
        Availability::Removed
    } else if server_facts::is_on_by_default(api_version, history.first_release()) {
        Availability::Served
    } else {
        Availability::OffByDefault
    };

    let exists = matches!(availability, Availability::Served | Availability::OffByDefault);
    let root = if exists {
        Some(types.named(declaration.import_path, declaration.name)?)
    } else {
        None
    };
    // While a kind exists, only a removal that its own release announces is told.
    let removed = if exists && announced_removal.is_none() {
        None
    } else {
        removal
    };
    let markers = &declaration.package.types[declaration.name].markers;
    Ok(Kind {
        api_version: api_version.to_owned(),
        name: declaration.name.to_owned(),
        namespaced: !markers.has("genclient:nonNamespaced"),
        availability,
        root,
        deprecated: declaration
            .announced("Deprecated")
            .filter(|&deprecated| deprecated <= version),
        removed,
        replacement: None,
        custom: false,
        catalogue_release: None,
    })
}

/// The history of every kind that has an endpoint, by its API version and name.
fn histories(releases: &[Release]) -> BTreeMap<(String, &str), History<'_>> {
    let mut histories = BTreeMap::<_, History>::new();
    for release in releases {
        for (import_path, package) in &release.packages {
            let Some(api_version) = api_version_of(release, import_path) else {
                continue;
            };
            for (name, ty) in &package.types {
                if server_facts::is_resource(&api_version, name, &ty.markers) {
                    let history = histories.entry((api_version.clone(), name.as_str())).or_default();
                    history.0.push(Declaration {
                        release: release.version,
                        import_path,
                        package,
                        name,
                    });
                }
            }
        }
    }
    histories
}

/// The `apiVersion` of the kinds in a package, if it is the package of an API group.
fn api_version_of(release: &Release, import_path: &str) -> Option<String> {
    let group = release.constant(import_path, "GroupName")?;
    let version = import_path.rsplit('/').next()?;
    if group.is_empty() {
        Some(version.to_owned())
    } else {
        Some(format!("{group}/{version}"))
    }
}

/// The API version to use in the place of one that is deprecated or not served.
fn replacement(kind: &Kind, successor_group: Option<&str>, kinds: &[Kind]) -> Option<String> {
    if kind.availability == Availability::Served && kind.deprecated.is_none() {
        return None;
    }
    let candidates = kinds.iter().filter(|other| {
        let is_related = other.group() == kind.group() || Some(other.group()) == successor_group;
        let is_other_version = other.name == kind.name && other.api_version != kind.api_version;
        is_related && is_other_version && other.availability == Availability::Served
    });
    let best = candidates.max_by_key(|other| {
        let is_current = other.deprecated.is_none();
        let is_stable = !other.api_version.contains("beta");
        (is_current, is_stable, &other.api_version)
    })?;
    Some(best.api_version.clone())
}
