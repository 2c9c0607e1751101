//! Has the caller render an entry of `helmCharts`, and reads the objects that come out.

use manifix_filetree::normalized;

use super::load::Source;
use super::log::Dependency;
use super::{Builder, Scope};
use crate::emit::print;
use crate::resource::Resource;
use crate::{ChartFailure, ChartRequest, FaultKind, FileRole, GapKind, HelmChart, MappedText, Text};

impl Builder<'_> {
    pub(super) fn render_chart(&mut self, scope: &Scope, chart: &HelmChart) -> Vec<Resource> {
        let (Some(name), Some(written)) = (&chart.name, chart.folder()) else {
            self.report(FaultKind::MissingField { fields: &["name"] }.at(chart.place));
            return Vec::new();
        };
        let folder = normalized(&scope.folder.join(&written));
        let files = Vec::from_iter(
            self.files
                .files_under(&folder)
                .map(|(path, file)| (path.to_owned(), file.clone())),
        );
        let is_on_disk = !files.is_empty();
        self.log
            .dependencies
            .push(Dependency::FilesUnder(folder.clone(), files));
        self.log.has_charts = true;
        let values = self.chart_values(scope, chart, is_on_disk.then_some(&folder));
        if !is_on_disk && chart.repo.is_none() {
            self.report(FaultKind::MissingFile { path: folder, written }.at(name.place()));
            return Vec::new();
        }
        let request = values.filter(|_| is_on_disk).map(|values| ChartRequest {
            place: chart.place,
            folder: &folder,
            values,
            release_name: chart.release_name.as_deref().or(chart.name_template.as_deref()),
            namespace: chart.namespace.as_deref(),
            api_versions: chart.api_versions.iter().map(|version| &**version).collect(),
            kube_version: chart.kube_version.as_deref(),
            include_crds: chart.include_crds,
            skip_hooks: chart.skip_hooks,
            skip_tests: chart.skip_tests,
        });
        let rendered = request.map_or(Err(ChartFailure::Unavailable), |request| {
            self.charts.render(self.files, &request)
        });
        let mut objects = Vec::new();
        match rendered {
            Ok(text) => objects = self.objects_of(&Source { text, file: None }),
            Err(ChartFailure::Refused) => {
                self.report(FaultKind::ChartFailed { name: name.to_string() }.at(name.place()))
            }
            Err(ChartFailure::Unavailable) => self
                .log
                .note_gap(GapKind::Chart { name: name.to_string() }, name.place()),
        }
        for object in &mut objects {
            object.listed_at = name.place();
            object.history_mut().is_from_chart = true;
        }
        objects
    }

    /// `None` if a file of them cannot be had.
    fn chart_values(
        &mut self,
        scope: &Scope,
        chart: &HelmChart,
        folder: Option<&std::path::PathBuf>,
    ) -> Option<Vec<MappedText>> {
        let mut load = |entry: &Text| {
            let source = self.load_source(scope, entry)?;
            self.note_source(&source, FileRole::ChartValues);
            Some(source.text)
        };
        let named = Vec::from_iter(chart.values_file.iter().map(&mut load));
        let additional = Vec::from_iter(chart.additional_values_files.iter().map(&mut load));
        let mut values = named.into_iter().collect::<Option<Vec<_>>>()?;
        if let Some(inline) = chart.values_inline.as_ref().filter(|inline| !inline.is_empty()) {
            let inline = print(inline).yaml;
            match chart.values_merge.as_deref() {
                Some("replace") => values = vec![inline],
                // The file wins, and without one that is the chart's own.
                Some("merge") => {
                    let own = self
                        .files
                        .file(&folder?.join("values.yaml"))
                        .filter(|_| values.is_empty());
                    values
                        .extend(own.and_then(|file| Some(MappedText::of_file(file.id, &file.content.text()?.into()))));
                    values.insert(0, inline);
                }
                _ => values.push(inline),
            }
        }
        values.extend(additional.into_iter().collect::<Option<Vec<_>>>()?);
        Some(values)
    }
}
