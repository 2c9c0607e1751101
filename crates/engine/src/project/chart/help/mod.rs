//! Completion and hover in the actions of a template, and on the keys of a chart's values.
//!
//! No template is run for this. The chart is only loaded, and `usage` tells what the dot and the variables stand for.

mod action;
mod blank;
mod built_ins;
mod cursor;
mod functions;
mod values;
mod values_file;

use std::path::{Path, PathBuf};

use manifix_assist::answer::{Completion, CompletionKind, Completions, Hover, Summary};
use manifix_diagnostic::{FileId, Files};
use manifix_filetree::normalized;
use manifix_filetype::CHART_NAME;
use manifix_helm::{Options, Rendering};

use crate::Workspace;

/// A chart with its values merged and its helpers found, as seen from one of its files.
struct LoadedChart<'a> {
    workspace: &'a Workspace,
    rendering: Rendering,
    file: FileId,
}

impl Workspace {
    /// `None` if `file` is no template and no values file, or if there is nothing to say.
    pub(crate) fn hover_in_chart(&self, file: FileId, offset: usize) -> Option<Hover> {
        if self.is_template(file) {
            action::hover(self, file, offset)
        } else {
            values_file::hover(&self.load_for_values(file)?, offset)
        }
    }

    pub(crate) fn complete_in_chart(&self, file: FileId, offset: usize) -> Option<Completions> {
        let completions = if self.is_template(file) {
            action::complete(self, file, offset)?
        } else {
            values_file::complete(&self.load_for_values(file)?, offset)?
        };
        (!completions.items.is_empty()).then_some(completions)
    }

    /// The text of a template with its actions blanked. `None` for any other file.
    pub(crate) fn literal_yaml(&self, file: FileId) -> Option<String> {
        self.is_template(file).then(|| blank::without_actions(self.text(file)))
    }

    pub(crate) fn is_in_action(&self, file: FileId, offset: usize) -> bool {
        self.is_template(file) && cursor::is_in_action(self.text(file), offset)
    }

    fn is_template(&self, file: FileId) -> bool {
        self.chart_of_template(file).is_some()
    }

    /// The innermost chart that has `file` under its `templates/`.
    fn chart_of_template(&self, file: FileId) -> Option<PathBuf> {
        let path = normalized(&self.file(file).path);
        let template_folders = path.ancestors().skip(1).filter(|folder| folder.ends_with("templates"));
        let mut charts = template_folders.filter_map(Path::parent);
        charts.find(|folder| self.is_chart(folder)).map(Path::to_owned)
    }

    fn is_chart(&self, folder: &Path) -> bool {
        self.tree.file(&folder.join(CHART_NAME)).is_some()
    }

    fn load_for_template(&self, file: FileId) -> Option<LoadedChart<'_>> {
        let own = self.chart_of_template(file)?;
        let mut root = own.as_path();
        while let Some(parent) = root
            .parent()
            .filter(|above| above.ends_with("charts"))
            .and_then(Path::parent)
            && self.is_chart(parent)
        {
            root = parent;
        }
        let whole = self.load(root, file, super::helm_options(self));
        if root == own || whole.rendering.syntax(file).is_some() {
            return Some(whole);
        }
        // A subchart that is switched off has only its own defaults.
        Some(self.load(&own, file, Options::default()))
    }

    /// For a file that is given as `--values`, or that is named like values and lies in a chart or in its `ci/`.
    fn load_for_values(&self, file: FileId) -> Option<LoadedChart<'_>> {
        let path = normalized(&self.file(file).path);
        let is_given = self
            .chart_options()
            .values
            .iter()
            .any(|given| normalized(given) == path);
        let folder = path.parent()?;
        let folder = folder.parent().filter(|_| folder.ends_with("ci")).unwrap_or(folder);
        let is_named_so = path.file_name()?.to_string_lossy().contains("values");
        let chart = if self.is_chart(folder) && (is_given || is_named_so) {
            folder
        } else {
            let mut charts = self
                .projects()
                .filter(|project| is_given && self.is_chart(&project.folder));
            &charts.next()?.folder
        };
        Some(self.load(chart, file, super::helm_options(self)))
    }

    fn load(&self, chart: &Path, file: FileId, options: Options) -> LoadedChart<'_> {
        let only = Some(Vec::new());
        let options = Options { only, ..options };
        LoadedChart {
            workspace: self,
            rendering: manifix_helm::render(&self.tree, chart, &options, &self.cache.renderers.helm),
            file,
        }
    }
}

fn summary(name: &str, type_name: &str, description: Option<String>) -> Summary {
    Summary {
        name: name.to_owned(),
        type_name: type_name.to_owned(),
        description,
        required: false,
        values: Vec::new(),
    }
}

/// A completion that inserts the name of `summary`.
fn completion(kind: CompletionKind, summary: Summary) -> Completion {
    Completion {
        insert: summary.name.clone(),
        snippet: as_snippet(&summary.name),
        label: summary.name,
        kind,
        detail: summary.type_name,
        description: summary.description,
        required: false,
    }
}

/// So that the editor takes no part of `text` for a placeholder.
fn as_snippet(text: &str) -> String {
    text.replace('{', "\\{").replace('}', "\\}")
}
