//! Tells the faults that only follow from a missing dependency or a broken file.

use manifix_template::Problem as Template;
use manifix_template::{Segment, ValuePath};

use crate::chart::Dependency;
use crate::{Cause, Fault, Problem, Rendering, SchemaProblem};

/// A dependency that is not there.
struct Gap<'a> {
    dependency: &'a Dependency,
    /// Where the values of the chart that needs it are.
    parent: &'a ValuePath,
    parent_name: &'a str,
}

/// `missing` has the missing dependencies of each chart.
pub(super) fn mark(missing: &[Vec<Dependency>], rendering: &mut Rendering) {
    let mut gaps = Vec::new();
    for (dependencies, info) in missing.iter().zip(&rendering.charts) {
        gaps.extend(dependencies.iter().map(|dependency| Gap {
            dependency,
            parent: &info.values_path,
            parent_name: &info.name,
        }));
    }
    let may_lack_helpers = rendering.faults.iter().any(hides_helpers);
    let is_archive = |fault: &Fault| matches!(fault.problem, Problem::Archive { .. });
    let has_unread_archives = rendering.faults.iter().any(is_archive);
    for fault in &mut rendering.faults {
        let is_missing = matches!(fault.problem, Problem::MissingDependency { .. });
        let is_unknown_helper = matches!(fault.problem, Problem::Template(Template::UnknownTemplate { .. }));
        if gaps.iter().any(|gap| gap.explains(fault)) {
            fault.follows_from = Some(Cause::MissingDependency);
        } else if (is_unknown_helper && may_lack_helpers) || (is_missing && has_unread_archives) {
            fault.follows_from = Some(Cause::BrokenFile);
        }
    }
}

fn hides_helpers(fault: &Fault) -> bool {
    use manifix_template::syntax::SyntaxProblem as Syntax;
    match &fault.problem {
        Problem::Archive { .. } | Problem::NotASubchart(_) | Problem::FileTooLarge(_) => true,
        Problem::Template(Template::Syntax(problem)) => matches!(
            problem,
            Syntax::UnclosedComment
                | Syntax::UnclosedString
                | Syntax::MissingName
                | Syntax::StrayEnd
                | Syntax::Limit(_)
        ),
        _ => false,
    }
}

impl Gap<'_> {
    fn explains(&self, fault: &Fault) -> bool {
        match &fault.problem {
            Problem::Template(Template::UnknownTemplate { name, nearest }) => self.may_define(name, nearest.is_some()),
            Problem::Template(Template::NilPointer { path, .. }) if path.contains(".Subcharts") => true,
            Problem::Template(_) => fault.absent.as_ref().is_some_and(|path| self.may_supply(path)),
            Problem::Schema {
                path,
                problem: SchemaProblem::Required(key),
            } => {
                let mut missing = path.clone();
                missing.0.push(Segment::Key(key.clone()));
                self.may_supply(&missing)
            }
            _ => false,
        }
    }

    /// Helpers are named after their chart, so a slip in one of the parent's own is no matter for the dependency.
    fn may_define(&self, helper: &str, has_near_match: bool) -> bool {
        let prefix = helper.split('.').next().unwrap_or_default();
        let is_named_after_it = !prefix.is_empty() && self.dependency.chart_name.contains(prefix);
        is_named_after_it || !(has_near_match || prefix == self.parent_name)
    }

    /// Whether the dependency's own values could have given the key at `path`.
    fn may_supply(&self, path: &ValuePath) -> bool {
        let Some([Segment::Key(first), ..]) = path.0.strip_prefix(&self.parent.0[..]) else {
            return false;
        };
        first.as_bytes() == self.dependency.name.bytes() || !self.dependency.imports.is_empty()
    }
}
