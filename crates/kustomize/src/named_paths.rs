//! The local paths that a kustomization names, so that a host can load what a build needs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use manifix_diagnostic::{FileId, Place, Span};
use manifix_filetree::normalized;

use crate::kustomization::plugin::{self, GeneratorStep, Transformer};
use crate::parse::{Dialect, parse};
use crate::{Generator, HelmChart, Kustomization, MappedText, Patch, Replacement, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPath {
    /// Joined to the kustomization's folder, and normalized.
    pub path: PathBuf,
    pub role: PathRole,
    /// Of the entry that names it.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathRole {
    /// A file of objects, or a folder with a kustomization.
    Resource,
    /// A folder with a kustomization.
    Component,
    Patch,
    /// A file of plugin configurations, or a folder with a kustomization whose resources are such files.
    Plugin,
    /// A file that names no others: a generator's data, a chart's values, a configuration.
    Data,
    /// A folder, all of which is needed.
    Chart,
}

/// The paths that `text` names, whether or not they exist.
///
/// `text` is the kustomization at `path`, or a file of plugin configurations that this kustomization lists: Kustomize
/// resolves the paths in those from the kustomization's folder too.
pub fn named_paths(path: &Path, text: &str) -> Vec<NamedPath> {
    let text = Arc::from(text);
    let mut finder = PathFinder {
        folder: path.parent().unwrap_or(Path::new("")),
        found: Vec::new(),
    };
    let kustomization = Kustomization::read(FileId(0), &text);
    if text.contains("builtin") && finder.add_plugins(&MappedText::of_file(FileId(0), &text)) {
        return finder.found;
    }
    finder.add_kustomization(&kustomization);
    finder.found
}

impl Kustomization {
    /// The paths that it names if it is in `folder`, whether or not they exist.
    pub fn named_paths(&self, folder: &Path) -> Vec<NamedPath> {
        let mut finder = PathFinder {
            folder,
            found: Vec::new(),
        };
        finder.add_kustomization(self);
        finder.found
    }
}

/// Whether Kustomize takes `entry` for a URL or a Git repository.
pub fn is_remote(entry: &str) -> bool {
    let lowercase = entry.to_ascii_lowercase();
    let prefixes = [
        "http://",
        "https://",
        "ssh://",
        "file://",
        "git::",
        "github.com/",
        "github.com:",
    ];
    let is_user = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let is_scp_address = entry
        .split_once('@')
        .is_some_and(|(user, rest)| is_user(user) && rest.contains([':', '/']));
    is_scp_address || prefixes.iter().any(|prefix| lowercase.starts_with(prefix))
}

/// Whether an entry that may be a path or YAML is YAML.
pub(crate) fn is_inline(entry: &str) -> bool {
    entry.contains('\n') || entry.starts_with('{') || entry.contains(": ")
}

struct PathFinder<'a> {
    folder: &'a Path,
    found: Vec<NamedPath>,
}

impl PathFinder<'_> {
    fn add_path(&mut self, path: &str, entry: Span, role: PathRole) {
        if !path.is_empty() && !is_remote(path) && !path.contains('\n') {
            let path = normalized(&self.folder.join(path));
            self.found.push(NamedPath {
                path,
                role,
                span: entry,
            });
        }
    }

    fn add<'t>(&mut self, entries: impl IntoIterator<Item = &'t Text>, role: PathRole) {
        for entry in entries {
            self.add_path(entry, entry.place().span(), role);
        }
    }

    fn add_kustomization(&mut self, kustomization: &Kustomization) {
        self.add(&kustomization.resources, PathRole::Resource);
        self.add(&kustomization.components, PathRole::Component);
        self.add(&kustomization.crds, PathRole::Data);
        self.add(&kustomization.configurations, PathRole::Data);
        self.add(&kustomization.openapi_path, PathRole::Data);
        self.add_strategic_merge(&kustomization.patches_strategic_merge);
        self.add_patches(&kustomization.patches);
        self.add_patches(&kustomization.patches_json6902);
        self.add_replacements(&kustomization.replacements);
        for generator in kustomization
            .config_map_generators
            .iter()
            .chain(&kustomization.secret_generators)
        {
            self.add_generator(generator);
        }
        for chart in &kustomization.helm_charts {
            self.add_chart(chart);
        }
        for entry in [
            &kustomization.generators,
            &kustomization.transformers,
            &kustomization.validators,
        ]
        .into_iter()
        .flatten()
        {
            if is_inline(entry) {
                self.add_plugins(&MappedText::of_scalar(entry, "", entry.place()));
            } else {
                self.add([entry], PathRole::Plugin);
            }
        }
    }

    /// Returns whether `source` configures any built-in plugin.
    fn add_plugins(&mut self, source: &MappedText) -> bool {
        let mut configurations = parse(source, Dialect::Objects).documents;
        configurations.retain(plugin::is_builtin);
        let ignored_faults = &mut Vec::new();
        for configuration in &configurations {
            match plugin::generator(configuration, ignored_faults) {
                Some(GeneratorStep::ConfigMap(generator) | GeneratorStep::Secret(generator)) => {
                    self.add_generator(&generator);
                }
                Some(GeneratorStep::Chart(chart)) => self.add_chart(&chart),
                _ => {}
            }
            match plugin::transformer(configuration, ignored_faults) {
                Some(Transformer::Patch(patch) | Transformer::Json6902(patch)) => self.add_patches(&[patch]),
                Some(Transformer::StrategicMerge(patches)) => self.add_strategic_merge(&patches),
                Some(Transformer::Replacements(replacements)) => self.add_replacements(&replacements),
                Some(Transformer::ValueAdd(value_add)) => self.add(&value_add.target_file, PathRole::Data),
                _ => {}
            }
        }
        !configurations.is_empty()
    }

    fn add_strategic_merge(&mut self, patches: &[Text]) {
        self.add(patches.iter().filter(|patch| !is_inline(patch)), PathRole::Patch);
    }

    fn add_patches(&mut self, patches: &[Patch]) {
        self.add(patches.iter().flat_map(|patch| &patch.path), PathRole::Patch);
    }

    fn add_replacements(&mut self, replacements: &[Replacement]) {
        self.add(
            replacements.iter().flat_map(|replacement| &replacement.path),
            PathRole::Data,
        );
    }

    fn add_generator(&mut self, generator: &Generator) {
        self.add(&generator.envs, PathRole::Data);
        for source in &generator.files {
            let path = source.split_once('=').map_or(&**source, |(_key, path)| path);
            self.add_path(path, source.place().span(), PathRole::Data);
        }
    }

    fn add_chart(&mut self, chart: &HelmChart) {
        self.add_path(&chart.folder().unwrap_or_default(), chart.place.span(), PathRole::Chart);
        self.add(&chart.values_file, PathRole::Data);
        self.add(&chart.additional_values_files, PathRole::Data);
    }
}
