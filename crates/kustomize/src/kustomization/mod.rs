//! A kustomization as typed data with spans. What does not decode is left out, and listed among its faults.

pub(crate) mod decode;
pub(crate) mod plugin;
pub(crate) mod read;

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use manifix_diagnostic::{FileId, FileSpan};

use crate::parse::{Dialect, parse};
use crate::{Entry, Fault, Gvk, MappedText, Node};

/// The names by which Kustomize knows a kustomization. A folder may have only one of them.
pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub fn is_kustomization_path(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| FILE_NAMES.iter().any(|known| name == *known))
}

/// Keys match whatever their case, as they do for Kustomize. A field that is null or an empty string is absent.
#[derive(Clone, Debug, Default)]
pub struct Kustomization {
    /// The document as written. `None` if it is blank or does not parse.
    pub tree: Option<Node>,
    pub faults: Vec<Fault>,
    pub api_version: Option<Text>,
    pub kind: Option<Text>,
    /// With `bases`.
    pub resources: Vec<Text>,
    pub components: Vec<Text>,
    pub crds: Vec<Text>,
    pub configurations: Vec<Text>,
    pub openapi_path: Option<Text>,
    pub namespace: Option<Text>,
    pub name_prefix: Option<Text>,
    pub name_suffix: Option<Text>,
    pub labels: Vec<Labels>,
    pub common_labels: Vec<Entry>,
    pub common_annotations: Vec<Entry>,
    pub patches: Vec<Patch>,
    /// Each is a path or a patch.
    pub patches_strategic_merge: Vec<Text>,
    pub patches_json6902: Vec<Patch>,
    /// With `imageTags`.
    pub images: Vec<Image>,
    pub replicas: Vec<Replicas>,
    pub replacements: Vec<Replacement>,
    pub vars: Vec<Var>,
    pub config_map_generators: Vec<Generator>,
    pub secret_generators: Vec<Generator>,
    pub generator_options: GeneratorOptions,
    /// With `helmChartInflationGenerator`.
    pub helm_charts: Vec<HelmChart>,
    /// Each of these three is a path or a plugin's configuration.
    pub generators: Vec<Text>,
    pub transformers: Vec<Text>,
    pub validators: Vec<Text>,
    pub sort_options: Option<SortOptions>,
    pub build_metadata: Vec<Text>,
}

impl Kustomization {
    pub fn read(file: FileId, text: &Arc<str>) -> Self {
        let source = MappedText::of_file(file, text);
        read::kustomization(parse(&source, Dialect::Settings), file)
    }

    pub fn is_component(&self) -> bool {
        self.kind.as_deref() == Some("Component")
    }
}

/// A string and its place.
#[derive(Clone, Debug)]
pub struct Text(pub(crate) Node);

impl Text {
    /// With its quotes.
    pub fn place(&self) -> FileSpan {
        self.0.origin
    }

    pub(crate) fn node(&self) -> Node {
        self.0.clone()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.0.text()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.place() == other.place() && **self == **other
    }
}

impl Eq for Text {}

impl std::hash::Hash for Text {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.place().hash(state);
    }
}

#[derive(Clone, Debug)]
pub struct Labels {
    pub place: FileSpan,
    pub pairs: Vec<Entry>,
    pub include_selectors: bool,
    pub include_templates: bool,
    pub(crate) fields: Vec<crate::field_spec::FieldSpec>,
}

#[derive(Clone, Debug)]
pub struct Patch {
    pub place: FileSpan,
    pub path: Option<Text>,
    pub patch: Option<Text>,
    pub target: Option<Selector>,
    pub allow_name_change: bool,
    pub allow_kind_change: bool,
}

/// In a `target`, a `select` and a `reject`, the first five are regular expressions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Selector {
    pub place: FileSpan,
    pub group: Option<Text>,
    pub version: Option<Text>,
    pub kind: Option<Text>,
    pub name: Option<Text>,
    pub namespace: Option<Text>,
    pub label_selector: Option<Text>,
    pub annotation_selector: Option<Text>,
}

impl Selector {
    pub(crate) fn gvk(&self) -> Gvk {
        let part = |text: &Option<Text>| text.as_deref().unwrap_or_default().to_owned();
        Gvk {
            group: part(&self.group),
            version: part(&self.version),
            kind: part(&self.kind),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Image {
    pub place: FileSpan,
    pub name: Option<Text>,
    pub new_name: Option<Text>,
    pub new_tag: Option<Text>,
    pub tag_suffix: Option<Text>,
    pub digest: Option<Text>,
}

#[derive(Clone, Debug)]
pub struct Replicas {
    pub place: FileSpan,
    pub name: Option<Text>,
    /// A whole number.
    pub count: Option<Node>,
}

#[derive(Clone, Debug)]
pub struct Replacement {
    pub place: FileSpan,
    /// A file of replacements, in place of the other fields.
    pub path: Option<Text>,
    pub source: Option<ReplacementSource>,
    pub source_value: Option<Text>,
    pub targets: Vec<ReplacementTarget>,
    /// An empty list will do for Kustomize, and a missing one will not.
    pub(crate) has_targets: bool,
}

#[derive(Clone, Debug)]
pub struct ReplacementSource {
    pub selector: Selector,
    pub field_path: Option<Text>,
    pub options: FieldOptions,
}

#[derive(Clone, Debug)]
pub struct ReplacementTarget {
    pub place: FileSpan,
    pub select: Option<Selector>,
    pub reject: Vec<Selector>,
    pub field_paths: Vec<Text>,
    pub options: FieldOptions,
}

#[derive(Clone, Debug, Default)]
pub struct FieldOptions {
    pub delimiter: Option<Text>,
    pub index: i64,
    pub create: bool,
}

#[derive(Clone, Debug)]
pub struct Var {
    pub place: FileSpan,
    pub name: String,
    pub object: crate::ObjectId,
    pub field_path: Option<Text>,
}

/// Of a ConfigMap or a Secret.
#[derive(Clone, Debug)]
pub struct Generator {
    pub place: FileSpan,
    pub name: Option<Text>,
    pub namespace: Option<Text>,
    pub behavior: Option<Text>,
    pub literals: Vec<Text>,
    /// Each is `path` or `key=path`.
    pub files: Vec<Text>,
    /// With `env`.
    pub envs: Vec<Text>,
    pub secret_type: Option<Text>,
    pub options: GeneratorOptions,
}

#[derive(Clone, Debug, Default)]
pub struct GeneratorOptions {
    pub labels: Vec<Entry>,
    pub annotations: Vec<Entry>,
    pub disable_name_suffix_hash: bool,
    pub immutable: bool,
}

#[derive(Clone, Debug)]
pub struct HelmChart {
    pub place: FileSpan,
    /// From `helmGlobals`.
    pub chart_home: Option<Text>,
    pub name: Option<Text>,
    pub version: Option<Text>,
    pub repo: Option<Text>,
    pub release_name: Option<Text>,
    pub name_template: Option<Text>,
    pub namespace: Option<Text>,
    pub values_file: Option<Text>,
    pub values_inline: Option<Node>,
    pub values_merge: Option<Text>,
    pub additional_values_files: Vec<Text>,
    pub api_versions: Vec<Text>,
    pub kube_version: Option<Text>,
    pub include_crds: bool,
    pub skip_hooks: bool,
    pub skip_tests: bool,
}

impl HelmChart {
    /// Where the chart is, from the kustomization's folder.
    pub fn folder(&self) -> Option<String> {
        let home = self.chart_home.as_deref().unwrap_or("charts");
        let name = self.name.as_deref()?;
        Some(match (self.version.as_deref(), &self.repo) {
            (Some(version), Some(_)) => format!("{home}/{name}-{version}/{name}"),
            _ => format!("{home}/{name}"),
        })
    }
}

#[derive(Clone, Debug)]
pub struct SortOptions {
    pub place: FileSpan,
    pub order: Option<Text>,
    pub legacy: Option<KindOrder>,
}

#[derive(Clone, Debug)]
pub struct KindOrder {
    pub first: Vec<Text>,
    pub last: Vec<Text>,
}
