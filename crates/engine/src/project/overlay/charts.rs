//! Renders the entries of `helmCharts` whose charts are on disk.

use std::collections::BTreeSet;

use manifix_diagnostic::{FileId, FileSpan, Place, SourceMap, Span};
use manifix_filetree::{FileContent, FileTree};
use manifix_helm::{Options, Problem, Purpose, Rendering};
use manifix_kustomize::{ChartFailure, ChartRenderer, ChartRequest, MappedText};
use manifix_schema::Schema;

/// Answers as `helm template` does when it is told the version that this schema is of.
pub(super) struct Helm<'s>(pub(super) &'s Schema);

impl ChartRenderer for Helm<'_> {
    fn render(&self, files: &FileTree, request: &ChartRequest) -> Result<MappedText, ChartFailure> {
        let mut tree = FileTree::default();
        for (path, file) in files.files_under(request.folder) {
            tree.insert(path, file.id, file.content.clone());
        }
        let mut options = self.options(request);
        for (index, values) in request.values.iter().enumerate() {
            // Beside the chart, where `.Files` does not see it.
            let path = request.folder.with_file_name(format!("values {index}.yaml"));
            tree.insert(&path, id_of_values(index), FileContent::Text(values.text.clone()));
            options.values_files.push(path);
        }

        let rendering = manifix_helm::render(&tree, request.folder, &options, &manifix_helm::Cache::default());
        let mut faults = rendering.faults.iter();
        if faults.any(|fault| fault.is_limit() || matches!(fault.problem, Problem::MissingDependency { .. })) {
            return Err(ChartFailure::Unavailable);
        }
        if rendering.helm_fails() {
            return Err(ChartFailure::Refused);
        }
        Ok(documents(&rendering, request))
    }
}

impl Helm<'_> {
    fn options(&self, request: &ChartRequest) -> Options {
        let served = self.0.served_kinds().map(|kind| kind.api_version.as_str());
        let api_versions = BTreeSet::from_iter(served.chain(request.api_versions.iter().copied()));
        let own_version = format!("{}.0", self.0.version);
        let defaults = Options::default();
        Options {
            release: request.release_name.unwrap_or(&defaults.release).to_owned(),
            namespace: request.namespace.unwrap_or(&defaults.namespace).to_owned(),
            kube_version: request
                .kube_version
                .unwrap_or(&own_version)
                .trim_start_matches('v')
                .to_owned(),
            api_versions: api_versions.into_iter().map(str::to_owned).collect(),
            ..defaults
        }
    }
}

/// Values may be written inside a kustomization, so each text of them is a file of its own while Helm runs.
fn id_of_values(index: usize) -> FileId {
    // Above those of any workspace, and below the greatest, which Helm keeps for texts that are in no file.
    FileId((1 << 30) + index as u32)
}

fn documents(rendering: &Rendering, request: &ChartRequest) -> MappedText {
    let mut output = Output {
        request,
        text: String::new(),
        source_map: SourceMap::default(),
    };
    output.source_map.push_generated(0, request.place);
    for template in &rendering.templates {
        if template.purpose == Purpose::Crds && request.include_crds {
            let text = template.output.text();
            output.push(text, &template.output.source_map(), Span::new(0, text.len()));
        }
    }
    let mut manifests = rendering.manifests();
    manifests.sort_by_key(|(_, manifest)| !manifest.hooks.is_empty());
    for (template, manifest) in manifests {
        let is_test = manifest.hooks.iter().any(|hook| hook.starts_with("test"));
        let is_skipped = (request.skip_hooks && !manifest.hooks.is_empty()) || (request.skip_tests && is_test);
        if !is_skipped {
            output.push(template.output.text(), &template.output.source_map(), manifest.span);
        }
    }
    MappedText {
        text: output.text.into(),
        source_map: output.source_map.into(),
    }
}

struct Output<'r> {
    request: &'r ChartRequest<'r>,
    text: String,
    source_map: SourceMap<FileSpan>,
}

impl Output<'_> {
    /// Adds the part `document` of a template's output.
    fn push(&mut self, text: &str, source_map: &SourceMap<FileSpan>, document: Span) {
        const SEPARATOR: &str = "\n---\n";
        // Cut out first, so that each document costs only its own parts.
        let mut own_map = SourceMap::default();
        own_map.append(source_map, document);
        for (part, origin) in own_map.parts().filter(|(part, _)| !part.is_empty()) {
            let copied = own_map.source(part).map(|source| self.in_real_file(source));
            match copied.filter(|source| source.span().len() == part.len()) {
                Some(source) => self.source_map.push_copy(source),
                None => self.source_map.push_generated(part.len(), self.in_real_file(origin)),
            }
        }
        self.text += document.of(text);
        self.text += SEPARATOR;
        self.source_map.push_generated(SEPARATOR.len(), self.request.place);
    }

    fn in_real_file(&self, place: FileSpan) -> FileSpan {
        let mut values = self.request.values.iter().enumerate();
        match values.find(|(index, _)| id_of_values(*index) == place.file) {
            Some((_, values)) => values.place(place.span()),
            None => place,
        }
    }
}
