//! Searches the schema for kinds and fields.

use manifix_check::spelling::typo_distance;
use manifix_schema::Kind;

use super::field_tree::{FieldTree, ListedTypes, NestedField};
use super::{Assistant, kinds, names};
use crate::answer::Hit;

/// How many matches a search returns, since a short query matches thousands. The least relevant are left out.
const MAX_HITS: usize = 60;

/// How many edits a name may be from the query. A name that is further from it does not count as a typo.
const MAX_TYPO_DISTANCE: usize = 2;

/// How a kind or a field matches a query, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relevance {
    SameName,
    StartOfName,
    WordsInName,
    TypoOfName,
    WordsInDescription,
}

impl<'a> Assistant<'a> {
    /// The kinds and fields whose names, or else whose descriptions, match `query`. A field of a type that is used in
    /// many places is listed once.
    pub fn search(self, query: &str) -> Vec<Hit> {
        let query = query.trim().to_lowercase();
        if query.is_empty() {
            return Vec::new();
        }
        let mut matches = Vec::new();
        let mut listed_types = ListedTypes::default();
        for kind in kinds::served(self.schema) {
            let kind_hit = self.kind_hit(kind);
            if let Some(relevance) = relevance(&query, &kind.name, kind_hit.field.description.as_deref()) {
                matches.push((relevance, kind_hit));
            }
            let tree = FieldTree::without_repeats(self.schema, kind, &mut listed_types);
            for nested in tree.fields() {
                let description = self.field_description(nested.owner, nested.field);
                if let Some(relevance) = relevance(&query, &nested.field.name, description) {
                    matches.push((relevance, self.field_hit(&tree, nested)));
                }
            }
        }
        matches.sort_by_key(|(relevance, hit)| (*relevance, is_under_status(hit)));
        matches.into_iter().take(MAX_HITS).map(|(_, hit)| hit).collect()
    }

    /// Where the field `name` may go: every path that ends in it, in one kind or in all.
    pub fn homes(self, name: &str, kind: Option<&str>) -> Vec<Hit> {
        let Some(kind) = kind else {
            return self.paths_to_field(name, &kinds::served(self.schema));
        };
        let (api_version, kind_name) = kinds::split_api_version(kind);
        match kinds::find_loosely(self.schema, api_version, kind_name) {
            Some(kind) => self.paths_to_field(name, &[kind]),
            None => Vec::new(),
        }
    }

    /// If no field has exactly this name, those that differ in case or by a plural are taken.
    pub(super) fn paths_to_field(self, name: &str, kinds: &[&'a Kind]) -> Vec<Hit> {
        let name = name.trim().trim_end_matches(':');
        let mut hits = Vec::new();
        for kind in kinds {
            let tree = FieldTree::full(self.schema, kind);
            for nested in tree.fields() {
                if names::is_same_noun(name, &nested.field.name) {
                    hits.push(self.field_hit(&tree, nested));
                }
            }
        }
        if hits.iter().any(|hit| hit.field.name == name) {
            hits.retain(|hit| hit.field.name == name);
        }
        hits.sort_by_key(is_under_status);
        hits
    }

    fn field_hit(self, tree: &FieldTree<'a>, nested: &NestedField<'a>) -> Hit {
        Hit {
            path: tree.path(nested),
            field: self.field_summary(nested.owner, nested.field),
        }
    }
}

/// Such hits are listed last, because only the server writes `status`.
fn is_under_status(hit: &Hit) -> bool {
    let (_, path) = kinds::split_api_version(&hit.path);
    path.split('.').any(|name| name == "status")
}

/// `query` is in lower case.
fn relevance(query: &str, name: &str, description: Option<&str>) -> Option<Relevance> {
    let distance = typo_distance(query, name);
    let name = name.to_lowercase();
    if distance == Some(0) {
        Some(Relevance::SameName)
    } else if name.starts_with(query) {
        Some(Relevance::StartOfName)
    } else if contains_every_word(&name, query) {
        Some(Relevance::WordsInName)
    } else if distance.is_some_and(|distance| distance <= MAX_TYPO_DISTANCE) {
        Some(Relevance::TypoOfName)
    } else if description.is_some_and(|text| contains_every_word(&text.to_lowercase(), query)) {
        Some(Relevance::WordsInDescription)
    } else {
        None
    }
}

fn contains_every_word(text: &str, query: &str) -> bool {
    query.split_whitespace().all(|word| text.contains(word))
}
