//! Prices what is wrong with one text.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::AddAssign;

use manifix_check::slots::{self, Slot};
use manifix_check::{Cause, Checker, Finding};
use manifix_diagnostic::Severity;
use manifix_yaml::outline::{self, Form, Line, Shape};
use manifix_yaml::{Document, Node, Value, split_documents};

use super::costs::{self, Cost};

#[derive(Clone, Copy, Default)]
pub(super) struct Assessment {
    pub(super) errors: Cost,
    /// What is odd about it, less the reward for known fields.
    pub(super) doubts: Cost,
    /// Equal for texts that hold the same data, however it is written.
    pub(super) data: u64,
    /// As `data`, but all checksums count as equal. Charts put one of a ConfigMap's text into the Pods that use it.
    pub(super) data_but_checksums: u64,
}

impl Assessment {
    pub(super) fn of_manifests(checker: &Checker, text: &str) -> Self {
        Self::new(Some(checker), text)
    }

    /// `None` if the errors cost `limit` or more. That is so for most candidates, and takes less work to tell.
    pub(super) fn with_errors_below(limit: Cost, checker: &Checker, text: &str) -> Option<Self> {
        let mut findings_only = Self::default();
        for span in split_documents(text) {
            let parsed = Document::parse(text, span);
            match &parsed {
                Err(error) => findings_only.errors += costs::UNPARSED_DOCUMENT + bytes_left(text, error.span.start),
                Ok(document) if document.root().is_none() => {}
                Ok(_) => {
                    for finding in checker.check(&parsed) {
                        findings_only.add_finding(&finding);
                    }
                }
            }
            if findings_only.errors >= limit {
                return None;
            }
        }
        Some(Self::of_manifests(checker, text)).filter(|assessment| assessment.errors < limit)
    }

    pub(super) fn of_values(text: &str) -> Self {
        Self::new(None, text)
    }

    /// As [`Self::errors`] of [`Self::of_values`], with less work.
    pub(super) fn errors_of_values(text: &str) -> Cost {
        let errors = split_documents(text)
            .into_iter()
            .filter_map(|span| Document::parse(text, span).err());
        errors
            .map(|error| costs::UNPARSED_DOCUMENT + bytes_left(text, error.span.start))
            .sum()
    }

    fn new(checker: Option<&Checker>, text: &str) -> Self {
        let mut assessment = Self {
            doubts: layout_oddness(text),
            ..Self::default()
        };
        for span in split_documents(text) {
            let parsed = Document::parse(text, span);
            let root = match &parsed {
                Ok(document) => document.root(),
                Err(error) => {
                    assessment.errors += costs::UNPARSED_DOCUMENT + bytes_left(text, error.span.start);
                    assessment.data = assessment.data.wrapping_add(nesting_hash(text));
                    continue;
                }
            };
            let Some(root) = root else { continue };
            assessment.data = assessment.data.wrapping_add(data_hash(root, Checksums::Count));
            let without_checksums = data_hash(root, Checksums::Equal);
            assessment.data_but_checksums = assessment.data_but_checksums.wrapping_add(without_checksums);
            let Some(checker) = checker else { continue };
            for finding in checker.check(&parsed) {
                assessment.add_finding(&finding);
            }
            slots::each_key(checker.schema(), root, &mut |_, slot, _| {
                if slot == Slot::Field {
                    assessment.doubts -= costs::KNOWN_FIELD;
                }
            });
        }
        assessment
    }

    fn add_finding(&mut self, finding: &Finding) {
        if is_mistake(finding) {
            self.errors += match finding.cause {
                Cause::UnknownField { .. } | Cause::WrongType { .. } => costs::UNDECODABLE,
                _ => costs::INVALID,
            };
        } else if finding.severity() != Severity::Info {
            self.doubts += costs::WARNING;
        }
    }

    pub(super) fn cost(self) -> Cost {
        self.errors + self.doubts
    }

    pub(super) fn parses(self) -> bool {
        self.errors < costs::UNPARSED_DOCUMENT
    }
}

impl AddAssign for Assessment {
    fn add_assign(&mut self, other: Self) {
        self.errors += other.errors;
        self.doubts += other.doubts;
        self.data = self.data.wrapping_add(other.data);
        self.data_but_checksums = self.data_but_checksums.wrapping_add(other.data_but_checksums);
    }
}

pub(super) fn is_mistake(finding: &Finding) -> bool {
    finding.is_error() && !finding.lacks_evidence()
}

/// Where each error of `text` starts.
pub(super) fn error_offsets(checker: &Checker, text: &str) -> Vec<usize> {
    let mut offsets = Vec::new();
    for span in split_documents(text) {
        let parsed = Document::parse(text, span);
        let mistakes = checker.check(&parsed).into_iter().filter(is_mistake);
        offsets.extend(mistakes.map(|finding| finding.span.start));
    }
    offsets
}

/// How much of `text` comes after the line of `offset`. White space does not count, so shifting a line changes nothing.
pub(super) fn bytes_left(text: &str, offset: usize) -> Cost {
    let from_offset = text.as_bytes().iter().skip(offset);
    let later_lines = from_offset.skip_while(|&&byte| byte != b'\n');
    later_lines.filter(|byte| !byte.is_ascii_whitespace()).count() as Cost
}

/// The penalties for how each line sits under the one before. It needs no text that parses.
fn layout_oddness(text: &str) -> Cost {
    let mut oddness = 0;
    let mut lines = outline::lines(text).filter(Line::has_data).peekable();
    while let Some(line) = lines.next() {
        let shape = Shape::read(line.content);
        let column = line.indent.len() + shape.owner_column();
        let next_indent = lines.peek().map_or(0, |next| next.indent.len());
        let is_item_next = lines.peek().is_some_and(|next| next.content.starts_with('-'));
        oddness += match shape.form {
            Form::Absent if is_item_next && next_indent == column && shape.key.is_some() => 0,
            Form::Absent | Form::BlockScalar if next_indent <= column => costs::EMPTY_KEY,
            Form::Absent | Form::BlockScalar if next_indent != column + 2 => costs::ODD_STEP,
            Form::Plain if next_indent > column => costs::RUN_ON_LINE,
            _ => 0,
        };
        if shape.form == Form::BlockScalar {
            while lines.next_if(|next| next.indent.len() > column).is_some() {}
        }
    }
    oddness
}

/// Stands for the data of a text that does not parse: its lines, and how deep each one is nested.
fn nesting_hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut open_columns = Vec::new();
    for line in outline::lines(text).filter(Line::has_data) {
        let column = line.indent.len() + Shape::read(line.content).body;
        while open_columns.pop_if(|open| *open >= column).is_some() {}
        (open_columns.len(), line.content).hash(&mut hasher);
        open_columns.push(column);
    }
    hasher.finish()
}

#[derive(Clone, Copy, PartialEq)]
enum Checksums {
    Count,
    Equal,
}

fn data_hash(node: Node, checksums: Checksums) -> u64 {
    let is_checksum = |text: &str| text.len() >= 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut hasher = DefaultHasher::new();
    std::mem::discriminant(&node.value()).hash(&mut hasher);
    match node.value() {
        Value::Null => {}
        Value::Bool(flag) => flag.hash(&mut hasher),
        Value::Int(number) => number.hash(&mut hasher),
        Value::Float(number) => number.to_bits().hash(&mut hasher),
        Value::Str(text) if checksums == Checksums::Equal && is_checksum(text) => {}
        Value::Str(text) => text.hash(&mut hasher),
        Value::List => {
            for item in node.items() {
                data_hash(item, checksums).hash(&mut hasher);
            }
        }
        Value::Map => {
            // A sum does not depend on the order of the keys.
            let mut sum = 0_u64;
            for entry in node.entries() {
                let key = data_hash(entry.key, Checksums::Count);
                sum = sum.wrapping_add(data_hash(entry.value, checksums).wrapping_mul(key | 1));
            }
            sum.hash(&mut hasher);
        }
    }
    hasher.finish()
}
