//! Sorts the files of a folder or an archive into a chart and its subcharts.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use manifix_diagnostic::{FileSpan, Span};
use manifix_filetree::{FileTree, normalized};
use manifix_template::Map;

use super::ignore::Rules;
use super::{Chart, ChartFile, ChartFiles, Metadata};
use crate::cache::Source;
use crate::limits::{MAX_CHART_DEPTH, MAX_CHARTS, MAX_FILE_BYTES, MAX_UNPACKED_BYTES};
use crate::{ArchiveProblem, Cache, Fault, Problem};

/// `None` if there is no chart at `path` at all.
pub(super) fn load(tree: &FileTree, path: &Path, cache: &Cache, faults: &mut Vec<Fault>) -> Option<Chart> {
    let mut loader = Loader {
        faults,
        unpacked_bytes: 0,
        chart_count: 0,
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if let Some(archive) = tree.file(path) {
        let place = FileSpan::new(archive.id, Span::default());
        return loader.archive(&name, &cache.source(archive), place, 0);
    }
    let Some(place) = tree
        .file(&path.join("Chart.yaml"))
        .and_then(|file| cache.source(file).first_line())
    else {
        faults.push(Fault::new(Problem::NoChartFile, None));
        return None;
    };
    let files = loader.folder(tree, path, cache, place);
    loader.chart(&name, files, place, 0)
}

struct Loader<'a> {
    faults: &'a mut Vec<Fault>,
    unpacked_bytes: usize,
    chart_count: usize,
}

impl Loader<'_> {
    fn report(&mut self, problem: Problem, place: FileSpan) {
        self.faults.push(Fault::new(problem, Some(place)));
    }

    /// The files that `.helmignore` leaves. Only the root chart's counts, and it holds for the subcharts too.
    fn folder(&mut self, tree: &FileTree, folder: &Path, cache: &Cache, place: FileSpan) -> Vec<ChartFile> {
        let ignore_file = tree.file(&folder.join(".helmignore")).map(|file| cache.source(file));
        let mut rules = Rules::new(ignore_file.as_deref(), self.faults);
        let depth = normalized(folder).components().count();
        let mut files = Vec::new();
        for (path, file) in tree.files_under(folder) {
            let parts = path
                .components()
                .skip(depth)
                .map(|part| part.as_os_str().to_string_lossy());
            let name = Vec::from_iter(parts).join("/");
            if name.starts_with("../") || rules.ignores(&name) {
                continue;
            }
            if file.content.bytes().len() > MAX_FILE_BYTES {
                self.report(Problem::FileTooLarge(name), place);
                continue;
            }
            let source = cache.source(file);
            files.push(ChartFile { name, source });
        }
        files
    }

    fn archive(&mut self, name: &str, source: &Source, place: FileSpan, depth: usize) -> Option<Chart> {
        if self.unpacked_bytes > MAX_UNPACKED_BYTES {
            return None;
        }
        let unpacked = source.archive().and_then(|files| {
            self.unpacked_bytes += files.iter().map(|file| file.source.len()).sum::<usize>();
            let fits = self.unpacked_bytes <= MAX_UNPACKED_BYTES;
            fits.then_some(files).ok_or(ArchiveProblem::TooLarge)
        });
        match unpacked {
            Ok(files) => self.chart(name, files.to_vec(), place, depth),
            Err(problem) => {
                // Finding that out may have cost as much as the limit allows, so no further archive is tried.
                self.unpacked_bytes += MAX_UNPACKED_BYTES + 1;
                let name = name.into();
                self.report(Problem::Archive { name, problem }, place);
                None
            }
        }
    }

    /// `name` is that of its folder or archive, and `outer_place` stands for the chart around it.
    fn chart(&mut self, name: &str, files: Vec<ChartFile>, outer_place: FileSpan, depth: usize) -> Option<Chart> {
        self.chart_count += 1;
        if depth > MAX_CHART_DEPTH || self.chart_count > MAX_CHARTS {
            if self.faults.iter().all(|fault| fault.problem != Problem::TooLarge) {
                self.report(Problem::TooLarge, outer_place);
            }
            return None;
        }
        let find = |name: &str| {
            files
                .iter()
                .rfind(|file| file.name == name)
                .map(|file| file.source.clone())
        };
        let Some(metadata_source) = find("Chart.yaml") else {
            let problem = if depth == 0 {
                Problem::NoChartFile
            } else {
                Problem::NotASubchart(name.into())
            };
            self.report(problem, outer_place);
            return None;
        };
        let place = metadata_source.first_line().unwrap_or(outer_place);
        let first_fault = self.faults.len();
        let mut own = ChartFiles {
            metadata_file: metadata_source.id,
            values: find("values.yaml"),
            schema: find("values.schema.json"),
            ..ChartFiles::default()
        };
        let written = self.data(Some(&metadata_source));
        let requirements = self.data(find("requirements.yaml").as_deref());
        let defaults = self.data(own.values.as_deref()).unwrap_or_default();
        own.is_broken = self.faults.len() > first_fault;
        if let Some(written) = written {
            own.metadata = Metadata::read(&written, requirements.as_ref(), self.faults);
        }
        for fault in &mut self.faults[first_fault..] {
            fault.span.get_or_insert(place);
        }

        let mut subcharts = Vec::new();
        for (name, files) in sort_files(files, &mut own) {
            subcharts.extend(self.subchart(&name, files, place, depth + 1));
        }
        Some(Chart {
            name: own.metadata.name().unwrap_or_else(|| name.into()),
            place,
            defaults,
            dependencies: own.metadata.dependencies.clone(),
            missing: Vec::new(),
            files: Arc::new(own),
            subcharts,
        })
    }

    fn data(&mut self, source: Option<&Source>) -> Option<Map> {
        let data = source?.data().map_err(|fault| self.faults.push(fault.clone())).ok()?;
        data.as_map().cloned()
    }

    /// The names of `files` are from within `name`, so that of an archive is empty.
    fn subchart(&mut self, name: &str, files: Vec<ChartFile>, place: FileSpan, depth: usize) -> Option<Chart> {
        match &files[..] {
            _ if name.starts_with(['_', '.']) => None,
            [file] if file.name.is_empty() && name.ends_with(".tgz") => self.archive(name, &file.source, place, depth),
            _ => self.chart(name, files, place, depth),
        }
    }
}

/// Puts the chart's own files into `own`, and returns those under each name in `charts/`.
fn sort_files(files: Vec<ChartFile>, own: &mut ChartFiles) -> BTreeMap<String, Vec<ChartFile>> {
    let mut subcharts: BTreeMap<String, Vec<ChartFile>> = BTreeMap::new();
    let is_old = own.metadata.text("APIVersion") == "v1";
    for file in files {
        match file.name.as_str() {
            "Chart.yaml" | "Chart.lock" | "values.yaml" | "values.schema.json" => {}
            "requirements.yaml" | "requirements.lock" if !is_old => {}
            name if name.starts_with("templates/") => own.templates.push(file),
            name if name.starts_with("charts/") && !name.ends_with(".prov") => {
                let inner = &name["charts/".len()..];
                let (subchart, name) = inner.split_once('/').unwrap_or((inner, ""));
                subcharts.entry(subchart.into()).or_default().push(ChartFile {
                    name: name.into(),
                    source: file.source,
                });
            }
            _ => own.others.push(file),
        }
    }
    subcharts
}
