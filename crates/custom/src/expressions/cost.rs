//! Prices an expression of a CRD, and finds out which bounds would make it cheap enough.

use manifix_cel::{Declaration, Driver, Program};
use manifix_crd::JsonSchemaProps;

use super::place::{Place, Turn};
use super::{Fault, Problem};

/// The server's limits on the estimated cost of one expression, and of all those in one version of a CRD.
pub(super) const MAX_COST_OF_EXPRESSION: u64 = 10_000_000;
pub(super) const MAX_COST_OF_SCHEMA: u64 = 100_000_000;

/// How many sizes are tried out, each with an estimate of its own. Further ones are never named.
const MAX_SUSPECTS: usize = 48;

/// The bounds that are tried: so many items or entries, and so many bytes.
const MODEST_COUNT: u64 = 16;
const MODEST_BYTES: u64 = 256;

/// An estimate that is past its limit.
#[derive(Clone, Hash)]
pub(super) struct Excess {
    pub(super) scope: Scope,
    pub(super) cost: u64,
    pub(super) limit: u64,
    pub(super) bounds: Vec<Bound>,
    /// The part of the expression that the server takes to be endless, if that is the cause.
    pub(super) endless: Option<String>,
}

#[derive(Clone, Copy, Hash)]
pub(super) enum Scope {
    Expression,
    Schema,
}

/// A bound that a list, a map or a string needs.
#[derive(Clone, Hash)]
pub(super) struct Bound {
    pub(super) path: Vec<Turn>,
    pub(super) name: String,
    pub(super) keyword: &'static str,
    /// It has one, which is too high.
    pub(super) is_set: bool,
}

/// A compiled expression, and what its cost depends on.
pub(super) struct Priced<'a> {
    pub(super) source: &'a str,
    pub(super) program: Program,
    pub(super) this: Declaration,
    /// Where `self` is in a CRD.
    pub(super) place: Option<&'a Place<'a>>,
    /// The lists and maps for each of whose members it runs.
    pub(super) collections: Vec<Place<'a>>,
}

/// A size that may be to blame.
#[derive(Clone)]
struct Suspect {
    size: Size,
    /// `None` for a computed value, and for one that no schema describes.
    bound: Option<Bound>,
    modest: u64,
}

#[derive(Clone, PartialEq)]
enum Size {
    Read(Driver),
    /// That of one of the collections around the rule, by its index.
    Around(usize),
}

impl Priced<'_> {
    pub(super) fn cost(&self) -> u64 {
        self.cost_with(&[])
    }

    /// The fault for a `cost` that is past its `limit`, with the bounds that would bring this expression to `target`.
    pub(super) fn fault(&self, scope: Scope, cost: u64, limit: u64, target: u64) -> Fault {
        let culprits = self.culprits(target);
        let span = culprits.iter().find_map(|culprit| match culprit.size {
            Size::Read(Driver::Unknown(span)) => Some(span),
            _ => None,
        });
        let mut bounds: Vec<_> = culprits.into_iter().filter_map(|culprit| culprit.bound).collect();
        bounds.sort_by_key(|bound| bound.path.len());
        let problem = Problem::TooCostly(Excess {
            scope,
            cost,
            limit,
            bounds,
            endless: span.map(|span| span.of(self.source).to_owned()),
        });
        Fault { span, problem }
    }

    /// Makes every size modest, and gives back one after another. Those that cannot be given back are to blame.
    fn culprits(&self, target: u64) -> Vec<Suspect> {
        let mut shrunk = self.suspects();
        if self.cost_with(&shrunk) > target {
            return Vec::new();
        }
        // What is given back last is blamed most readily: a list that has no bound.
        shrunk.sort_by_key(|suspect| {
            suspect
                .bound
                .as_ref()
                .map(|bound| (!bound.is_set, bound.keyword != "maxLength"))
        });
        let mut index = 0;
        while index < shrunk.len() {
            let suspect = shrunk.remove(index);
            if self.cost_with(&shrunk) > target {
                shrunk.insert(index, suspect);
                index += 1;
            }
        }
        shrunk
    }

    fn suspects(&self) -> Vec<Suspect> {
        let mut suspects = Vec::new();
        for (index, collection) in self.collections.iter().enumerate() {
            suspects.push(Suspect {
                size: Size::Around(index),
                bound: Some(bound_of(collection)),
                modest: max_members(collection.schema).unwrap_or(u64::MAX).min(MODEST_COUNT),
            });
        }
        for (driver, size) in self.program.cost(&self.this, &[]).drivers {
            let bound = match &driver {
                Driver::Declared(steps) => match self.place.and_then(|place| place.after(steps)) {
                    Some(place) => Some(bound_of(&place)),
                    None => continue,
                },
                Driver::Unknown(_) => None,
            };
            let is_text = bound.as_ref().is_some_and(|bound| bound.keyword == "maxLength");
            suspects.push(Suspect {
                size: Size::Read(driver),
                bound,
                modest: size.min(if is_text { MODEST_BYTES } else { MODEST_COUNT }),
            });
        }
        suspects.truncate(MAX_SUSPECTS);
        suspects
    }

    fn cost_with(&self, shrunk: &[Suspect]) -> u64 {
        let mut assumed = Vec::new();
        let mut counts: Vec<_> = self.collections.iter().map(|place| max_members(place.schema)).collect();
        for suspect in shrunk {
            match &suspect.size {
                Size::Read(driver) => assumed.push((driver.clone(), suspect.modest)),
                Size::Around(index) => counts[*index] = Some(suspect.modest),
            }
        }
        // Below a collection without a bound, there may be as many values as fit into a request.
        let runs = counts
            .into_iter()
            .try_fold(1_u64, |runs, count| Some(runs.saturating_mul(count?)));
        let runs = runs.unwrap_or(self.this.max_per_request());
        self.program.cost(&self.this, &assumed).max.saturating_mul(runs)
    }
}

fn max_members(collection: &JsonSchemaProps) -> Option<u64> {
    let bound = if collection.items.is_some() {
        &collection.max_items
    } else {
        &collection.max_properties
    };
    bound.as_ref()?.as_u64()
}

fn bound_of(place: &Place) -> Bound {
    let (keyword, written) = match place.schema.type_name() {
        "array" => ("maxItems", &place.schema.max_items),
        "object" => ("maxProperties", &place.schema.max_properties),
        _ => ("maxLength", &place.schema.max_length),
    };
    Bound {
        path: place.path.clone(),
        name: place.name(),
        keyword,
        is_set: written.is_some(),
    }
}

impl Bound {
    /// Names the marker that sets it in Go.
    pub(super) fn use_marker(&mut self) {
        self.keyword = match self.keyword {
            "maxItems" => "+kubebuilder:validation:MaxItems",
            "maxProperties" => "+kubebuilder:validation:MaxProperties",
            _ if matches!(self.path.last(), Some(Turn::Items)) => "+kubebuilder:validation:items:MaxLength",
            _ => "+kubebuilder:validation:MaxLength",
        };
    }
}
