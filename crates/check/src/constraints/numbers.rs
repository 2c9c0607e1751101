//! Requirements on numbers, ports, percentages and quantities.

use std::ops::{Bound, RangeBounds};

use manifix_diagnostic::wording::backticked;
use manifix_schema::Type;
use manifix_yaml::Node;

use crate::formats::{self, is_digits};
use crate::quantity::Quantity;
use crate::{Cause, Context, Subject, Violation};

#[derive(Hash)]
enum Fault<'a> {
    OutOfRange {
        min: Option<i64>,
        max: Option<i64>,
        number: i64,
    },
    QuotedPort,
    QuotedCount,
    AboveWhole,
    NeitherCountNorPercent {
        written: &'a str,
    },
    NotPositive,
    Negative,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match *self {
            Self::OutOfRange { min, max, number } => {
                let requirement = match (min, max) {
                    (Some(min), Some(max)) => format!("lie between {min} and {max}"),
                    (Some(min), None) => format!("be at least {min}"),
                    (None, Some(max)) => format!("be at most {max}"),
                    (None, None) => "be another number".into(),
                };
                // `0644` is octal, so the number that the server sees may surprise the user.
                format!("{subject} must {requirement}, but it is {number}.")
            }
            Self::QuotedPort => {
                format!("{subject} is quoted, so it is read as a port's name. Write the number without quotes.")
            }
            Self::QuotedCount => {
                format!("{subject} is quoted, so it must be a percentage. Write a count without quotes.")
            }
            Self::AboveWhole => format!("{subject} must not be more than 100%."),
            Self::NeitherCountNorPercent { written } => {
                format!(
                    "{subject} must be a count or a percentage such as `25%`, not {}.",
                    backticked(written)
                )
            }
            Self::NotPositive => format!("{subject} must be more than zero."),
            Self::Negative => format!("{subject} must not be negative."),
        }
    }
}

/// The number in `25%`.
fn percent(text: &str) -> Option<i64> {
    let digits = text.strip_suffix('%').filter(|digits| is_digits(digits))?;
    Some(digits.parse().unwrap_or(i64::MAX))
}

fn inclusive(bound: Bound<&i64>) -> Option<i64> {
    match bound {
        Bound::Included(&number) => Some(number),
        Bound::Excluded(_) | Bound::Unbounded => None,
    }
}

impl<'a> Context<'a> {
    /// A whole number must lie in `range`, whose ends are inclusive or open.
    pub(crate) fn range(&mut self, node: impl Into<Option<Node<'a>>>, range: impl RangeBounds<i64>) {
        let Some(node) = node.into() else { return };
        let Some(number) = node.as_int() else { return };
        if !range.contains(&number) {
            let min = inclusive(range.start_bound());
            let max = inclusive(range.end_bound());
            self.report(node, Fault::OutOfRange { min, max, number });
        }
    }

    /// A port must be a number from 1 to 65535 or, where the type allows it, a name.
    pub(crate) fn port(&mut self, node: impl Into<Option<Node<'a>>>) {
        let Some(node) = node.into() else { return };
        match node.as_str() {
            Some(name) if name.parse::<u16>().is_ok_and(|number| number > 0) => {
                self.report_quoted_number(node, Fault::QuotedPort);
            }
            Some(_) => {
                self.format(node, formats::port_name);
            }
            None => self.range(node, 1..=65535),
        }
    }

    /// It must be a count, or a percentage such as `25%`, which is at most 100 if `is_capped`.
    /// Returns the number, if it is valid.
    pub(crate) fn int_or_percent(&mut self, node: impl Into<Option<Node<'a>>>, is_capped: bool) -> Option<i64> {
        let node = node.into()?;
        let Some(written) = node.as_str() else {
            self.range(node, 0..);
            return node.as_int().filter(|&number| number >= 0);
        };
        match percent(written) {
            Some(number) if is_capped && number > 100 => self.report(node, Fault::AboveWhole),
            Some(number) => return Some(number),
            None if is_digits(written) => self.report_quoted_number(node, Fault::QuotedCount),
            None => self.report(node, Fault::NeitherCountNorPercent { written }),
        }
        None
    }

    /// Its cause is a wrong type, so that `repair` offers to take the quotes off.
    fn report_quoted_number(&mut self, node: Node<'a>, fault: Fault<'a>) {
        let integer = self.schema.type_ids().find(|&id| self.schema[id] == Type::Int32);
        let cause = integer.map_or(Cause::Other, |expected| Cause::WrongType { node, expected });
        self.push(self.finding(node, fault).with_cause(cause));
    }

    /// A quantity must be more than zero.
    pub(crate) fn positive(&mut self, node: impl Into<Option<Node<'a>>>) {
        let Some(node) = node.into() else { return };
        if Quantity::of(node).is_some_and(|amount| amount <= Quantity::ZERO) {
            self.report(node, Fault::NotPositive);
        }
    }

    /// A quantity must be zero or more.
    pub(crate) fn not_negative(&mut self, node: Node<'a>) {
        if Quantity::of(node).is_some_and(|amount| amount < Quantity::ZERO) {
            self.report(node, Fault::Negative);
        }
    }
}
