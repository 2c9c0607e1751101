//! Finds what a kustomization's `secretGenerator` is given: its literals, and the files that it reads.

use manifix_diagnostic::Span;
use manifix_filetype::{CHART_NAME, Language, describes_its_folder, is_template};
use manifix_yaml::outline::{self, Form};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{self, Line, without_quotes};
use super::{ProjectText, base_name};
use crate::secrets::evidence::is_spelt_like;

/// Files go by their last name alone, so that a wrong folder hides none.
#[derive(Default)]
pub(super) struct Generators<'a> {
    /// By the path of the file that has them.
    literals: FxHashMap<&'a str, Vec<Span>>,
    secret_files: FxHashSet<&'a str>,
    /// Those among them that have a `KEY=value` on each line.
    env_files: FxHashSet<&'a str>,
    /// The files that a kustomization names for any other purpose.
    other_files: FxHashSet<&'a str>,
    has_kustomization: bool,
}

/// The generator that came last in the text. Indentation cannot be trusted to tell.
#[derive(Clone, Copy, PartialEq)]
enum Generator {
    Unknown,
    Secret,
    ConfigMap,
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    Literals,
    Files,
    Envs,
}

impl<'a> Generators<'a> {
    pub(super) fn of(files: &'a [ProjectText]) -> Self {
        let mut generators = Self::default();
        for file in files {
            let is_kustomization = describes_its_folder(&file.path) && file.name() != CHART_NAME;
            if is_kustomization || file.text.contains("ecretGenerator") {
                generators.has_kustomization = true;
                generators.read(file);
            }
        }
        generators
    }

    pub(super) fn secrets_in(&self, file: &ProjectText) -> Vec<Span> {
        if let Some(literals) = self.literals.get(file.path.as_str()) {
            return literals.clone();
        }
        let name = file.name();
        // A file that nothing names may be one whose name is half typed, or is still to be listed.
        let is_loose_data = Language::of_name(name).is_none() && !is_template(&file.path);
        let may_be_listed = self.has_kustomization && is_loose_data && !self.other_files.contains(name);
        let is_secret = self.secret_files.contains(name) || may_be_listed;
        if !is_secret || file.text.trim().is_empty() {
            Vec::new()
        } else if self.env_files.contains(name) || name.ends_with(".env") {
            env_values(&file.text)
        } else {
            vec![Span::new(0, file.text.trim_end().len())]
        }
    }

    fn read(&mut self, file: &'a ProjectText) {
        let text = file.text.as_str();
        let mut literals = Vec::new();
        let mut generator = Generator::Unknown;
        // For each line, the list that it opens or is in.
        let mut lists: Vec<Option<List>> = Vec::new();
        for line in lines::read(text) {
            generator = generator_from(&line, text, generator);
            let outer_list = line.parent.and_then(|parent| lists[parent]);
            let own_list = line
                .key
                .and_then(list_named)
                .filter(|_| !line.is_item || outer_list.is_none());
            let list = own_list.or(outer_list);
            lists.push(list);

            let scalars = line.scalars(text);
            let names = scalars.iter().map(|scalar| file_name_in(scalar.of(text)));
            match (generator, list) {
                (Generator::ConfigMap, _) | (Generator::Unknown, None) => self.other_files.extend(names),
                (_, Some(List::Files)) => self.secret_files.extend(names),
                (_, Some(List::Envs)) => {
                    self.secret_files.extend(names.clone());
                    self.env_files.extend(names);
                }
                (_, Some(List::Literals)) if own_list.is_none() => literals.extend(literal_item(&line, text)),
                (_, Some(List::Literals)) => literals.extend(scalars.iter().map(|&scalar| after_key(text, scalar))),
                (Generator::Secret, None) => {
                    self.secret_files.extend(names.filter(|name| name.contains('.')));
                    let assignments = scalars.iter().filter(|scalar| scalar.of(text).contains('='));
                    literals.extend(assignments.map(|&scalar| after_key(text, scalar)));
                }
            }
        }
        literals.retain(|literal| !literal.is_empty());
        self.literals.insert(&file.path, literals);
    }
}

fn generator_from(line: &Line, text: &str, before: Generator) -> Generator {
    const LATER_FIELDS: [&str; 8] = [
        "components",
        "helmCharts",
        "images",
        "labels",
        "patches",
        "patchesJson6902",
        "replacements",
        "resources",
    ];
    let name = match line.key {
        Some("kind") if line.parent.is_none() => line.value.of(text),
        Some(key) => key,
        None => line.body.of(text).trim_end_matches(':'),
    };
    let is_at_top = line.parent.is_none();
    if is_spelt_like(name, "secretGenerator") || (is_at_top && name.starts_with("secret")) {
        Generator::Secret
    } else if is_spelt_like(name, "configMapGenerator") {
        Generator::ConfigMap
    } else if name == "---" || (is_at_top && LATER_FIELDS.contains(&name)) {
        Generator::Unknown
    } else {
        before
    }
}

fn list_named(key: &str) -> Option<List> {
    match key {
        "file" | "files" => Some(List::Files),
        "env" | "envs" => Some(List::Envs),
        _ => is_spelt_like(key, "literals").then_some(List::Literals),
    }
}

/// Of `key=folder/name` or `folder/name`.
fn file_name_in(entry: &str) -> &str {
    base_name(entry.rsplit('=').next().unwrap_or(entry))
}

/// The whole line counts, because YAML may take a part of a value for a key or a comment.
fn literal_item(line: &Line, text: &str) -> Option<Span> {
    if line.form == Form::BlockScalar && line.key.is_none() {
        return None;
    }
    let item = without_quotes(text, line.body);
    Some(if line.is_item { after_key(text, item) } else { item })
}

/// The value of `KEY=value`, or all of it if it has no such key.
fn after_key(text: &str, assignment: Span) -> Span {
    let is_in_key = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    match assignment.of(text).split_once('=') {
        // Base64 may end in `=`, and is no key.
        Some((key, value)) if key.chars().all(is_in_key) && !is_padding(key, value) => {
            Span::new(assignment.start + key.len() + 1, assignment.end)
        }
        _ => assignment,
    }
}

fn is_padding(key: &str, value: &str) -> bool {
    let is_mixed_case = key.contains(char::is_lowercase) && key.contains(char::is_uppercase);
    value == "=" || (value.is_empty() && is_mixed_case && key.len() % 4 == 3)
}

fn env_values(text: &str) -> Vec<Span> {
    let mut values = Vec::new();
    for line in outline::lines(text) {
        let code = line.content.trim_start_matches(['#', ' ']);
        let is_prose = line.content.starts_with('#') && !code.contains('=');
        let end = line.content_span().end;
        let value = after_key(text, Span::new(end - code.len(), end));
        if !is_prose && !value.is_empty() {
            values.push(value);
        }
    }
    values
}
