//! Searches many faulty templates a few at a time, each group in a copy of the chart that lacks the other templates.
//!
//! That is sound for a template that no other depends on, as long as the edits stay within it.

use std::path::Path;

use manifix_diagnostic::FileId;
use manifix_helm::Purpose;
use rustc_hash::FxHashSet;

use super::{Mended, Search, Target, targets};
use crate::project::chart::draft::Draft;
use crate::project::chart::run::Run;

/// Each group has a budget of its own, which must do for this many templates.
const GROUP_SIZE: usize = 24;

impl Search<'_> {
    /// `None` if the draft is left as it was. `run` is one of the original runs, unless the draft has edits.
    pub(super) fn mend_in_groups(&mut self, run: &Run) -> Option<Mended> {
        if self.edited.is_some() || targets(run).count() <= GROUP_SIZE {
            return None;
        }
        let independent = independent_templates(self.original_runs);
        let file_of = |target| match target {
            Target::Template(name) => run.rendering.template(&name)?.file,
            Target::File(_) => None,
        };
        let mut faulty: Vec<FileId> = targets(run).filter_map(file_of).collect();
        faulty.retain(|file| independent.contains(file));
        if faulty.len() <= GROUP_SIZE {
            return None;
        }

        let original = self.original().clone();
        let files = original.tree.files_under(Path::new(""));
        let shared = files.filter(|(_, file)| !independent.contains(&file.id));
        let shared: Vec<&Path> = shared.map(|(path, _)| path).collect();
        let mut diagnostics = Vec::new();
        for group in faulty.chunks(GROUP_SIZE) {
            if let Some(mended) = self.mend_group(run, &shared, group) {
                diagnostics.extend(mended.diagnostics);
            }
        }
        self.edited.is_some().then(|| Mended {
            diagnostics,
            run: Some(self.rerun(run)),
        })
    }

    /// Makes the group's edits in the draft. `None`, and makes none, if one of them is outside the group.
    fn mend_group(&mut self, run: &Run, shared: &[&Path], group: &[FileId]) -> Option<Mended> {
        let chart = self.trials.chart;
        let own_paths = group.iter().map(|&file| chart.workspace.file(file).path.as_path());
        let excerpt = Draft::of_paths(chart.workspace, shared.iter().copied().chain(own_paths));
        let mut runs: Vec<Run> = Vec::new();
        for whole in self.original_runs {
            let earlier = Vec::from_iter(runs.first());
            runs.push(Run::new(chart, &earlier, &excerpt.tree, whole.values.clone()));
        }
        let position = self.original_runs.iter().position(|whole| std::ptr::eq(whole, run))?;

        let mut search = Search::new(chart, &runs);
        search.original = excerpt.into();
        let mended = search.mend(&runs[position]);
        if let Some(edited) = search.edited {
            if edited.edited_files().any(|file| !group.contains(&file)) {
                return None;
            }
            let mut draft = self.edited.take().unwrap_or_else(|| self.original().clone());
            draft.adopt(edited);
            self.edited = Some(draft);
        }
        Some(mended)
    }
}

/// The templates that, with any of these values, leave nothing for others: no helper, no text, no CRD and no new value.
fn independent_templates(runs: &[Run]) -> FxHashSet<FileId> {
    let mut printing = FxHashSet::default();
    let mut needed = FxHashSet::default();
    for run in runs {
        for template in &run.rendering.templates {
            needed.extend(template.depends_on.iter().filter(|&&used| Some(used) != template.file));
            let Some(file) = template.file else { continue };
            let syntax = run.rendering.syntax(file);
            let has_helpers = syntax.is_none_or(|syntax| !syntax.definitions.is_empty());
            let is_plain = template.purpose == Purpose::Manifests && !run.may_hold_crds(template);
            if is_plain && !has_helpers && !template.changes_values {
                printing.insert(file);
            } else {
                needed.insert(file);
            }
        }
    }
    &printing - &needed
}
