//! Puts an object to the server and the checker, and shrinks one on which they disagree.

use anyhow::Result;
use serde_json::Value;

use super::disagreement::{Disagreement, Verdicts};
use super::slots;
use crate::conformance::Harness;
use crate::conformance::discovery::Resource;
use crate::conformance::warnings::Difference;

/// Tests objects of one kind.
#[derive(Clone, Copy)]
pub(super) struct Tester<'a> {
    pub(super) harness: &'a Harness,
    pub(super) resource: &'a Resource,
}

impl Tester<'_> {
    pub(super) fn test(self, object: &Value) -> Result<Verdicts> {
        let answer = self.harness.cluster.post(&self.resource.collection(object), object)?;
        Ok(Verdicts {
            server: answer.verdict,
            server_warnings: answer.warnings,
            diagnostics: self.harness.workspace.check_text(&object.to_string()),
        })
    }

    /// A title and a minimal object that shows the disagreement. `None` if kubectl sides with the checker.
    pub(super) fn report(self, disagreement: &Disagreement, object: &Value, kinds: &[&str]) -> Result<Option<String>> {
        let mut object = object.clone();
        // One removal can make another possible, so the passes go on until one removes nothing.
        while self.shrink(disagreement, &mut object)? {}

        let verdicts = self.test(&object)?;
        // kubectl checks some things itself, so it may refuse what the server accepts, but not the other way round.
        if verdicts.error().is_some() && !self.harness.cluster.dry_run(&object.to_string())?.verdict.is_accepted() {
            return Ok(None);
        }
        let kinds = kinds.join(", ");
        let title = match (verdicts.error(), verdicts.difference_in_warnings()) {
            (Some(error), _) => format!("FALSE ALARM in {kinds}: [{}] {}", error.code, error.message),
            (None, Some(Difference::Missed(warning))) if verdicts.server.is_accepted() => {
                format!("MISSED WARNING in {kinds}: {warning}")
            }
            (None, Some(Difference::Unfounded(warning))) if verdicts.server.is_accepted() => {
                format!("FALSE WARNING in {kinds}: [{}] {}", warning.code, warning.message)
            }
            (None, _) => format!("MISS in {kinds}: {}", verdicts.server.summary()),
        };
        Ok(Some(format!("# {title:.400}\n{object}\n")))
    }

    /// Removes each value in turn that the disagreement does not need. Returns whether there was any.
    fn shrink(self, disagreement: &Disagreement, object: &mut Value) -> Result<bool> {
        let mut has_shrunk = false;
        let mut index = 0;
        while let Some(path) = slots::paths(object).into_iter().nth(index) {
            let mut smaller = object.clone();
            slots::remove(&mut smaller, &path);
            let is_header = path == ["apiVersion"] || path == ["kind"];
            if !is_header && self.test(&smaller)?.disagreement().as_ref() == Some(disagreement) {
                *object = smaller;
                has_shrunk = true;
            } else {
                index += 1;
            }
        }
        Ok(has_shrunk)
    }
}
