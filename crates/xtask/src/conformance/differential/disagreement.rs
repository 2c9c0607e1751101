//! Names a disagreement, so that its cases can be grouped, and shrinks a case of it.

use anyhow::Result;
use serde_json::Value;

use super::slots;
use crate::conformance::Bench;
use crate::conformance::discovery::Resource;
use crate::conformance::verdict::{Complaint, Verdict};

/// Words by which to know a refusal that the checker does not claim to foresee.
const EXCUSES: &[&str] = &[
    // The state and settings of the cluster.
    "failed to allocate IP",
    "already allocated",
    // The admission plugin that is switched off here would have filled it in.
    "must not be specified when serviceAccountName is not set",
    "not configured",
    // CEL is not compiled.
    "compilation failed",
    "must evaluate to",
];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Disagreement {
    FalseAlarm(String),
    Miss(String),
}

pub(super) struct Judgement {
    pub(super) server: Verdict,
    /// The checker's first error.
    error: Option<(&'static str, String)>,
}

impl Judgement {
    fn unexcused(&self) -> Option<&Complaint> {
        let is_excused = |complaint: &Complaint| EXCUSES.iter().any(|excuse| complaint.message.contains(excuse));
        self.server.complaints().iter().find(|complaint| !is_excused(complaint))
    }

    pub(super) fn is_excused(&self) -> bool {
        self.error.is_none() && self.server != Verdict::Accepted && self.unexcused().is_none()
    }

    pub(super) fn disagreement(&self) -> Option<Disagreement> {
        match &self.error {
            Some((code, message)) if self.server == Verdict::Accepted => {
                // Of the quotations, only the names of fields stay the same from case to case.
                let is_field = |word: &&str| word.len() > 4 && word.chars().all(char::is_alphabetic);
                let fields: Vec<_> = message.split('`').skip(1).step_by(2).filter(is_field).take(2).collect();
                Some(Disagreement::FalseAlarm(format!(
                    "{code} {fields:?} {:.25}",
                    gist(message)
                )))
            }
            Some(_) => None,
            None => self.unexcused().map(|Complaint { field, message }| {
                let field = gist(field);
                let tail: Vec<_> = field.rsplit('.').take(2).collect();
                Disagreement::Miss(format!("{} {}", tail.join(" of "), gist(message)))
            }),
        }
    }
}

/// The start of `text`, without the numbers and quotations that vary from case to case.
fn gist(text: &str) -> String {
    let mut closers = Vec::new();
    let is_prose = |&c: &char| {
        match (c, closers.last()) {
            (_, Some(&closer)) if c == closer => drop(closers.pop()),
            (_, Some('"' | '`')) => {}
            ('"' | '`', _) => closers.push(c),
            ('[', _) => closers.push(']'),
            ('{', _) => closers.push('}'),
            _ => return closers.is_empty() && !c.is_ascii_digit() && c != '-',
        }
        false
    };
    text.replace("\\\"", "").chars().filter(is_prose).take(60).collect()
}

/// Asks both judges about objects of one kind.
#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub(super) bench: &'a Bench,
    pub(super) resource: &'a Resource,
}

impl Judge<'_> {
    pub(super) fn judge(self, object: &Value) -> Result<Judgement> {
        let server = self.bench.cluster.post(&self.resource.collection(object), object)?;
        let error = self
            .bench
            .workspace
            .check_text(&object.to_string())
            .into_iter()
            .find(|found| found.is_error());
        Ok(Judgement {
            server,
            error: error.map(|error| (error.code.as_str(), error.message)),
        })
    }

    /// `None` if kubectl, which has the last word, sides with the checker.
    pub(super) fn report(self, disagreement: &Disagreement, object: &Value, kinds: &[&str]) -> Result<Option<String>> {
        let object = self.minimised(disagreement, object.clone())?;
        let Judgement { server, error } = self.judge(&object)?;
        // It checks some things itself, so it may refuse what the server accepts, but not the other way round.
        if error.is_some() && self.bench.cluster.dry_run(&object.to_string())? != Verdict::Accepted {
            return Ok(None);
        }
        let headline = match error {
            Some((code, message)) => format!("FALSE ALARM in {}: [{code}] {message}", kinds.join(", ")),
            None => format!("MISS in {}: {}", kinds.join(", "), server.summary()),
        };
        Ok(Some(format!("# {headline:.400}\n{object}\n")))
    }

    fn minimised(self, disagreement: &Disagreement, mut object: Value) -> Result<Value> {
        let mut index = 0;
        let mut shrank = false;
        loop {
            let Some(path) = slots::paths(&object).into_iter().nth(index) else {
                // A part that was needed may have been freed by a later removal.
                return if shrank {
                    self.minimised(disagreement, object)
                } else {
                    Ok(object)
                };
            };
            let mut smaller = object.clone();
            slots::remove(&mut smaller, &path);
            let is_header = path.len() == 1 && matches!(path[0].as_str(), "apiVersion" | "kind");
            if !is_header && self.judge(&smaller)?.disagreement().as_ref() == Some(disagreement) {
                (object, shrank) = (smaller, true);
            } else {
                index += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases_of_one_fault_have_one_gist() {
        assert_eq!(
            gist(r#"Invalid value: "a\"]": too long"#),
            gist("Invalid value: -12: too long")
        );
        assert_eq!(gist("spec.ports[0].name"), "spec.ports.name");
    }
}
