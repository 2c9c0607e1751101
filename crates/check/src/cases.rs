//! Small manifests that pin down a rule. Tests hold them against the checker, and conformance against a real server.
//!
//! Only [`crate::cases`] refers to them, so a program that does not call it does not carry them.

use std::ops::RangeInclusive;

use manifix_diagnostic::{Rule, RuleCode, Span};
use manifix_schema::Version;
use manifix_yaml::{Document, Node};
use serde_json::Value;

/// A valid manifest, and the JSON pointer of the map in it that a case changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixture(pub(crate) &'static str, pub(crate) &'static str);

/// The case is a whole file, taken as it is written.
pub(crate) const FILE: Fixture = Fixture("", "");

const A_POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: i}]}}";
pub(crate) const POD: Fixture = Fixture(A_POD, "/spec");
pub(crate) const CONTAINER: Fixture = POD.at("/spec/containers/0");

impl Fixture {
    /// The same manifest, changed at another place.
    pub(crate) const fn at(self, pointer: &'static str) -> Self {
        Self(self.0, pointer)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    frame: Fixture,
    change: &'static str,
    is_bad: bool,
    code: Option<RuleCode>,
    minors: (u8, u8),
}

/// With `change`, the frame has one finding, of this rule. `change` is the inside of a YAML map in braces, and is
/// applied as a JSON merge patch: maps merge, lists replace, and `null` removes.
pub(crate) const fn bad(frame: Fixture, change: &'static str) -> Case {
    Case {
        frame,
        change,
        is_bad: true,
        code: None,
        minors: (0, u8::MAX),
    }
}

/// With `change`, the frame has no finding.
pub(crate) const fn good(frame: Fixture, change: &'static str) -> Case {
    Case {
        is_bad: false,
        ..bad(frame, change)
    }
}

/// With `change`, the frame has one `missing-field`.
pub(crate) const fn lacks(frame: Fixture, change: &'static str) -> Case {
    bad(frame, change).reported_as(RuleCode::MissingField)
}

impl Case {
    pub(crate) const fn reported_as(self, code: RuleCode) -> Self {
        Self {
            code: Some(code),
            ..self
        }
    }

    /// It holds in 1.`minor` and later.
    pub(crate) const fn since(self, minor: u8) -> Self {
        Self {
            minors: (minor, self.minors.1),
            ..self
        }
    }

    /// It holds up to and including 1.`minor`.
    pub(crate) const fn until(self, minor: u8) -> Self {
        Self {
            minors: (self.minors.0, minor),
            ..self
        }
    }

    /// The code of its one finding, given the rule that it belongs to. `None` if it is clean.
    pub fn expected_code(&self, rule: &Rule) -> Option<RuleCode> {
        self.is_bad.then(|| self.code.unwrap_or(rule.code))
    }

    /// What the case changes in its frame, or the whole file if it has no frame.
    pub fn change(&self) -> &'static str {
        self.change
    }

    /// Where it holds, provided that the version has its kind and fields. An open end lies beyond every pack.
    pub fn versions(&self) -> RangeInclusive<Version> {
        Version::v1(self.minors.0)..=Version::v1(self.minors.1)
    }

    /// # Panics
    ///
    /// If the case is not well-formed.
    pub fn manifest(&self) -> String {
        let Fixture(base, pointer) = self.frame;
        if base.is_empty() {
            return self.change.to_owned();
        }
        let mut manifest = read(base);
        let place = manifest
            .pointer_mut(pointer)
            .unwrap_or_else(|| panic!("{base} has no {pointer}"));
        merge(place, read(&format!("{{{}}}", self.change)));
        format!("{manifest:#}\n")
    }
}

fn read(yaml: &str) -> Value {
    let document = Document::parse(yaml, Span::new(0, yaml.len())).unwrap_or_else(|error| panic!("{yaml}: {error:?}"));
    document.root().map(Node::to_json).unwrap_or_default()
}

fn merge(target: &mut Value, patch: Value) {
    match (target, patch) {
        (Value::Object(target), Value::Object(patch)) => {
            for (key, value) in patch {
                if !value.is_null() || target.remove(&key).is_none() {
                    merge(target.entry(key).or_insert(Value::Null), value);
                }
            }
        }
        (target, patch) => *target = patch,
    }
}
