//! Renders a chart with an edit, and works out what that changes.

use std::collections::BTreeMap;

use manifix_diagnostic::{Edit, FileId, FileSpan};
use manifix_helm::{Options, Problem, RenderedTemplate, Rendering};
use rustc_hash::{FxHashMap, FxHashSet};

use super::assessment::{Assessment, bytes_left};
use super::costs::{self, Cost};
use crate::project::chart::draft::Draft;
use crate::project::chart::faults;
use crate::project::chart::run::{Chart, Run, installed};

/// The most times that one check of a chart renders it again, to try an edit.
const MAX_TRIALS: usize = 400;
/// The most bytes that the search for one chart's fixes renders and checks, 48 MiB. Past either limit, errors are
/// still reported, at their origins and without fixes.
const MAX_SEARCH_BYTES: usize = 48 << 20;

/// Runs the trials of one check, within a budget.
pub(super) struct Trials<'w> {
    pub(super) chart: &'w Chart<'w>,
    trials_left: usize,
    bytes_left: usize,
    /// By the text of each document, since most come out the same in every trial.
    assessments: FxHashMap<String, Assessment>,
}

/// What an edit does to a rendering.
pub(super) struct Effect {
    pub(super) rendering: Rendering,
    /// The templates that come out differently.
    pub(super) changes: Vec<Change>,
    /// The cost of the faults that belong to no one template's run.
    pub(super) chart_faults: Pair<Cost>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pair<T> {
    pub(super) before: T,
    pub(super) after: T,
}

pub(super) struct Change {
    pub(super) name: String,
    /// Its index in each rendering that has it.
    pub(super) index: Pair<Option<usize>>,
    pub(super) assessment: Pair<Assessment>,
}

impl<'w> Trials<'w> {
    pub(super) fn new(chart: &'w Chart<'w>) -> Self {
        Self {
            chart,
            trials_left: MAX_TRIALS,
            bytes_left: MAX_SEARCH_BYTES,
            assessments: FxHashMap::default(),
        }
    }

    pub(super) fn has_budget(&self) -> bool {
        self.trials_left > 0 && self.bytes_left > 0
    }

    pub(super) fn charge(&mut self, bytes: usize) {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
    }

    pub(super) fn charge_rendering(&mut self, draft: &Draft, rendering: &Rendering) {
        self.trials_left = self.trials_left.saturating_sub(1);
        let printed = rendering.templates.iter().map(|it| it.output.text().len());
        let values = rendering.values_files.iter().map(|it| draft.text(it.file).len());
        self.charge(printed.chain(values).sum());
    }

    /// `run` is of `draft`. `None` if the budget is spent, or the edits cannot be made.
    pub(super) fn effect_of(&mut self, draft: &Draft, run: &Run, edits: &[Edit<FileSpan>]) -> Option<Effect> {
        if !self.has_budget() {
            return None;
        }
        let edited = draft.with(edits)?;
        let mut files: Vec<FileId> = edits.iter().map(|edit| edit.span.file).collect();
        files.dedup();
        let options = Options {
            only: run.rendering.affected_by(&files),
            ..run.values.options.clone()
        };
        let rendering = self.chart.render(&[&run.rendering], &edited.tree, &options);
        self.charge_rendering(&edited, &rendering);

        let mut indexes: BTreeMap<&str, Pair<Option<usize>>> = BTreeMap::new();
        let only: Option<FxHashSet<&String>> = options.only.as_ref().map(|only| only.iter().collect());
        for (index, template) in run.rendering.templates.iter().enumerate() {
            if only.as_ref().is_none_or(|only| only.contains(&template.name)) {
                indexes.entry(&template.name).or_default().before = Some(index);
            }
        }
        for (index, template) in rendering.templates.iter().enumerate() {
            indexes.entry(&template.name).or_default().after = Some(index);
        }

        let mut changes = Vec::new();
        for (name, index) in indexes {
            let before = index.before.map(|index| &run.rendering.templates[index]);
            let after = index.after.map(|index| &rendering.templates[index]);
            if before.map(outcome) == after.map(outcome) {
                continue;
            }
            let assessment = Pair {
                before: before.map(|it| self.assess_template(run, it)).unwrap_or_default(),
                after: after.map(|it| self.assess_template(run, it)).unwrap_or_default(),
            };
            changes.push(Change {
                name: name.to_owned(),
                index,
                assessment,
            });
        }
        Some(Effect {
            chart_faults: Pair {
                before: cost_of_chart_faults(draft, &run.rendering),
                after: cost_of_chart_faults(&edited, &rendering),
            },
            rendering,
            changes,
        })
    }

    fn assess_template(&mut self, run: &Run, template: &RenderedTemplate) -> Assessment {
        let text = template.output.text();
        let mut sum = Assessment::default();
        if !template.is_complete {
            sum.errors = costs::STOPPED_TEMPLATE - text.len() as Cost;
        }
        for manifest in installed(template) {
            sum += self.assess_document(run, manifest.span.of(text));
        }
        sum
    }

    pub(super) fn assess_document(&mut self, run: &Run, text: &str) -> Assessment {
        if let Some(&known) = self.assessments.get(text) {
            return known;
        }
        let Chart { workspace, project, .. } = self.chart;
        let cluster = workspace.cluster_for_rendered(project.file, &run.crds, text);
        let assessment = Assessment::of_manifests(&cluster.checker, text);
        self.charge(text.len());
        self.assessments.insert(text.to_owned(), assessment);
        assessment
    }
}

fn outcome(template: &RenderedTemplate) -> (&str, bool) {
    (template.output.text(), template.is_complete)
}

fn cost_of_chart_faults(draft: &Draft, rendering: &Rendering) -> Cost {
    let mut cost = 0;
    for fault in &rendering.faults {
        cost += match (&fault.problem, fault.span) {
            (Problem::Yaml(_), Some(place)) => costs::UNREAD_FILE + bytes_left(draft.text(place.file), place.start),
            (Problem::NotAMap(_), _) => 2 * costs::UNREAD_FILE,
            (Problem::Metadata(_) | Problem::SubchartValues { .. }, _) => costs::UNREAD_FILE / 2,
            _ if fault.template.is_some() || !faults::may_be_mended(fault) => 0,
            (Problem::Schema { .. }, _) => costs::SCHEMA_FAULT,
            // More than all the templates that it may keep from running, and from showing their own faults.
            _ => costs::STOPPED_TEMPLATE << 8,
        };
    }
    cost
}

impl Effect {
    /// Equal for two edits of one draft that lead to the same data. `edits` are those that have this effect.
    pub(super) fn data(&self, draft: &Draft, edits: &[Edit<FileSpan>]) -> u64 {
        let mut pairs: Vec<Pair<Assessment>> = self.changes.iter().map(|change| change.assessment).collect();
        // Values that no template prints yet are data too.
        for in_file in edits.chunk_by(|a, b| a.span.file == b.span.file) {
            let file = in_file[0].span.file;
            if self.rendering.syntax(file).is_none()
                && let Some(edited) = draft.with(in_file)
            {
                pairs.push(Pair {
                    before: Assessment::of_values(draft.text(file)),
                    after: Assessment::of_values(edited.text(file)),
                });
            }
        }
        let differences = pairs.iter().map(|pair| pair.after.data.wrapping_sub(pair.before.data));
        differences.fold(0, u64::wrapping_add)
    }

    /// By how much the errors cost more than before.
    pub(super) fn added_errors(&self) -> Cost {
        let of_templates = self.changes.iter().map(|change| change.assessment);
        let added: Cost = of_templates.map(|pair| pair.after.errors - pair.before.errors).sum();
        added + self.chart_faults.after - self.chart_faults.before
    }

    pub(super) fn added_doubts(&self) -> Cost {
        let of_templates = self.changes.iter().map(|change| change.assessment);
        of_templates.map(|pair| pair.after.doubts - pair.before.doubts).sum()
    }

    pub(super) fn change_of(&self, template: &str) -> Option<&Change> {
        self.changes.iter().find(|change| change.name == template)
    }

    /// Whether something that it touches is still wrong afterwards.
    pub(super) fn leaves_errors(&self) -> bool {
        let has_touched_chart_faults = self.chart_faults.after != self.chart_faults.before;
        let mut changed = self.changes.iter();
        (has_touched_chart_faults && self.chart_faults.after > 0) || changed.any(|it| it.assessment.after.errors > 0)
    }
}
