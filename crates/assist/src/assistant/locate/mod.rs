//! Finds the places in a text that an error from kubectl refers to.
//!
//! The error is unwrapped (`wrapping`) and parsed into complaints (`complaint`). Each complaint gives some candidate
//! places (`candidates`, `syntax`), of which the one that matches it best is taken.

mod candidates;
mod complaint;
mod path;
mod syntax;
mod wrapping;

use manifix_diagnostic::Span;
use manifix_schema::Schema;

use self::candidates::Candidate;
use self::complaint::{Complaint, Subject, Target};
use super::Assistant;
use super::partial_tree::{NodeRef, PartialTree};
use crate::answer::Place;

/// How many complaints of one error are located, since each costs a search of the text. The rest are ignored.
const MAX_COMPLAINTS: usize = 100;

/// How far after a candidate one of the checker's faults may start. A later one is taken to be about something else.
const MAX_BYTES_TO_FAULT: usize = 299;

impl Assistant<'_> {
    /// A place for each complaint in `error` that is about something in `text`.
    ///
    /// An error seldom names its object, so two places may match equally well. Then the one nearer to one of `faults`
    /// is taken: these are the spans of the checker's own errors, in order.
    pub fn locate(self, text: &str, error: &str, faults: &[Span]) -> Vec<Place> {
        let trees = PartialTree::of_each_document(self.schema, text);
        let nodes = trees.iter().flat_map(PartialTree::nodes);
        let resources = nodes.filter(|node| node.is_resource()).collect();
        let locator = Locator {
            schema: self.schema,
            text,
            resources,
            faults,
        };

        let mut best = Vec::new();
        for unwrapped in wrapping::possible_originals(error) {
            let places = locator.places(&unwrapped);
            if score(&places) > score(&best) {
                best = places;
            }
        }
        best
    }
}

/// How much of an error some places account for: first by exact places, then by all.
fn score(places: &[Place]) -> (usize, usize) {
    let exact = places.iter().filter(|place| place.exact).count();
    (exact, places.len())
}

struct Locator<'a> {
    schema: &'a Schema,
    text: &'a str,
    /// Every whole object in the text.
    resources: Vec<NodeRef<'a>>,
    faults: &'a [Span],
}

impl<'a> Locator<'a> {
    fn places(&self, error: &str) -> Vec<Place> {
        // Helm, Argo CD and log files quote the error once more.
        let error = error.replace("\\\"", "\"").replace("\\u00a0", "\u{a0}");
        let mut places = Vec::new();
        for complaint in complaint::parse(&error).iter().take(MAX_COMPLAINTS) {
            let mut candidates = self.candidates(complaint);
            candidates.retain(|candidate| !is_already_placed(&places, complaint, candidate.span));
            let best = candidates
                .iter()
                .min_by_key(|candidate| (candidate.mismatch, self.lines_to_fault(candidate.span)));
            if let Some(best) = best {
                places.push(Place {
                    range: best.span.into(),
                    message: complaint.message.to_owned(),
                    exact: best.mismatch == 0,
                });
            }
        }
        places
    }

    fn candidates(&self, complaint: &Complaint) -> Vec<Candidate> {
        if let Target::Syntax { line } = complaint.target {
            return syntax::candidates(self.text, line);
        }
        let mut found = Vec::new();
        for resource in self.resources_matching(complaint.subject) {
            found.extend(candidates::in_resource(self.schema, resource, &complaint.target));
        }
        found
    }

    /// The objects of the subject's kind and, unless none of them has it, of its name.
    fn resources_matching(&self, subject: Subject) -> Vec<NodeRef<'a>> {
        let mut resources = self.resources.clone();
        if !subject.kind.is_empty() {
            resources.retain(|resource| resource.text_under("kind") == subject.kind);
        }
        let has_name = |resource: &NodeRef| name_of(*resource) == subject.name;
        if !subject.name.is_empty() && resources.iter().any(has_name) {
            resources.retain(has_name);
        }
        resources
    }

    /// How many lines below the start of `span` the next fault is, or `usize::MAX` if none is near.
    fn lines_to_fault(&self, span: Span) -> usize {
        let next = self.faults.partition_point(|fault| fault.start < span.start);
        let Some(fault) = self.faults.get(next) else {
            return usize::MAX;
        };
        let between = &self.text[span.start..fault.start];
        if between.len() > MAX_BYTES_TO_FAULT {
            return usize::MAX;
        }
        between.matches('\n').count()
    }
}

/// When kubectl prints the same complaint twice, it is about two objects, so the second needs another place.
fn is_already_placed(places: &[Place], complaint: &Complaint, span: Span) -> bool {
    places
        .iter()
        .any(|place| place.range == span.into() && place.message == complaint.message)
}

fn name_of(resource: NodeRef<'_>) -> &str {
    resource
        .get("metadata")
        .map_or("", |metadata| metadata.text_under("name"))
}
