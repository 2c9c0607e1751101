//! Renders the chart again with a fix applied.

use manifix_diagnostic::{Diagnostic, Edit, FileDiagnostic, FileId, FileSpan};
use manifix_helm::{Options, Problem, Rendering};

use super::super::draft::Draft;
use super::super::run::{Chart, Run};

/// How often one chart is rendered again. Further fixes are offered untried, which is safe since none is sure.
const MAX_TRIALS: usize = 12;

const WAKES_A_FAULT: &str = "With this value in force, Helm refuses the chart for another reason.";

pub(super) struct Trials<'a> {
    chart: &'a Chart<'a>,
    count: usize,
}

impl<'a> Trials<'a> {
    pub(super) fn new(chart: &'a Chart<'a>) -> Self {
        Self { chart, count: 0 }
    }

    /// Runs the templates named in `only`, or all. `None` past the limit.
    pub(super) fn render(
        &mut self,
        run: &Run,
        file: FileId,
        edits: &[Edit],
        only: Option<Vec<String>>,
    ) -> Option<Rendering> {
        if self.count == MAX_TRIALS {
            return None;
        }
        self.count += 1;
        let in_file = |edit: &Edit| Edit {
            span: FileSpan::new(file, edit.span),
            text: edit.text.clone(),
        };
        let mut edits: Vec<Edit<FileSpan>> = edits.iter().map(in_file).collect();
        edits.sort_by_key(|edit| edit.span);
        let mended = Draft::new(self.chart).with(&edits)?;
        let options = Options {
            only,
            ..run.values.options.clone()
        };
        Some(self.chart.render(&[&run.rendering], &mended.tree, &options))
    }

    /// Drops each fix after which `file` cannot be read, as when it moves an anchor below its alias.
    pub(super) fn with_tried_fixes(&mut self, run: &Run, file: FileId, mut diagnostic: Diagnostic) -> FileDiagnostic {
        let mut kept = Vec::new();
        for mut fix in std::mem::take(&mut diagnostic.fixes) {
            if let Some(after) = self.render(run, file, &fix.edits, None) {
                if !after.values_files.iter().any(|read| read.file == file) {
                    continue;
                }
                if count_refusals(&after) > count_refusals(&run.rendering) {
                    fix.caution = Some(WAKES_A_FAULT);
                }
            }
            kept.push(fix);
        }
        diagnostic.fixes = kept;
        diagnostic.in_file(file)
    }
}

fn count_refusals(rendering: &Rendering) -> usize {
    let own_faults = rendering.faults.iter().filter(|fault| fault.follows_from.is_none());
    let refusals = own_faults.filter(|fault| fault.stops_helm());
    refusals
        .filter(|fault| !matches!(fault.problem, Problem::MissingDependency { .. }))
        .count()
}
