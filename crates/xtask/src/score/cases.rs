//! Draws the cases from the manifests. The same manifests and seed give the same cases on every platform.

use std::collections::HashSet;
use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use strum::VariantArray;

use super::damage::{self, Edit, Fault};
use super::layout::Layout;
use super::oracle::Oracle;

/// Bounds the search for a place where a fault can be made, because some have few, such as `lost-quotes`. Past it,
/// that kind of damage has fewer cases than were asked for.
const MAX_ATTEMPTS_PER_CASE: usize = 500;

pub(super) struct Manifest {
    /// The name of its file, without the extension.
    pub(super) name: String,
    pub(super) text: String,
}

/// A kind of damage, which has a row in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Damage {
    OneFault(Fault),
    TwoFaults,
    Flattened,
}

impl Damage {
    fn all() -> impl Iterator<Item = Self> {
        let single_faults = Fault::VARIANTS.iter().copied().map(Self::OneFault);
        single_faults.chain([Self::TwoFaults, Self::Flattened])
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OneFault(fault) => fault.fmt(formatter),
            Self::TwoFaults => formatter.write_str("two-faults"),
            Self::Flattened => formatter.write_str("flattened"),
        }
    }
}

pub(super) struct Case<'a> {
    pub(super) damage: Damage,
    /// Its position among the cases of this kind of damage.
    number: usize,
    pub(super) manifest: &'a Manifest,
    pub(super) damaged: String,
}

impl Case<'_> {
    pub(super) fn name(&self) -> String {
        format!("{}-{:03}-{}", self.damage, self.number, self.manifest.name)
    }
}

/// The `.yaml` files in `folder`, in the order of their names.
pub(super) fn read_manifests(folder: &Path) -> Result<Vec<Manifest>> {
    let mut manifests = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let entry = entry?;
        let file_name = entry.file_name();
        if let Some(name) = file_name.to_string_lossy().strip_suffix(".yaml") {
            // Git may check files out with other line ends.
            let text = fs::read_to_string(entry.path())?.replace("\r\n", "\n");
            manifests.push(Manifest {
                name: name.to_owned(),
                text,
            });
        }
    }
    ensure!(!manifests.is_empty(), "{} has no manifests", folder.display());
    manifests.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(manifests)
}

/// Up to `count` different cases of each kind of damage.
///
/// Only a text that the oracle refuses is a case. That leaves out damage that does not change the data, and damage
/// that nobody could notice, such as a typo in the key of a label.
pub(super) fn generate(manifests: &[Manifest], seed: u64, count: usize) -> Result<Vec<Case<'_>>> {
    let sampler = Sampler::new(manifests)?;
    let mut cases = Vec::new();
    for damage in Damage::all() {
        // Each kind has random numbers of its own, so that a change to one kind leaves the cases of the others alone.
        let mut rng = Rng::with_seed(stable_hash(&format!("{seed} {damage}")));
        let mut seen = HashSet::new();
        for _ in 0..count.saturating_mul(MAX_ATTEMPTS_PER_CASE) {
            if seen.len() == count {
                break;
            }
            let place = damage::pick(&mut rng, &sampler.places);
            let Some(damaged) = sampler.try_damage(damage, place, &mut rng) else {
                continue;
            };
            if seen.contains(&damaged) || !sampler.oracle.refuses(&damaged) {
                continue;
            }
            seen.insert(damaged.clone());
            cases.push(Case {
                damage,
                number: seen.len(),
                manifest: &manifests[place.manifest],
                damaged,
            });
        }
    }
    Ok(cases)
}

/// FNV-1a. The standard library's hash may change with the release of Rust.
pub(super) fn stable_hash(text: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    hash
}

/// A row of a manifest, by their indices.
#[derive(Clone, Copy)]
struct Place {
    manifest: usize,
    row: usize,
}

struct Sampler<'a> {
    layouts: Vec<Layout<'a>>,
    /// Every row of every manifest, so that a long manifest gets more cases than a short one.
    places: Vec<Place>,
    oracle: Oracle,
}

impl<'a> Sampler<'a> {
    fn new(manifests: &'a [Manifest]) -> Result<Self> {
        let texts: Vec<&str> = manifests.iter().map(|manifest| manifest.text.as_str()).collect();
        let oracle = Oracle::new(&texts)?;
        let mut layouts = Vec::new();
        let mut places = Vec::new();
        for (index, manifest) in manifests.iter().enumerate() {
            ensure!(
                !oracle.refuses(&manifest.text),
                "{} does not fit the schema",
                manifest.name
            );
            let layout = Layout::new(&manifest.text);
            places.extend((0..layout.rows.len()).map(|row| Place { manifest: index, row }));
            layouts.push(layout);
        }
        Ok(Self {
            layouts,
            places,
            oracle,
        })
    }

    fn try_damage(&self, damage: Damage, place: Place, rng: &mut Rng) -> Option<String> {
        let layout = &self.layouts[place.manifest];
        match damage {
            Damage::OneFault(fault) => Some(fault.edit(layout, place.row, rng)?.apply(layout.text)),
            Damage::TwoFaults => {
                let other_row = damage::pick_index(rng, layout.rows.len());
                let first = self.try_any_fault(layout, place.row.min(other_row), rng)?;
                let second = self.try_any_fault(layout, place.row.max(other_row), rng)?;
                if second.range.start <= first.range.end {
                    return None;
                }
                // The later edit goes first, so that the range of the earlier one still holds.
                Some(first.apply(&second.apply(layout.text)))
            }
            Damage::Flattened => Some(damage::flatten(layout.text)),
        }
    }

    /// A fault of any kind that would be a case by itself.
    fn try_any_fault(&self, layout: &Layout, row: usize, rng: &mut Rng) -> Option<Edit> {
        let fault = damage::pick(rng, Fault::VARIANTS);
        let edit = fault.edit(layout, row, rng)?;
        self.oracle.refuses(&edit.apply(layout.text)).then_some(edit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::in_repository;
    use crate::score::{MANIFESTS, oracle};

    #[test]
    fn every_kind_of_damage_has_cases_and_each_changes_the_data() {
        let manifests = read_manifests(&in_repository(MANIFESTS)).unwrap();
        let cases = generate(&manifests, 1, 5).unwrap();
        for damage in Damage::all() {
            assert_eq!(cases.iter().filter(|case| case.damage == damage).count(), 5, "{damage}");
        }
        for case in cases {
            assert_ne!(
                oracle::data(&case.damaged),
                oracle::data(&case.manifest.text),
                "{}",
                case.name()
            );
        }
    }

    #[test]
    fn the_seed_decides_the_cases() {
        let manifests = read_manifests(&in_repository(MANIFESTS)).unwrap();
        let texts = |seed| -> Vec<String> {
            let cases = generate(&manifests, seed, 2).unwrap();
            cases.into_iter().map(|case| case.damaged).collect()
        };
        assert_eq!(texts(1), texts(1));
        assert_ne!(texts(1), texts(2));
    }
}
