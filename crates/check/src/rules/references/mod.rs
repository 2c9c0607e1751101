//! Faults between objects. They are found in summaries, which a host can keep without the trees.
//!
//! What is absent may live in the cluster, so each rule needs evidence: an object nearby that was clearly meant.
//! None has a hook, since [`check_references`] runs them all.

mod duplicate_object;
mod index;
mod key_miss;
mod likeness;
mod members;
mod name_miss;
mod port_miss;
mod read;
mod selector_miss;
mod source;
mod subject_namespace;
mod summary;
mod target_port_miss;

use manifix_diagnostic::FileDiagnostic;

use index::{Index, Matches, Resolution};
use source::Placed;
pub use source::{Pairing, Scopes, Source, Surroundings};
pub use summary::Summary;
use summary::{Address, Class, Link};

family![
    duplicate_object,
    key_miss,
    name_miss,
    port_miss,
    selector_miss,
    target_port_miss
];

/// What the documents show together, in no order. `sources` must be sorted by their files and their [`Scopes`].
///
/// An error among the results is one that its document has already, and only brings a fix for it.
pub fn check_references(sources: &[Source], surroundings: &dyn Surroundings) -> Vec<FileDiagnostic> {
    let objects = Placed::all_in(sources);
    let index = Index::new(&objects, surroundings);

    // Whether an object is in use is evidence too, so all links are resolved before any is judged.
    let mut resolved = Vec::new();
    for from in &objects {
        for link in &from.links {
            resolved.push((from, link, index.resolve(from, link)));
        }
    }

    let mut found = Vec::new();
    for (from, link, resolution) in resolved {
        match (resolution, &link.address) {
            (Resolution::Found(matches), _) => check_members(&index, from, link, &matches, &mut found),
            (Resolution::Missing, Address::Name(name)) => found.extend(name_miss::check(&index, from, link, name)),
            (Resolution::Missing, Address::Labels(labels)) => {
                found.extend(selector_miss::check(&index, from, link, labels));
            }
            (Resolution::Unknown, _) => {}
        }
    }
    for object in &objects {
        for probe in &object.unmatched_probes {
            found.extend(port_miss::check_probe(&index, object, probe));
        }
        for subject in &object.incomplete_subjects {
            found.extend(subject_namespace::offer_fix(&index, object, subject));
        }
    }
    duplicate_object::check(&index, &objects, &mut found);
    found
}

/// Checks the ports or the keys that `link` asks of the objects that it leads to.
fn check_members(index: &Index, from: &Placed, link: &Link, matches: &Matches, found: &mut Vec<FileDiagnostic>) {
    let check = match (from.class, link.class) {
        (Class::Service, _) => target_port_miss::check,
        (_, Class::ConfigMap | Class::Secret) => key_miss::check,
        _ => port_miss::check,
    };
    for written in &link.members {
        let request = members::Request {
            index,
            from,
            link,
            matches,
            written,
        };
        found.extend(check(&request));
    }
}
