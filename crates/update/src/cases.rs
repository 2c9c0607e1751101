//! Small updates that show what the rules report. The tests give them to the engine, and conformance to a real server.

use std::ops::RangeInclusive;

use manifix_diagnostic::{RuleCode, Span};
use manifix_schema::Version;
use manifix_yaml::{Document, Node};
use serde_json::{Value as Json, json};

use crate::{custom, definition, kinds, leftovers};

/// A valid manifest, but for its name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixture(pub(crate) &'static str);

/// Two changes to a fixture, which make the earlier manifest and the new one.
///
/// A change is the inside of a YAML map in braces: maps merge, lists replace, and `null` removes.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    fixture: Fixture,
    before: &'static str,
    after: &'static str,
    pub expected: Expected,
    /// If not, the object was made by `kubectl create`, and so only its live form stands for it.
    pub was_applied: bool,
    first_minor: u8,
    last_minor: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Accepted,
    /// With one error, of this rule.
    Refused(RuleCode),
    /// The earlier manifest does not tell, and there is one `not-checked` note.
    Unknown,
}

pub fn cases() -> impl Iterator<Item = &'static Case> {
    let families = [
        kinds::CASES,
        kinds::data::CASES,
        kinds::job::CASES,
        kinds::pod::CASES,
        kinds::service::CASES,
        kinds::storage::CASES,
        leftovers::CASES,
        definition::CASES,
        custom::CASES,
    ];
    families.into_iter().flatten()
}

pub(crate) const fn accepted(fixture: Fixture, before: &'static str, after: &'static str) -> Case {
    Case::new(fixture, before, after, Expected::Accepted)
}

pub(crate) const fn refused(fixture: Fixture, before: &'static str, after: &'static str) -> Case {
    Case::new(fixture, before, after, Expected::Refused(RuleCode::ImmutableField))
}

pub(crate) const fn leftover(fixture: Fixture, before: &'static str, after: &'static str) -> Case {
    Case::new(fixture, before, after, Expected::Refused(RuleCode::LeftoverField))
}

pub(crate) const fn broken_rule(fixture: Fixture, before: &'static str, after: &'static str) -> Case {
    Case::new(fixture, before, after, Expected::Refused(RuleCode::CelRule))
}

pub(crate) const fn unmergeable(fixture: Fixture, before: &'static str, after: &'static str) -> Case {
    Case::new(fixture, before, after, Expected::Refused(RuleCode::MissingField))
}

pub(crate) const fn unknown(fixture: Fixture, before: &'static str, after: &'static str) -> Case {
    Case::new(fixture, before, after, Expected::Unknown)
}

impl Case {
    /// The CRD that the custom resources among the cases need.
    pub const CRD: &str = custom::QUEUES;

    const fn new(fixture: Fixture, before: &'static str, after: &'static str, expected: Expected) -> Self {
        Self {
            fixture,
            before,
            after,
            expected,
            was_applied: true,
            first_minor: 0,
            last_minor: u8::MAX,
        }
    }

    pub(crate) const fn created_without_apply(mut self) -> Self {
        self.was_applied = false;
        self
    }

    /// It holds in 1.`minor` and later.
    pub(crate) const fn since(mut self, minor: u8) -> Self {
        self.first_minor = minor;
        self
    }

    /// It holds up to and including 1.`minor`.
    pub(crate) const fn until(mut self, minor: u8) -> Self {
        self.last_minor = minor;
        self
    }

    /// Where it holds. An open end lies beyond every pack.
    pub fn versions(&self) -> RangeInclusive<Version> {
        Version::v1(self.first_minor)..=Version::v1(self.last_minor)
    }

    pub fn earlier(&self) -> Json {
        self.manifest(self.before)
    }

    pub fn new_manifest(&self) -> Json {
        self.manifest(self.after)
    }

    fn manifest(&self, change: &str) -> Json {
        let mut manifest = parse_yaml(self.fixture.0);
        let names = if manifest["kind"] == "CustomResourceDefinition" {
            json!({"metadata": {"name": "carts.example.com"}, "spec": {"group": "example.com"}})
        } else {
            json!({"metadata": {"name": "a"}})
        };
        patch(&mut manifest, names);
        patch(&mut manifest, parse_yaml(&format!("{{{change}}}")));
        manifest
    }
}

fn parse_yaml(yaml: &str) -> Json {
    let document = Document::parse(yaml, Span::new(0, yaml.len())).unwrap_or_else(|error| panic!("{yaml}: {error:?}"));
    document.root().map(Node::to_json).unwrap_or_default()
}

/// A `null` removes a key that `target` has. For any other key it is a value, so that a case can write one.
fn patch(target: &mut Json, change: Json) {
    match (target, change) {
        (Json::Object(target), Json::Object(change)) => {
            for (key, value) in change {
                if value.is_null() && target.contains_key(&key) {
                    target.remove(&key);
                } else {
                    patch(target.entry(key).or_insert(Json::Null), value);
                }
            }
        }
        (target, change) => *target = change,
    }
}
