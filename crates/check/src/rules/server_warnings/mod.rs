//! What the server accepts with a warning. Each is reported from the release in which the server first gives it.

mod ambiguous_address;
mod bad_key_pair;
mod deprecated_annotation;
mod deprecated_field;
mod deprecated_label;
mod doubtful_value;
mod fractional_bytes;
mod no_effect;
mod overlapping_path;
mod overlapping_port;

use crate::rules::prelude::*;

family![
    ambiguous_address,
    bad_key_pair,
    deprecated_annotation,
    deprecated_field,
    deprecated_label,
    doubtful_value,
    fractional_bytes,
    no_effect,
    overlapping_path,
    overlapping_port
];

/// A warning that needs no data but the name of what it is about, so that it can be a row of a table.
#[derive(Hash)]
struct Remark<'a> {
    /// The value that the message starts with. Without one, it starts with the name of the field.
    value: Option<&'a str>,
    /// The rest of the message, such as "is deprecated."
    predicate: &'static str,
}

impl Violation for Remark<'_> {
    fn message(&self, subject: Subject) -> String {
        let subject = self.value.map_or(subject, Subject::Field);
        format!("{subject} {}", self.predicate)
    }
}

impl<'a> Context<'a> {
    /// Whether the server warns of `node`, as it does from 1.`since` on. It only warns of what it accepts.
    fn warns_of(&self, node: Node, since: u8) -> bool {
        self.since(since) && self.is_error_free(node)
    }

    /// Warns of the field that has this `value`, if there is one. The finding underlines its key.
    fn warn_of_field(&mut self, value: Option<Node<'a>>, since: u8, predicate: &'static str) {
        if value.is_some_and(|value| self.warns_of(value, since)) {
            self.forbid(value, Remark { value: None, predicate });
        }
    }

    /// Warns of the value `node` itself. The message quotes it, if it is a string.
    fn warn_of_value(&mut self, node: Node<'a>, since: u8, predicate: &'static str) {
        if self.warns_of(node, since) {
            let value = node.as_str();
            self.report(node, Remark { value, predicate });
        }
    }

    /// As [`Self::warn_of_value`], but not again for the same value. A CRD may repeat one in hundreds of places.
    fn warn_of_value_once(&mut self, node: Node<'a>, since: u8, predicate: &'static str) {
        let value = node.as_str();
        let finding = self.finding(node, Remark { value, predicate });
        if self.warns_of(node, since) && !self.has_found_alike(&finding) {
            self.push(finding);
        }
    }
}

const SERVICE: Fixture = super::network::SERVICE;
const VOLUME: Fixture = Fixture(
    "{apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, \
    spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], nfs: {server: s, path: /p}}}",
    "/spec",
);
const CLAIM: Fixture = Fixture(
    "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, \
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
    "/spec",
);
/// For a case that gives the kind itself.
const OBJECT: Fixture = Fixture("{apiVersion: v1, metadata: {name: a}}", "");
