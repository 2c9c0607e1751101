//! Finding fields in the schema.

use std::collections::HashSet;

use manifix_check::spelling::typo_distance;
use manifix_schema::{Field, Kind, Object, Schema};

use super::explain::split_api_version;
use super::summary::inner_object;
use super::{Assistant, kinds};
use crate::answer::Hit;

const MAX_HITS: usize = 60;

impl<'a> Assistant<'a> {
    /// The kinds and fields whose names, or else whose descriptions, match `query`. A field of a type that is used in
    /// many places is listed once.
    pub fn search(self, query: &str) -> Vec<Hit> {
        let query = query.trim().to_lowercase();
        if query.is_empty() {
            return Vec::new();
        }
        let (mut hits, mut seen) = (Vec::new(), HashSet::new());
        for kind in kinds::served(self.schema) {
            let hit = self.kind_hit(kind);
            hits.extend(relevance(&query, &kind.name, hit.field.description.as_deref()).map(|rank| (rank, hit)));
            let routes = Routes::of(self.schema, kind, |object| seen.insert(&object.id));
            for (index, step) in routes.steps.iter().enumerate() {
                let text = self.described(|table| table.of_field(&step.owner.id, &step.field.name));
                hits.extend(relevance(&query, &step.field.name, text).map(|rank| (rank, routes.hit(self, index))));
            }
        }
        hits.sort_by_key(|(rank, hit)| (*rank, is_status(hit)));
        hits.into_iter().take(MAX_HITS).map(|(_, hit)| hit).collect()
    }

    /// Every path that ends in the field `name`: in one kind, or in all. `status` comes last, as nobody writes it.
    pub fn homes(self, name: &str, kind: Option<&str>) -> Vec<Hit> {
        match kind.map(split_api_version) {
            Some((api_version, kind)) => self.homes_in(name, kinds::called(self.schema, api_version, kind).as_slice()),
            None => self.homes_in(name, &kinds::served(self.schema)),
        }
    }

    pub(super) fn homes_in(self, name: &str, kinds: &[&'a Kind]) -> Vec<Hit> {
        let name = name.trim().trim_end_matches(':');
        let mut hits = Vec::new();
        for kind in kinds {
            let routes = Routes::of(self.schema, kind, |_| true);
            let named = routes
                .steps
                .iter()
                .enumerate()
                .filter(|(_, step)| kinds::same_noun(name, &step.field.name));
            hits.extend(named.map(|(index, _)| routes.hit(self, index)));
        }
        if hits.iter().any(|hit| hit.field.name == name) {
            hits.retain(|hit| hit.field.name == name);
        }
        hits.sort_by_key(is_status);
        hits
    }
}

fn is_status(hit: &Hit) -> bool {
    split_api_version(&hit.path).1.split('.').any(|name| name == "status")
}

/// Lower is better. `query` is in lower case.
fn relevance(query: &str, name: &str, description: Option<&str>) -> Option<usize> {
    let has_words = |text: &str| {
        let text = text.to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let tests: [&dyn Fn() -> bool; 5] = [
        &|| typo_distance(query, name) == Some(0),
        &|| name.to_lowercase().starts_with(query),
        &|| has_words(name),
        &|| typo_distance(query, name).is_some_and(|distance| distance <= 2),
        &|| description.is_some_and(has_words),
    ];
    tests.iter().position(|test| test())
}

/// The fields of a kind at every depth, shallow ones first.
struct Routes<'a> {
    start: String,
    steps: Vec<Step<'a>>,
}

#[derive(Clone, Copy)]
struct Step<'a> {
    previous: Option<usize>,
    owner: &'a Object,
    field: &'a Field,
}

impl<'a> Routes<'a> {
    /// Enters the objects that `admits` lets it, but none within itself.
    fn of(schema: &'a Schema, kind: &Kind, mut admits: impl FnMut(&'a Object) -> bool) -> Self {
        let steps_into =
            |previous, owner: &'a Object| owner.fields.iter().map(move |field| Step { previous, owner, field });
        let root = kind.root.and_then(|root| schema.object(root));
        let steps = root.into_iter().flat_map(|root| steps_into(None, root)).collect();
        let mut routes = Self {
            start: kinds::path(schema, kind),
            steps,
        };
        let mut index = 0;
        while let Some(step) = routes.steps.get(index) {
            if let Some(inner) = inner_object(schema, step.field.ty)
                && !routes.back_from(index).any(|step| std::ptr::eq(step.owner, inner))
                && admits(inner)
            {
                routes.steps.extend(steps_into(Some(index), inner));
            }
            index += 1;
        }
        routes
    }

    fn back_from(&self, index: usize) -> impl Iterator<Item = Step<'a>> {
        std::iter::successors(Some(self.steps[index]), |step| Some(self.steps[step.previous?]))
    }

    fn hit(&self, assistant: Assistant, index: usize) -> Hit {
        let mut names: Vec<_> = self.back_from(index).map(|step| step.field.name.as_str()).collect();
        names.push(&self.start);
        names.reverse();
        let Step { owner, field, .. } = self.steps[index];
        Hit {
            path: names.join("."),
            field: assistant.field_summary(owner, field),
        }
    }
}
