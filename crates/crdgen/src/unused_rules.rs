//! Finds the CEL rules on types that no kind uses, as in a file of shared types that is checked by itself.

use std::collections::HashSet;

use manifix_crd::ValidationRule;

use crate::index::Index;
use crate::markers::catalog::{Effect, Target};
use crate::markers::parse_all;
use crate::output::Origin;
use crate::report::Report;

/// Runs after every kind has been assembled, so that `report` has the markers that were used.
pub(crate) fn find(index: &Index, report: &mut Report) -> Vec<ValidationRule> {
    let used: HashSet<Origin> = report.rule_markers.iter().copied().collect();
    let packages = index.packages.iter().filter(|package| !package.is_vendored);
    let mut rules = Vec::new();
    for source in packages.flat_map(|package| &package.files) {
        for target in [Target::Type, Target::Field] {
            for parsed in parse_all(source.file.markers(), target) {
                let origin = Origin {
                    file: source.index,
                    span: parsed.marker.span,
                };
                if matches!(parsed.definition.effect, Effect::Rule) && !used.contains(&origin) {
                    rules.push(ValidationRule {
                        marker: Some(report.rule_markers.len()),
                        ..ValidationRule::from_json(&parsed.value)
                    });
                    report.rule_markers.push(origin);
                }
            }
        }
    }
    rules
}
