//! Chooses the chart or the overlay that the open file belongs to, and gives its output with a link for each line.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

use manifix_engine::report::problems;
use manifix_engine::{
    FileId, FileSpan, Files, Language, LineIndex, Project, ProjectKind, Rendered, Workspace, describes_its_folder,
    is_template,
};
use manifix_protocol::output::{Link, ListedProject, Output, OutputFault};

use super::folder::Folder;

/// How many links an output has, so that typing stays quick. Its further lines lead nowhere, and a notice says so.
const MAX_LINKS: usize = 100_000;
/// How many files are offered as values. A folder with more shows those that are given, and the first of the others.
const MAX_VALUES_FILES: usize = 50;

impl Folder {
    /// `None` if the open file has nothing to do with any chart or overlay.
    pub(super) fn output(&self) -> Option<Output> {
        let project = self.project_to_show()?;
        let rendered = self.workspace.render(project);
        let mut linker = Linker::new(&self.workspace, &rendered);
        linker.link_all(project.kind);

        let mut notices = rendered.notices.clone();
        if linker.links.len() == MAX_LINKS {
            notices.push("The output is so long that only its start is linked to the sources.".to_owned());
        }
        let projects = self.workspace.projects().map(|project| self.listed(project));
        Some(Output {
            projects: projects.collect(),
            project: self.listed(project),
            values_files: self.values_files(project),
            text: rendered.text.clone(),
            files: linker.names,
            links: linker.links,
            faults: self.faults(&rendered),
            notices,
        })
    }

    /// Whether the open file is among those that the output pane offers as values.
    pub(super) fn offers_open_file(&self) -> bool {
        let offered = self.project_to_show().map(|project| self.values_files(project));
        offered.is_some_and(|names| names.contains(&self.context.name))
    }

    /// The chosen one for as long as the open file is a part of it.
    fn project_to_show(&self) -> Option<&Project> {
        let is_chosen =
            |project: &&Project| self.context.render.project.as_deref() == Some(self.workspace.name(project.file));
        let chosen = self.workspace.projects().find(is_chosen);
        let is_open = |project: &&Project| project.file == self.open_id();
        let around = self
            .workspace
            .projects()
            .filter(|project| self.is_in_folder_of(project));
        let of_open_file = (chosen.filter(|project| self.has_open_file(project)))
            .or_else(|| self.workspace.projects().find(is_open))
            .or_else(|| self.workspace.projects_using(self.open_id()).next())
            .or_else(|| around.last());
        if self.context.is_in_folder {
            return of_open_file;
        }
        of_open_file.or(chosen).or_else(|| self.workspace.projects().next())
    }

    fn is_in_folder_of(&self, project: &Project) -> bool {
        Path::new(&self.context.name).starts_with(&project.folder)
    }

    fn has_open_file(&self, project: &Project) -> bool {
        self.is_in_folder_of(project)
            || self
                .workspace
                .projects_using(self.open_id())
                .any(|user| user == project)
    }

    fn listed(&self, project: &Project) -> ListedProject {
        ListedProject {
            file: self.workspace.name(project.file).to_owned(),
            is_chart: project.kind == ProjectKind::Chart,
            has_open_file: self.has_open_file(project),
        }
    }

    fn values_files(&self, project: &Project) -> Vec<String> {
        if project.kind != ProjectKind::Chart {
            return Vec::new();
        }
        let mut names: Vec<&str> = self.ids.iter().map(|&id| self.workspace.name(id)).collect();
        let is_given = |name: &str| self.context.render.values.iter().any(|given| given == name);
        names.retain(|name| is_given(name) || self.may_hold_values(name, project));
        if names.len() > MAX_VALUES_FILES {
            names.sort_by_key(|name| (!is_given(name), !Path::new(name).starts_with(&project.folder)));
            names.truncate(MAX_VALUES_FILES);
        }
        names.into_iter().map(str::to_owned).collect()
    }

    /// YAML that is no manifest and no part of a chart. Far from the chart, its path has to say that it is values.
    fn may_hold_values(&self, name: &str, project: &Project) -> bool {
        let is_yaml = Language::of_name(name) == Some(Language::Yaml) && !name.ends_with(".schema.json");
        if !is_yaml || is_template(name) || describes_its_folder(name) {
            return false;
        }
        let path = Path::new(name);
        let is_meant = match path.strip_prefix(&project.folder) {
            Ok(inner) => {
                inner != Path::new("values.yaml") && !inner.starts_with("charts") && !inner.starts_with("files")
            }
            Err(_) => {
                let mut charts = self
                    .workspace
                    .projects()
                    .filter(|other| other.kind == ProjectKind::Chart);
                let says_so = name.contains("values") || !self.context.is_in_folder;
                says_so && !charts.any(|other| path.starts_with(&other.folder))
            }
        };
        let text = self.workspace.text(self.ids_by_name[name]);
        is_meant && !text.lines().any(|line| line.starts_with("apiVersion:"))
    }

    fn faults(&self, rendered: &Rendered) -> Vec<OutputFault> {
        let located = problems(&self.workspace, &rendered.faults)
            .into_iter()
            .zip(&rendered.faults);
        let faults = located.map(|(problem, fault)| OutputFault {
            severity: problem.severity,
            message: problem.message,
            file: self.workspace.name(fault.span.file).to_owned(),
            line: problem.range.line,
        });
        let mut faults: Vec<OutputFault> = faults.collect();
        faults.sort_by_key(|fault| fault.severity);
        faults
    }
}

/// Cuts the source map of an output into its lines.
struct Linker<'a> {
    workspace: &'a Workspace,
    rendered: &'a Rendered,
    sources: HashMap<FileId, Source<'a>>,
    names: Vec<String>,
    links: Vec<Link>,
}

struct Source<'a> {
    /// Its index among the names.
    index: usize,
    lines: LineIndex<'a>,
    error_lines: Vec<RangeInclusive<usize>>,
}

impl<'a> Linker<'a> {
    fn new(workspace: &'a Workspace, rendered: &'a Rendered) -> Self {
        Self {
            workspace,
            rendered,
            sources: HashMap::new(),
            names: Vec::new(),
            links: Vec::new(),
        }
    }

    fn link_all(&mut self, kind: ProjectKind) {
        // A line break alone comes from the end of some other line. Kustomize lays its output out anew, whereas a
        // template's indentation is the user's.
        let layout: &[char] = match kind {
            ProjectKind::Chart => &['\r', '\n'],
            ProjectKind::Overlay => &['\r', '\n', ' ', '-'],
        };
        let Rendered { text, source_map, .. } = self.rendered;
        let mut line = 1;
        let mut column = 0;
        for (part, _) in source_map.parts() {
            let mut offset = part.start;
            for piece in text.get(part.range()).unwrap_or_default().split_inclusive('\n') {
                if self.links.len() == MAX_LINKS {
                    return;
                }
                if !piece.trim_matches(layout).is_empty() {
                    self.link(line, column, source_map.nearest_source(offset));
                }
                offset += piece.len();
                column += piece.encode_utf16().count();
                if piece.ends_with('\n') {
                    line += 1;
                    column = 0;
                }
            }
        }
    }

    fn link(&mut self, line: usize, column: usize, place: FileSpan) {
        let source = self.sources.entry(place.file).or_insert_with(|| {
            self.names.push(self.workspace.name(place.file).to_owned());
            Source::new(self.workspace, place.file, self.names.len() - 1)
        });
        let lines = lines_of(&source.lines, self.workspace.text(place.file), place);
        let link = Link {
            line,
            column,
            file: source.index,
            first_line: *lines.start(),
            last_line: *lines.end(),
            has_error: source.error_lines.iter().any(|error| error.contains(lines.start())),
        };
        let goes_on = |last: &Link| (last.line, last.file, last.first_line) == (line, link.file, link.first_line);
        if !self.links.last().is_some_and(goes_on) {
            self.links.push(link);
        }
    }
}

impl<'a> Source<'a> {
    fn new(workspace: &'a Workspace, file: FileId, index: usize) -> Self {
        let text = workspace.text(file);
        let lines = LineIndex::new(text);
        let errors = workspace.check(file).into_iter().filter(|found| found.is_error());
        Self {
            index,
            error_lines: errors.map(|error| lines_of(&lines, text, error.span)).collect(),
            lines,
        }
    }
}

/// A place in an archive has no text, and is on line 1.
fn lines_of(index: &LineIndex, text: &str, place: FileSpan) -> RangeInclusive<usize> {
    let last_byte = place.end.saturating_sub(1).max(place.start);
    let line_at = |offset: usize| index.position(offset.min(text.len())).line;
    line_at(place.start)..=line_at(last_byte)
}
