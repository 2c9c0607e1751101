//! Decides which templates need not run, because an earlier rendering has what they would print.
//!
//! A template prints the same if it calls the same helpers and reads the same values. But templates may change the
//! values for those that come after them. Once one may have done so in another way, the rest all have to run.

use std::sync::Arc;

use manifix_template::{Changes, Evaluator};

use super::Release;
use crate::{RenderedTemplate, Rendering};

/// Follows the templates in the order in which they run.
pub(super) struct Reuse<'e> {
    /// The renderings whose templates have so far done to the values just what the present ones have.
    in_step: Vec<Earlier<'e>>,
}

struct Earlier<'e> {
    rendering: &'e Rendering,
    /// `None` if it has the very same values.
    changes: Option<Arc<Changes>>,
    /// Whether its result holds for the template that was asked about last.
    holds: bool,
}

impl<'e> Reuse<'e> {
    /// No template may be running on `release`.
    pub(super) fn new(earlier: &[&'e Rendering], release: &Arc<Release>) -> Self {
        let mut in_step = Vec::new();
        for &rendering in earlier.iter().filter(|rendering| rendering.is_whole) {
            let is_same_release = Arc::ptr_eq(&rendering.release, release);
            let changes = (!is_same_release).then(|| rendering.release.changes_to(release));
            if changes.as_ref().is_none_or(Option::is_some) {
                in_step.push(Earlier {
                    rendering,
                    changes: changes.flatten(),
                    holds: false,
                });
            }
        }
        Self { in_step }
    }

    /// A file under `crds/` depends on nothing but itself.
    pub(super) fn crd(&self, name: &str) -> Option<&'e RenderedTemplate> {
        self.in_step.first()?.rendering.template(name)
    }

    /// What the next template would give. [`Self::note_change_of_values`] must follow if it changes the values.
    pub(super) fn next(&mut self, name: &str, evaluator: &Evaluator) -> Option<&'e RenderedTemplate> {
        let mut found = None;
        self.in_step.retain_mut(|earlier| {
            let Some(template) = earlier.rendering.template(name) else {
                return false;
            };
            earlier.holds = earlier.still_gives(template, evaluator);
            if earlier.holds {
                found.get_or_insert(template);
            }
            earlier.holds || !template.changes_values
        });
        found
    }

    pub(super) fn note_change_of_values(&mut self) {
        self.in_step.retain(|earlier| earlier.holds);
    }

    /// The next template is left out.
    pub(super) fn skip(&mut self, name: &str) {
        let is_harmless = |template: &RenderedTemplate| !template.changes_values;
        self.in_step
            .retain(|earlier| earlier.rendering.template(name).is_some_and(is_harmless));
    }
}

impl Earlier<'_> {
    fn still_gives(&self, template: &RenderedTemplate, evaluator: &Evaluator) -> bool {
        let dependencies = &template.dependencies;
        let is_affected = |changes: &Changes| dependencies.are_affected_by(changes);
        // A fault may name a helper that is spelt nearly the same, or a place that the template never read.
        template.is_faultless
            && evaluator.would_call_the_same(dependencies)
            && !self.changes.as_deref().is_some_and(is_affected)
    }
}
