//! What a path names.

use manifix_check::spelling::similar_names;
use manifix_diagnostic::wording::backticked;
use manifix_schema::{Kind, Object, TypeId};
use manifix_yaml::split_documents;

use super::sketch::{Sketch, Spot};
use super::summary::inner_object;
use super::{Assistant, kinds};
use crate::answer::{Explanation, Hit, UnknownPath};

const MAX_SUGGESTIONS: usize = 8;

impl<'a> Assistant<'a> {
    /// Every kind that is served, common ones first.
    pub fn kinds(self) -> Vec<Hit> {
        kinds::served(self.schema)
            .into_iter()
            .map(|kind| self.kind_hit(kind))
            .collect()
    }

    /// Explains a path such as `Pod.spec.containers`, forgiving case, plurals, short names and indexes.
    pub fn explain(self, path: &str) -> Result<Explanation, UnknownPath> {
        let path = without_brackets(path);
        let (api_version, path) = split_api_version(&path);
        let mut words = path.split('.').filter(|word| !word.is_empty());
        let kind = self.kind_called(api_version, words.next().unwrap_or_default())?;
        let (mut here, mut ty) = (self.kind_hit(kind), kind.root.unwrap_or(TypeId::ANY));
        for word in words {
            let owner = inner_object(self.schema, ty);
            let field = owner.and_then(|owner| owner.field(kinds::pick(word, || field_names(owner))?));
            let (owner, field) = owner
                .zip(field)
                .ok_or_else(|| self.no_field(kind, &here.path, owner, word))?;
            here = Hit {
                path: format!("{}.{}", here.path, field.name),
                field: self.field_summary(owner, field),
            };
            ty = field.ty;
        }
        let fields = |owner: &Object| {
            owner
                .fields
                .iter()
                .map(|field| self.field_summary(owner, field))
                .collect()
        };
        Ok(Explanation {
            api_version: kind.api_version.clone(),
            type_description: self
                .type_description(ty)
                .filter(|text| Some(text) != here.field.description.as_ref()),
            fields: inner_object(self.schema, ty).map(fields).unwrap_or_default(),
            path: here.path,
            field: here.field,
        })
    }

    /// Puts a kind before a path that has none, such as `spec.volumes`. Of the kinds that have the path, it takes
    /// `preferred`, or else one in `text`, or else the commonest.
    pub fn whole_path(self, path: &str, text: &str, preferred: Option<&str>) -> String {
        if self.explain(path).is_ok() {
            return path.to_owned();
        }
        let sketches: Vec<_> = split_documents(text)
            .into_iter()
            .map(|it| Sketch::new(self.schema, text, it))
            .collect();
        let written = sketches.iter().flat_map(Sketch::spots).filter_map(Spot::kind);
        let kinds = written
            .chain(kinds::served(self.schema))
            .map(|kind| kinds::path(self.schema, kind));
        let kinds: Vec<_> = preferred.map(str::to_owned).into_iter().chain(kinds).collect();
        let fields = path.trim().trim_start_matches(['$', '.']);
        let first_field = fields.split(['.', '[']).next().unwrap_or_default();
        let having = |fields: &str| {
            kinds
                .iter()
                .find(|kind| self.explain(&format!("{kind}.{fields}")).is_ok())
        };
        // One that no kind has is refused as a path of the likeliest, which says where its field may go.
        having(fields)
            .or_else(|| having(first_field))
            .map_or(path.to_owned(), |kind| format!("{kind}.{fields}"))
    }

    fn kind_called(self, api_version: &str, word: &str) -> Result<&'a Kind, UnknownPath> {
        let found = kinds::called(self.schema, api_version, word);
        if let Some(kind) = found.filter(|kind| api_version.is_empty() || kind.api_version == api_version) {
            return Ok(kind);
        }
        let served = kinds::served(self.schema);
        let slips = similar_names(word, served.iter().map(|kind| kind.name.as_str()))
            .into_iter()
            .map(|(_, name)| name.into());
        let fields = self.homes(word, None).into_iter().map(|hit| hit.path);
        let suggestions = found.map_or_else(|| distinct(slips.chain(fields)), |kind| vec![kind.name.clone()]);
        let (version, name) = (self.schema.version, backticked(format!("{api_version} {word}").trim()));
        Err(UnknownPath {
            message: format!("Kubernetes {version} has no kind {name}."),
            suggestions,
        })
    }

    fn no_field(self, kind: &'a Kind, path: &str, owner: Option<&Object>, word: &str) -> UnknownPath {
        let slips = similar_names(word, owner.into_iter().flat_map(field_names));
        let (close, far) = slips.split_at(slips.partition_point(|&(distance, _)| distance <= 1));
        let beside = |&(_, name): &(usize, &str)| format!("{path}.{name}");
        let elsewhere = self.homes_in(word, &[kind]).into_iter().map(|hit| hit.path);
        let mut message = format!("{} has no field {}", backticked(path), backticked(word));
        if let Some(nearest) = owner.and_then(|owner| owner.release_with(word)) {
            message += &format!(" in Kubernetes {}; {} has it", self.schema.version, nearest);
        }
        let suggestions = distinct(close.iter().map(beside).chain(elsewhere).chain(far.iter().map(beside)));
        UnknownPath {
            message: message + ".",
            suggestions,
        }
    }
}

fn field_names(object: &Object) -> impl Iterator<Item = &str> {
    object.fields.iter().map(|field| field.name.as_str())
}

fn distinct(paths: impl Iterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    for path in paths {
        if kept.len() < MAX_SUGGESTIONS && !kept.contains(&path) {
            kept.push(path);
        }
    }
    kept
}

fn without_brackets(path: &str) -> String {
    let mut parts = path.trim().split('[');
    let first = parts.next().into_iter();
    first
        .chain(parts.map(|part| part.split_once(']').map_or("", |(_, rest)| rest)))
        .collect()
}

/// Takes `apps/v1 Deployment.spec` and `apps/v1/Deployment.spec`.
pub(super) fn split_api_version(path: &str) -> (&str, &str) {
    let parts = path.split_once(' ').or_else(|| path.rsplit_once('/'));
    parts.map_or(("", path), |(api_version, rest)| (api_version, rest.trim_start()))
}
