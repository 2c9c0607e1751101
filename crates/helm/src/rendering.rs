//! The result of rendering a chart.

use std::fmt::Write;
use std::sync::Arc;

use manifix_diagnostic::{FileId, FileSpan};
use manifix_template::syntax::Template;
use manifix_template::{Dependencies, Output, Read, Value, ValuePath};
use rustc_hash::FxHashMap;

use crate::render::Release;
use crate::{Fault, Manifest, manifest};

#[derive(Debug)]
pub struct Rendering {
    /// Each template that ran and each file under `crds/`, by name. Empty if the values could not be worked out.
    pub templates: Vec<RenderedTemplate>,
    pub faults: Vec<Fault>,
    /// The root chart, then the subcharts that are switched on.
    pub charts: Vec<ChartInfo>,
    /// `.Values` of the root chart before any template ran, with the origin of each key and value.
    pub values: Value,
    /// Each chart's `values.yaml` and then each of the user's files, as it is written.
    pub values_files: Vec<ValuesFile>,
    pub helpers: Vec<Helper>,
    /// Each file under the `templates/` of `charts`, in archives too. Of two helpers with one name, the later one wins.
    pub sources: Vec<TemplateSource>,
    pub(crate) syntax: FxHashMap<FileId, Arc<Template>>,
    /// Indexes into `templates`.
    pub(crate) run_order: Vec<usize>,
    /// False if only some templates were asked for.
    pub(crate) is_whole: bool,
    pub(crate) release: Arc<Release>,
}

#[derive(Clone, Debug)]
pub struct RenderedTemplate {
    /// As after `# Source:`, such as `web/charts/db/templates/service.yaml`.
    pub name: String,
    /// `None` in an archive.
    pub file: Option<FileId>,
    /// An index into [`Rendering::charts`].
    pub chart: usize,
    pub purpose: Purpose,
    /// Up to the fault, if one stopped it.
    pub output: Output,
    /// False if a fault stopped it, or its file does not parse.
    pub is_complete: bool,
    /// The documents of `output`, in its order. None if it is not complete.
    pub manifests: Vec<Manifest>,
    /// The templates, helpers and `.Files` that it used, sorted. It also depends on all values and `Chart.yaml` files.
    pub depends_on: Vec<FileId>,
    /// Whether it changed the values that later templates see, as with `set .Values`.
    pub changes_values: bool,
    pub(crate) is_faultless: bool,
    pub(crate) stand_ins: Vec<&'static str>,
    pub(crate) dependencies: Arc<Dependencies>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Manifests,
    /// A `NOTES.txt`, which is not YAML.
    Notes,
    /// A file under `crds/`, which is copied as it is. `helm template` leaves it out unless it is asked.
    Crds,
}

#[derive(Clone, Debug)]
pub struct ChartInfo {
    /// Its alias, if it has one.
    pub name: String,
    /// What the names of its templates start with, such as `web/charts/db`.
    pub path: String,
    /// Where its `.Values` are in those of the root chart.
    pub values_path: ValuePath,
    /// Its `Chart.yaml`. `None` in an archive.
    pub file: Option<FileId>,
    /// The nearest place in a file that stands for it: its entry among the dependencies, or else its `Chart.yaml`.
    pub place: FileSpan,
    pub is_library: bool,
    /// Its `.Chart`.
    pub metadata: Value,
    /// Its `.Files`.
    pub files: Value,
    /// Its values before the user's are laid over them, nulls included. Its maps must not be changed.
    pub defaults: Value,
    /// All that it lists, also those that are missing or switched off.
    pub dependencies: Vec<DependencyInfo>,
}

#[derive(Clone, Debug)]
pub struct DependencyInfo {
    /// Its alias, if it has one.
    pub name: String,
    /// Each is keys joined by dots, from the values of the chart that lists it.
    pub conditions: Vec<String>,
    pub tags: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct TemplateSource {
    /// `None` in an archive.
    pub file: Option<FileId>,
    /// An index into [`Rendering::charts`].
    pub chart: usize,
    pub syntax: Arc<Template>,
}

#[derive(Clone, Debug)]
pub struct ValuesFile {
    pub file: FileId,
    /// Where its keys go in the root chart's values.
    pub path: ValuePath,
    /// Whether it was given as `--values`.
    pub is_users: bool,
    /// The cache shares it, so its maps must not be changed.
    pub values: Value,
}

/// A `define` or a `block`.
#[derive(Clone, Debug)]
pub struct Helper {
    pub name: String,
    /// From its first action to its `end`. `None` in an archive.
    pub span: Option<FileSpan>,
    /// With the quotes.
    pub name_span: Option<FileSpan>,
    /// An index into [`Rendering::charts`].
    pub chart: usize,
    /// False if another with the same name takes its place.
    pub is_in_force: bool,
}

impl RenderedTemplate {
    /// What it looked at in [`Rendering::values`]. A subchart reads a global as `sub.global.key`.
    pub fn reads(&self) -> impl Iterator<Item = Read<'_>> {
        self.dependencies.reads()
    }

    /// Whether both are known to have looked at the same keys in the same order, from whichever places.
    pub fn has_same_reads(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.dependencies, &other.dependencies) || self.dependencies.has_same_reads(&other.dependencies)
    }

    /// Whether it ran to its end, and printed nothing but white space and comments.
    pub fn gave_no_document(&self) -> bool {
        let is_blank = self.manifests.iter().all(|manifest| manifest.is_blank);
        self.purpose == Purpose::Manifests && self.is_complete && is_blank
    }
}

impl Rendering {
    /// Whether `helm template` is known to fail on the same files.
    pub fn helm_fails(&self) -> bool {
        self.faults.iter().any(Fault::stops_helm)
    }

    pub fn template(&self, name: &str) -> Option<&RenderedTemplate> {
        let index = self
            .templates
            .binary_search_by(|template| template.name.as_str().cmp(name));
        Some(&self.templates[index.ok()?])
    }

    /// Whether `other` has the very same charts and values, and differs at most in the texts of templates.
    pub fn has_same_release(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.release, &other.release)
    }

    /// Those of all templates, in the order in which they happened. A helper's come once for each template.
    pub fn reads(&self) -> impl Iterator<Item = Read<'_>> {
        self.as_they_ran().flat_map(RenderedTemplate::reads)
    }

    /// The functions, such as `genCA`, that gave a fixed stand-in for something random.
    pub fn stand_ins(&self) -> Vec<&'static str> {
        let mut functions = Vec::new();
        for function in self.as_they_ran().flat_map(|template| &template.stand_ins) {
            if !functions.contains(function) {
                functions.push(*function);
            }
        }
        functions
    }

    fn as_they_ran(&self) -> impl Iterator<Item = &RenderedTemplate> {
        self.run_order.iter().map(|&index| &self.templates[index])
    }

    /// The syntax tree of a file under the `templates/` of a chart that is switched on.
    pub fn syntax(&self, file: FileId) -> Option<&Arc<Template>> {
        self.syntax.get(&file)
    }

    /// The documents that `helm template` prints, in its order: by kind, and hooks last.
    pub fn manifests(&self) -> Vec<(&RenderedTemplate, &Manifest)> {
        let templates = self
            .templates
            .iter()
            .filter(|template| template.purpose == Purpose::Manifests);
        let mut manifests = Vec::new();
        for template in templates {
            let kept = template.manifests.iter().filter(|manifest| !manifest.is_unknown_hook);
            manifests.extend(kept.map(|manifest| (template, manifest)));
        }
        manifests.sort_by_cached_key(|&(_, manifest)| manifest::install_order(manifest));
        manifests
    }

    /// What `helm template` prints, with its `# Source:` lines.
    pub fn to_yaml(&self) -> String {
        let mut ordinary = String::new();
        let mut hooks = String::new();
        for (template, manifest) in self.manifests() {
            let text = if manifest.hooks.is_empty() {
                &mut ordinary
            } else {
                &mut hooks
            };
            let document = manifest.span.of(template.output.text());
            _ = write!(text, "---\n# Source: {}\n{document}\n", template.name);
        }
        ordinary.truncate(ordinary.trim_end().len());
        ordinary + "\n" + &hooks
    }

    /// What to give as [`Options::only`](crate::Options::only) after an edit to `files` that adds or renames no helper:
    /// the templates that may come out differently, and those that change the values for them. `None` for all.
    pub fn affected_by(&self, files: &[FileId]) -> Option<Vec<String>> {
        if self.templates.is_empty() || !files.iter().all(|file| self.syntax.contains_key(file)) {
            return None;
        }
        let mut names = Vec::new();
        for template in &self.templates {
            let is_affected = !template.is_complete || files.iter().any(|file| template.depends_on.contains(file));
            if is_affected && template.changes_values {
                return None;
            }
            if is_affected || template.changes_values {
                names.push(template.name.clone());
            }
        }
        Some(names)
    }
}
