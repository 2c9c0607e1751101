//! Requirements on strings: their format, their allowed values, and the names that they refer to.

use manifix_diagnostic::wording::{backticked, list};
use manifix_yaml::{Node, Value};

use crate::finding::Applicability;
use crate::formats::{Flaw, Format};
use crate::lookup::non_zero_at;
use crate::rules::structure::invalid_enum;
use crate::{Cause, Context, Subject, Violation};

/// Bounds the names that a bad reference is said to have meant, since `repair` tries each. Later ones are left out.
const MAX_CHOICES: usize = 64;

#[derive(Hash)]
enum Fault<'a> {
    BadValue {
        written: &'a str,
        flaw: Flaw,
    },
    BadKey {
        written: &'a str,
        flaw: Flaw,
    },
    UnknownName {
        what: &'static str,
        name: &'a str,
        known: Vec<&'a str>,
    },
    GeneratedName {
        parts: &'static str,
    },
    WrongName {
        kind: &'a str,
        name: String,
        parts: &'static str,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::BadValue { written, flaw } => format!("{subject} cannot be {}: it {flaw}.", backticked(written)),
            Self::BadKey { written, flaw } => format!("{} cannot be a key here: it {flaw}.", backticked(written)),
            Self::UnknownName { what, name, known } => {
                let known = if known.is_empty() {
                    "none".into()
                } else {
                    list(known.iter().copied(), "and")
                };
                format!("There is no {what} named {}. The Pod has {known}.", backticked(name))
            }
            Self::GeneratedName { parts } => format!("{subject} cannot be set, since the name is made of {parts}."),
            Self::WrongName { kind, name, parts } => {
                format!("This {kind} must be named {}, after {parts}.", backticked(name))
            }
        }
    }
}

impl<'a> Context<'a> {
    /// A string, be it a value or a key, must have this format. Returns whether nothing was wrong.
    pub(crate) fn format(&mut self, node: impl Into<Option<Node<'a>>>, format: Format) -> bool {
        let Some(node) = node.into() else { return true };
        // A null item of a list reaches the server as the empty string.
        let written = if node.is_null() { Some("") } else { node.as_str() };
        let Some(written) = written else { return true };
        let Err(flaw) = format(written) else { return true };

        let is_in_map = node.parent().is_some_and(|parent| parent.value() == Value::Map);
        let is_key = is_in_map && node.key().is_none();
        let fault = if is_key {
            Fault::BadKey { written, flaw }
        } else {
            Fault::BadValue { written, flaw }
        };
        self.push(self.finding(node, fault).with_format_fix(node, format));
        false
    }

    /// A string must be one of `choices`. Reported as `invalid-enum`.
    pub(crate) fn one_of(&mut self, node: impl Into<Option<Node<'a>>>, choices: &[&str]) {
        let Some(node) = node.into() else { return };
        if node.as_str().is_none_or(|written| choices.contains(&written)) {
            return;
        }
        let choices: Vec<String> = choices.iter().map(|&choice| choice.to_owned()).collect();
        let Some(finding) = invalid_enum::check(node, &choices) else {
            return;
        };
        match self.error_at(finding.span) {
            // The schema offers every constant of the Go type, even one that is behind a feature gate.
            Some(wider) if wider.rule.code == finding.rule.code => *wider = finding,
            _ => self.push(finding),
        }
    }

    /// The string must be one of `names`, which are those of each `what` in the Pod. Returns whether it is.
    pub(crate) fn reference(
        &mut self,
        node: Node<'a>,
        names: impl Iterator<Item = &'a str> + Clone,
        what: &'static str,
    ) -> bool {
        let Some(name) = node.as_str().filter(|name| !name.is_empty()) else {
            return false;
        };
        if names.clone().any(|known| known == name) {
            return true;
        }
        let known: Vec<&str> = names.filter(|name| !name.is_empty()).take(MAX_CHOICES).collect();
        let choices = known.iter().map(|&name| name.to_owned()).collect();
        let finding = self.finding(node, Fault::UnknownName { what, name, known });
        self.push(finding.with_cause(Cause::NotAmong { node, choices }));
        false
    }

    /// The object's name must be `name`. `parts` says what that is made of, such as "its plural and its group".
    pub(crate) fn named_after(&mut self, name: &str, parts: &'static str) {
        self.forbid(
            non_zero_at(self.root, "metadata.generateName"),
            Fault::GeneratedName { parts },
        );
        let Some(node) = non_zero_at(self.root, "metadata.name") else {
            return;
        };
        if node.as_str().is_some_and(|written| written != name) {
            let fault = Fault::WrongName {
                kind: self.kind_name(),
                name: name.to_owned(),
                parts,
            };
            // The fix is never sure, since one of the parts may be what is wrong.
            self.push(
                self.finding(node, fault)
                    .with_replacement(node, name, Applicability::Maybe),
            );
        }
    }
}
