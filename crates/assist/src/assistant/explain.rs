//! Explains a path such as `Pod.spec.containers`, or suggests what a wrong one may have meant.

use manifix_check::spelling::similar_names;
use manifix_diagnostic::wording::backticked;
use manifix_schema::{Field, Kind, Object, TypeId};

use super::partial_tree::{NodeRef, PartialTree};
use super::summary::inner_object;
use super::{Assistant, kinds, names};
use crate::answer::{Explanation, Hit, UnknownPath};

/// How many paths are suggested for a wrong one, so that the list stays short. The least likely are left out.
const MAX_SUGGESTIONS: usize = 8;

/// A field that is this few edits from a wrong name is suggested before that name's places elsewhere in the kind.
/// A field that is further from it is suggested after them.
const MAX_LIKELY_TYPO_DISTANCE: usize = 1;

impl<'a> Assistant<'a> {
    /// Every kind that is served, common ones first.
    pub fn kinds(self) -> Vec<Hit> {
        let served = kinds::served(self.schema);
        served.into_iter().map(|kind| self.kind_hit(kind)).collect()
    }

    /// Whether `path` starts with a kind that [`Self::explain`] knows.
    pub fn knows_kind_of(self, path: &str) -> bool {
        let path = without_indexes(path);
        let (api_version, path) = kinds::split_api_version(&path);
        let name = path.split('.').next().unwrap_or_default();
        let found = kinds::find_loosely(self.schema, api_version, name);
        found.is_some_and(|kind| api_version.is_empty() || kind.api_version == api_version)
    }

    /// Explains a path such as `Pod.spec.containers`, allowing for case, plurals, short names and indexes.
    pub fn explain(self, path: &str) -> Result<Explanation, UnknownPath> {
        let path = without_indexes(path);
        let (api_version, path) = kinds::split_api_version(&path);
        let mut segments = path.split('.').filter(|segment| !segment.is_empty());
        let kind = self.resolve_kind(api_version, segments.next().unwrap_or_default())?;

        let mut path = kinds::path(self.schema, kind);
        let mut summary = self.kind_summary(kind);
        let mut ty = kind.root.unwrap_or(TypeId::ANY);
        for segment in segments {
            let Some(owner) = inner_object(self.schema, ty) else {
                return Err(self.unknown_field(kind, &path, None, segment));
            };
            let Some(field) = find_field_loosely(owner, segment) else {
                return Err(self.unknown_field(kind, &path, Some(owner), segment));
            };
            path = format!("{path}.{}", field.name);
            summary = self.field_summary(owner, field);
            ty = field.ty;
        }

        let type_description = self
            .type_description(ty)
            .filter(|&text| Some(text) != summary.description.as_deref());
        // A kind of the catalogue is described by a note on what that lacks, which bears on each of its fields.
        let is_catalogued_field = kind.catalogue_release.is_some() && Some(ty) != kind.root;
        let type_description = match kind.root {
            Some(root) if is_catalogued_field => self.type_description(root),
            _ => type_description,
        };
        let fields = match inner_object(self.schema, ty) {
            Some(object) => object
                .fields
                .iter()
                .map(|field| self.field_summary(object, field))
                .collect(),
            None => Vec::new(),
        };
        Ok(Explanation {
            api_version: kind.api_version.clone(),
            path,
            field: summary,
            type_description: type_description.map(str::to_owned),
            fields,
        })
    }

    /// Puts a kind before a path that has none, such as `spec.volumes`. Of the kinds that have the path, it takes
    /// `preferred`, or else one in `text`, or else the commonest.
    pub fn whole_path(self, path: &str, text: &str, preferred: Option<&str>) -> String {
        if self.explain(path).is_ok() {
            return path.to_owned();
        }
        let kind_paths = self.likely_kind_paths(text, preferred);
        let fields = path.trim().trim_start_matches(['$', '.']);
        let first_field = fields.split(['.', '[']).next().unwrap_or_default();
        // If no kind has the whole path, one that has its first field will do: `explain` then suggests a correction.
        for required in [fields, first_field] {
            for kind in &kind_paths {
                if self.explain(&format!("{kind}.{required}")).is_ok() {
                    return format!("{kind}.{fields}");
                }
            }
        }
        path.to_owned()
    }

    /// `preferred`, then the kinds in `text`, then all that are served.
    fn likely_kind_paths(self, text: &str, preferred: Option<&str>) -> Vec<String> {
        let mut paths = Vec::new();
        if let Some(preferred) = preferred {
            paths.push(preferred.to_owned());
        }
        for tree in &PartialTree::of_each_document(self.schema, text) {
            for kind in tree.nodes().filter_map(NodeRef::kind) {
                paths.push(kinds::path(self.schema, kind));
            }
        }
        for kind in kinds::served(self.schema) {
            paths.push(kinds::path(self.schema, kind));
        }
        paths
    }

    /// An empty `api_version` stands for the kind's preferred one.
    fn resolve_kind(self, api_version: &str, name: &str) -> Result<&'a Kind, UnknownPath> {
        let suggestions = match kinds::find_loosely(self.schema, api_version, name) {
            Some(kind) if api_version.is_empty() || kind.api_version == api_version => return Ok(kind),
            Some(in_other_version) => vec![in_other_version.name.clone()],
            None => self.suggestions_for_kind(name),
        };
        let written = backticked(format!("{api_version} {name}").trim());
        Err(UnknownPath {
            message: format!("Kubernetes {} has no kind {written}.", self.schema.version),
            suggestions,
        })
    }

    /// The kinds for which `name` may be a typo, then the fields that have this name.
    fn suggestions_for_kind(self, name: &str) -> Vec<String> {
        let mut suggestions = Suggestions::default();
        let served = kinds::served(self.schema);
        for (_, similar) in similar_names(name, served.iter().map(|kind| kind.name.as_str())) {
            suggestions.add(similar.to_owned());
        }
        for hit in self.paths_to_field(name, &served) {
            suggestions.add(hit.path);
        }
        suggestions.paths
    }

    /// The error for a field `name` that is not under `path`. `owner` is the object at `path`, if there is one.
    fn unknown_field(self, kind: &'a Kind, path: &str, owner: Option<&Object>, name: &str) -> UnknownPath {
        let mut message = format!("{} has no field {}", backticked(path), backticked(name));
        if let Some(release) = owner.and_then(|owner| owner.release_with(name)) {
            message += &format!(" in Kubernetes {}; {} has it", self.schema.version, release);
        }
        message.push('.');

        let similar = similar_names(name, owner.map(field_names).unwrap_or_default());
        let likely_count = similar.partition_point(|&(distance, _)| distance <= MAX_LIKELY_TYPO_DISTANCE);
        let (likely, unlikely) = similar.split_at(likely_count);

        let mut suggestions = Suggestions::default();
        for (_, field) in likely {
            suggestions.add(format!("{path}.{field}"));
        }
        for hit in self.paths_to_field(name, &[kind]) {
            suggestions.add(hit.path);
        }
        for (_, field) in unlikely {
            suggestions.add(format!("{path}.{field}"));
        }
        UnknownPath {
            message,
            suggestions: suggestions.paths,
        }
    }
}

/// The first [`MAX_SUGGESTIONS`] distinct paths.
#[derive(Default)]
struct Suggestions {
    paths: Vec<String>,
}

impl Suggestions {
    fn add(&mut self, path: String) {
        if self.paths.len() < MAX_SUGGESTIONS && !self.paths.contains(&path) {
            self.paths.push(path);
        }
    }
}

fn find_field_loosely<'a>(object: &'a Object, word: &str) -> Option<&'a Field> {
    let name = names::best_match(word, &field_names(object))?;
    object.field(name)
}

fn field_names(object: &Object) -> Vec<&str> {
    object.fields.iter().map(|field| field.name.as_str()).collect()
}

/// `containers.env` for `containers[0].env[]`.
fn without_indexes(path: &str) -> String {
    let mut parts = path.trim().split('[');
    let mut stripped = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some((_index, rest)) = part.split_once(']') {
            stripped.push_str(rest);
        }
    }
    stripped
}
