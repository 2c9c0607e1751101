//! Puts an object to the server and the checker, and shrinks one on which they disagree.

use anyhow::Result;
use manifix_engine::Diagnostic;
use serde_json::Value;

use super::disagreement::{Disagreement, Verdicts};
use super::slots;
use crate::conformance::Harness;
use crate::conformance::discovery::Resource;

/// Tests objects of one kind.
#[derive(Clone, Copy)]
pub(super) struct Tester<'a> {
    pub(super) harness: &'a Harness,
    pub(super) resource: &'a Resource,
}

impl Tester<'_> {
    pub(super) fn test(self, object: &Value) -> Result<Verdicts> {
        let server = self.harness.cluster.post(&self.resource.collection(object), object)?;
        let diagnostics = self.harness.workspace.check_text(&object.to_string());
        let error = diagnostics.into_iter().find(Diagnostic::is_error);
        Ok(Verdicts { server, error })
    }

    /// A title and a minimal object that shows the disagreement. `None` if kubectl sides with the checker.
    pub(super) fn report(self, disagreement: &Disagreement, object: &Value, kinds: &[&str]) -> Result<Option<String>> {
        let mut object = object.clone();
        // One removal can make another possible, so the passes go on until one removes nothing.
        while self.shrink(disagreement, &mut object)? {}

        let Verdicts { server, error } = self.test(&object)?;
        // kubectl checks some things itself, so it may refuse what the server accepts, but not the other way round.
        if error.is_some() && !self.harness.cluster.dry_run(&object.to_string())?.is_accepted() {
            return Ok(None);
        }
        let kinds = kinds.join(", ");
        let title = match error {
            Some(error) => format!("FALSE ALARM in {kinds}: [{}] {}", error.code, error.message),
            None => format!("MISS in {kinds}: {}", server.summary()),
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
