//! A few files in one text, each under a line such as `-- chart/values.yaml --`, checked as a folder is.

use std::path::PathBuf;
use std::sync::LazyLock;

use manifix_engine::report::problems;
use manifix_engine::{ChartOptions, File, FileId, Files, FixOptions, Version, Workspace};

static EMPTY: LazyLock<Workspace> = LazyLock::new(|| Workspace::bundled(Version::v1(34)));

#[derive(Clone)]
pub(crate) struct Folder {
    pub(crate) workspace: Workspace,
    ids: Vec<FileId>,
}

impl Folder {
    pub(crate) fn new(files: &str) -> Self {
        let empty = Self {
            workspace: EMPTY.clone(),
            ids: Vec::new(),
        };
        empty.with(files)
    }

    /// With further files.
    pub(crate) fn with(mut self, files: &str) -> Self {
        let mut texts: Vec<(&str, String)> = Vec::new();
        for line in files.trim_start().lines() {
            match line.strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --")) {
                Some(name) => texts.push((name, String::new())),
                None => texts.last_mut().expect("a name comes first").1 += &format!("{line}\n"),
            }
        }
        for (name, text) in texts {
            self.ids.push(self.workspace.add(File::found(name, text)));
        }
        self
    }

    /// With this file given as `--values`.
    pub(crate) fn with_values(mut self, name: &str) -> Self {
        self.workspace.set_chart_options(ChartOptions {
            values: vec![PathBuf::from(name)],
            ..self.workspace.chart_options().clone()
        });
        self
    }

    /// With the first `old` in a file replaced.
    #[track_caller]
    pub(crate) fn edit(mut self, name: &str, old: &str, new: &str) -> Self {
        let text = self.text(name);
        assert!(text.contains(old), "{name} has no {old:?}");
        self.workspace.change(self.id(name), text.replacen(old, new, 1));
        self
    }

    pub(crate) fn fixed(mut self, options: FixOptions) -> Self {
        self.workspace.fix(&self.ids, options);
        self
    }

    #[track_caller]
    pub(crate) fn id(&self, name: &str) -> FileId {
        let found = self.ids.iter().find(|&&id| self.workspace.name(id) == name);
        *found.expect("the file is in the folder")
    }

    #[track_caller]
    pub(crate) fn text(&self, name: &str) -> &str {
        self.workspace.text(self.id(name))
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
        self.ids.iter().map(|&id| self.workspace.text(id)).collect()
    }

    /// Each diagnostic, as `file:line code`.
    pub(crate) fn problems(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for &id in &self.ids {
            let name = self.workspace.name(id);
            for problem in problems(&self.workspace, &self.workspace.check(id)) {
                lines.push(format!("{name}:{} {}", problem.range.line, problem.code));
            }
        }
        lines
    }
}
