//! Small manifests that show what a rule reports. The tests give them to the checker, and conformance to a real server.
//! The documentation of [`crate::rules`](mod@crate::rules) has examples.
//!
//! Only [`crate::cases()`] refers to them, so a program that does not call it does not carry them.

use std::ops::RangeInclusive;

use manifix_diagnostic::{Rule, RuleCode, Span};
use manifix_schema::Version;
use manifix_yaml::{Document, Node};
use serde_json::Value;

/// A valid manifest, and the JSON pointer of the map in it that a case changes.
#[derive(Clone, Copy, Debug)]
pub struct Fixture(pub &'static str, pub &'static str);

/// The case is a whole file, taken as it is written.
pub const FILE: Fixture = Fixture("", "");

const A_POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: i}]}}";
pub(crate) const POD: Fixture = Fixture(A_POD, "/spec");
pub(crate) const CONTAINER: Fixture = POD.at("/spec/containers/0");

impl Fixture {
    /// The same manifest, changed at another place.
    pub const fn at(self, pointer: &'static str) -> Self {
        Self(self.0, pointer)
    }
}

/// A change to a fixture, and the finding that the changed manifest must have.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    fixture: Fixture,
    change: &'static str,
    expected: Expected,
    first_minor: u8,
    last_minor: u8,
}

#[derive(Clone, Copy, Debug)]
enum Expected {
    NoFinding,
    /// One finding, of the rule that has the case.
    OwnRule,
    OtherRule(RuleCode),
}

/// With `change`, the fixture has one finding, of this rule. `change` is the inside of a YAML map in braces, and is
/// applied much as a JSON merge patch is: maps merge, lists replace, and `null` removes.
pub const fn bad(fixture: Fixture, change: &'static str) -> Case {
    Case::new(fixture, change, Expected::OwnRule)
}

/// With `change`, the fixture has no finding.
pub const fn good(fixture: Fixture, change: &'static str) -> Case {
    Case::new(fixture, change, Expected::NoFinding)
}

/// With `change`, the fixture has one finding, a `missing-field`.
pub(crate) const fn lacks(fixture: Fixture, change: &'static str) -> Case {
    Case::new(fixture, change, Expected::OtherRule(RuleCode::MissingField))
}

impl Case {
    const fn new(fixture: Fixture, change: &'static str, expected: Expected) -> Self {
        Self {
            fixture,
            change,
            expected,
            first_minor: 0,
            last_minor: u8::MAX,
        }
    }

    /// Its one finding has this code, and not that of the rule that has the case.
    pub(crate) const fn reported_as(mut self, code: RuleCode) -> Self {
        self.expected = Expected::OtherRule(code);
        self
    }

    /// It holds in 1.`minor` and later.
    pub const fn since(mut self, minor: u8) -> Self {
        self.first_minor = minor;
        self
    }

    /// It holds up to and including 1.`minor`.
    pub const fn until(mut self, minor: u8) -> Self {
        self.last_minor = minor;
        self
    }

    /// The code of its one finding, given the rule that it belongs to. `None` if it has no finding.
    pub fn expected_code(&self, rule: &Rule) -> Option<RuleCode> {
        match self.expected {
            Expected::NoFinding => None,
            Expected::OwnRule => Some(rule.code),
            Expected::OtherRule(code) => Some(code),
        }
    }

    /// What the case changes in its fixture, or the whole file if it has none.
    pub fn change(&self) -> &'static str {
        self.change
    }

    /// Where it holds, provided that the version has its kind and fields. An open end lies beyond every pack.
    pub fn versions(&self) -> RangeInclusive<Version> {
        Version::v1(self.first_minor)..=Version::v1(self.last_minor)
    }

    /// The text to check: the fixture with the change, as JSON.
    ///
    /// # Panics
    ///
    /// If the case is not well-formed.
    pub fn manifest(&self) -> String {
        let Fixture(base, pointer) = self.fixture;
        if base.is_empty() {
            return self.change.to_owned();
        }
        let mut manifest = parse_yaml(base);
        let Some(target) = manifest.pointer_mut(pointer) else {
            panic!("{base} has no {pointer}");
        };
        let patch = parse_yaml(&format!("{{{}}}", self.change));
        merge(target, patch);
        format!("{manifest:#}\n")
    }
}

fn parse_yaml(yaml: &str) -> Value {
    let document = Document::parse(yaml, Span::new(0, yaml.len())).unwrap_or_else(|error| panic!("{yaml}: {error:?}"));
    document.root().map(Node::to_json).unwrap_or_default()
}

/// A `null` removes a key that `target` has. For any other key it is a value, so that a case can write one.
fn merge(target: &mut Value, patch: Value) {
    match (target, patch) {
        (Value::Object(target), Value::Object(patch)) => {
            for (key, value) in patch {
                if value.is_null() && target.contains_key(&key) {
                    target.remove(&key);
                } else {
                    merge(target.entry(key).or_insert(Value::Null), value);
                }
            }
        }
        (target, patch) => *target = patch,
    }
}
