//! The places that an error from kubectl means.

mod complaint;
mod path;
mod syntax;
mod wrapping;

use manifix_diagnostic::Span;
use manifix_yaml::{Value, split_documents};

use self::complaint::{Complaint, Target};
use super::Assistant;
use super::sketch::{Label, Sketch, Spot};
use crate::answer::Place;

const MAX_COMPLAINTS: usize = 100;

/// A place that a complaint may mean.
struct Candidate {
    span: Span,
    /// How much of what the complaint says is not found there.
    doubt: usize,
}

impl Assistant<'_> {
    /// A place for each complaint in `error` that is about something in `text`, up to a hundred. An error seldom
    /// names its object, so of two places that fit it takes the one with one of the checker's `faults`.
    pub fn locate(self, text: &str, error: &str, faults: &[Span]) -> Vec<Place> {
        let sketches: Vec<_> = split_documents(text)
            .into_iter()
            .map(|it| Sketch::new(self.schema, text, it))
            .collect();
        let objects: Vec<_> = sketches
            .iter()
            .flat_map(Sketch::spots)
            .filter(|spot| spot.is_resource())
            .collect();
        let readings = wrapping::readings(error)
            .into_iter()
            .map(|error| self.places(text, &objects, &error, faults));
        // The first of the readings that explain the most.
        let worth = |places: &Vec<Place>| (places.iter().filter(|place| place.exact).count(), places.len());
        readings.rev().max_by_key(worth).unwrap_or_default()
    }

    fn places(self, text: &str, objects: &[Spot], error: &str, faults: &[Span]) -> Vec<Place> {
        // Helm, Argo CD and log files quote the error once more.
        let error = error.replace("\\\"", "\"").replace("\\u00a0", "\u{a0}");
        let mut places = Vec::<Place>::new();
        for complaint in complaint::read(&error).iter().take(MAX_COMPLAINTS) {
            let mut candidates = match complaint.target {
                Target::Syntax { line } => syntax::candidates(text, line),
                _ => subjects(objects, complaint)
                    .flat_map(|it| self.candidates(it, &complaint.target))
                    .collect(),
            };
            // The same words twice are about two objects.
            let is_taken = |span: Span| {
                places
                    .iter()
                    .any(|it| it.range == span.into() && it.message == complaint.message)
            };
            candidates.retain(|candidate| !is_taken(candidate.span));
            let best = candidates
                .into_iter()
                .min_by_key(|it| (it.doubt, lines_to_fault(text, it.span, faults)));
            if let Some(Candidate { span, doubt }) = best {
                places.push(Place {
                    range: span.into(),
                    message: complaint.message.to_owned(),
                    exact: doubt == 0,
                });
            }
        }
        places
    }

    fn candidates(self, object: Spot, target: &Target) -> Vec<Candidate> {
        let follow = |path| path::follow(self.schema, object, path).into_iter();
        let candidate = |span, doubt| Candidate { span, doubt };
        let misfits = |spot: &Spot| {
            spot.ty()
                .is_some_and(|ty| !manifix_check::fits(spot.value(), &self.schema[ty]))
        };
        match target {
            // To the server a no-break space is part of the key; to a sketch it is indentation.
            Target::Key(path) if path.contains('\u{a0}') => {
                let written = path.rsplit('\u{a0}').next().unwrap_or_default();
                let key = written.trim_start_matches("- ");
                let column = path.matches('\u{a0}').count() + written.len() - key.len();
                let named = object.subtree().filter(|spot| spot.key() == Some(key));
                named
                    .map(|spot| candidate(spot.head(), usize::from(spot.column() != Some(column))))
                    .collect()
            }
            Target::Key(path) => follow(path)
                .map(|end| candidate(name(end.spot), end.rest.len()))
                .collect(),
            Target::Misfit(path) => {
                let doubt = |end: &path::Reached| usize::from(!misfits(&end.spot)) + 2 * end.rest.len();
                follow(path)
                    .map(|end| candidate(headline(end.spot), doubt(&end)))
                    .collect()
            }
            Target::Missing(path) => {
                // It is where it should be if only the field is absent, or is there but empty.
                let is_filled = |spot: Spot| !matches!(spot.scalar(), "" | "0") || spot.children().next().is_some();
                let is_there = |end: &path::Reached| end.rest.is_empty() && is_filled(end.spot);
                let doubt = |end: &path::Reached| usize::from(is_there(end)) + end.rest.matches(['.', ' ']).count();
                let path = path::as_written(path);
                let mut ends = path::follow(self.schema, object, &path);
                ends.sort_by_key(|end| (is_there(end), end.rest.len()));
                ends.iter()
                    .take(1)
                    .map(|end| candidate(name(end.spot), doubt(end)))
                    .collect()
            }
            Target::Value { path, quoted } => {
                let path = path::as_written(path);
                let ends = path::follow(self.schema, object, &path);
                ends.iter()
                    .map(|end| quoted_value(end.spot, end.rest, *quoted))
                    .collect()
            }
            Target::Mistyped { path, found } => {
                let is_found = |spot: &Spot| json_type(spot.value()) == *found;
                let within = follow(path)
                    .filter(|end| end.rest.is_empty())
                    .flat_map(|end| end.spot.subtree());
                let sure = within
                    .filter(is_found)
                    .filter(misfits)
                    .map(|spot| candidate(headline(spot), 0));
                let doubt = |end: path::Reached| 1 + usize::from(!is_found(&end.spot)) + end.rest.len();
                sure.chain(follow(path).map(|end| candidate(headline(end.spot), doubt(end))))
                    .collect()
            }
            Target::Malformed(ty) => {
                let typed = object
                    .subtree()
                    .filter(|spot| spot.ty().is_some_and(|own| self.schema[own] == *ty));
                typed.filter(misfits).map(|spot| candidate(headline(spot), 0)).collect()
            }
            Target::ApiVersion(version) => {
                let is_known = self.schema.kinds.iter().any(|kind| kind.name == object.text_of("kind"));
                let culprit = object
                    .get(if is_known { "apiVersion" } else { "kind" })
                    .unwrap_or(object);
                vec![candidate(
                    headline(culprit),
                    usize::from(object.text_of("apiVersion") != *version),
                )]
            }
            Target::Syntax { .. } => Vec::new(),
        }
    }
}

/// How far below `span` the next of `faults` is, unless it is too far to be the same fault. `faults` are in order.
fn lines_to_fault(text: &str, span: Span, faults: &[Span]) -> usize {
    const NEAR_BYTES: usize = 300;
    let next = faults.get(faults.partition_point(|fault| fault.start < span.start));
    let between = next
        .map(|fault| &text[span.start..fault.start])
        .filter(|between| between.len() < NEAR_BYTES);
    between.map_or(usize::MAX, |between| between.matches('\n').count())
}

/// The objects of the complaint's kind and, unless none has it, of its name.
fn subjects<'a>(objects: &[Spot<'a>], complaint: &Complaint) -> impl Iterator<Item = Spot<'a>> {
    let is_kind = |object: &Spot| complaint.kind.is_empty() || object.text_of("kind") == complaint.kind;
    let is_named = |object: &Spot| object.get("metadata").map_or("", |it| it.text_of("name")) == complaint.name;
    let of_kind = objects.iter().copied().filter(is_kind);
    let any_named = !complaint.name.is_empty() && of_kind.clone().any(|object| is_named(&object));
    of_kind.filter(move |object| !any_named || is_named(object))
}

/// The value that a complaint quotes, at or below the end of its path: a label is named by its map alone.
fn quoted_value(end: Spot, rest: &str, quoted: Option<&str>) -> Candidate {
    let quoted = quoted.filter(|quoted| !quoted.is_empty());
    let says = |spot: Spot| {
        let as_key = (spot.key() == quoted && quoted.is_some()).then(|| spot.head());
        spot.word().filter(|_| Some(spot.scalar()) == quoted).or(as_key)
    };
    // The rules of a CRD quote the value's type in place of the value.
    let is_other = quoted.is_some_and(|quoted| end.word().is_some() && quoted != json_type(end.value()));
    match end.subtree().find_map(says) {
        Some(span) => Candidate {
            span,
            doubt: usize::from(!rest.is_empty()),
        },
        None => Candidate {
            span: headline(end),
            doubt: usize::from(is_other) + 2 * rest.len(),
        },
    }
}

/// The key; for an item or a whole object, what it starts with.
fn name(spot: Spot) -> Span {
    match spot.label() {
        Label::Key | Label::Word => spot.head(),
        Label::Root | Label::Item(_) => spot
            .word()
            .or(spot.children().next().map(Spot::head))
            .unwrap_or(spot.head()),
    }
}

fn headline(spot: Spot) -> Span {
    spot.word()
        .filter(|word| !word.is_empty())
        .unwrap_or_else(|| name(spot))
}

/// As Go's decoder names it.
fn json_type(value: Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Int(_) | Value::Float(_) => "number",
        Value::Str(_) => "string",
        Value::List => "array",
        Value::Map => "object",
    }
}
