//! The steps from a tree of files to a [`Rendering`].

mod consequence;
mod plan;
mod run;

use std::path::Path;

use manifix_filetree::FileTree;
use manifix_sprig::semver;
use manifix_template::{Map, Reads};
use rustc_hash::FxHashMap;

use crate::chart::{self, Chart};
use crate::values::{Merger, schema, user_values};
use crate::{Cache, Fault, Options, Problem, Rendering, objects};
use plan::Plan;

/// Renders the chart at `path`, which is a folder or an archive in `tree`.
pub fn render(tree: &FileTree, path: &Path, options: &Options, cache: &Cache) -> Rendering {
    let mut rendering = Rendering {
        templates: Vec::new(),
        faults: Vec::new(),
        charts: Vec::new(),
        values: Map::default().into(),
        values_files: Vec::new(),
        reads: Reads::default(),
        helpers: Vec::new(),
        sources: Vec::new(),
        stand_ins: Vec::new(),
        syntax: FxHashMap::default(),
    };
    let Some(mut chart) = chart::load(tree, path, cache, &mut rendering.faults) else {
        return rendering;
    };
    check_installable(&chart, options, &mut rendering.faults);

    let mut merger = Merger::default();
    let user = user_values(tree, options, cache, &mut merger, &mut rendering.faults);
    let merged = merger.merge(&mut chart, &user.values, &mut rendering.faults);
    let plan = Plan::new(&chart, &mut rendering);
    rendering.values_files.extend(user.files);
    let is_too_large = rendering.faults.iter().any(|fault| fault.problem == Problem::TooLarge);

    // With values that are not what the user wrote, the templates would give false faults.
    let mut values = None;
    if let Some(merged) = merged {
        rendering.values = merged.snapshot;
        if user.is_complete && chart.has_all_values() && !is_too_large {
            schema::validate(
                &plan.charts,
                &rendering.charts,
                &rendering.values,
                &mut rendering.faults,
            );
            values = Some(merged.values);
        }
    }
    run::templates(&plan, values, options, &mut rendering);
    consequence::mark(&plan, &mut rendering);
    rendering
}

fn check_installable(chart: &Chart, options: &Options, faults: &mut Vec<Fault>) {
    let metadata = &chart.files.metadata;
    if metadata.is_library() {
        faults.push(Fault::new(Problem::Library, metadata.span_of("Type")));
    }
    let constraint = metadata.text("KubeVersion");
    let version = objects::release_number(&options.kube_version);
    if !constraint.is_empty() && !semver::is_in_range(&constraint, version) {
        let version = version.into();
        let problem = Problem::KubeVersion { constraint, version };
        faults.push(Fault::new(problem, metadata.span_of("KubeVersion")));
    }
    if !is_release_name(&options.release) {
        faults.push(Fault::new(Problem::BadReleaseName(options.release.clone()), None));
    }
}

fn is_release_name(name: &str) -> bool {
    const MAX_LENGTH: usize = 53;
    let is_label = |label: &str| {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        !label.is_empty() && label.chars().all(is_allowed) && label.trim_matches('-') == label
    };
    name.len() <= MAX_LENGTH && name.split('.').all(is_label)
}
