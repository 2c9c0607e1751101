//! Why a string does not have a format. Several rules report the same flaws, so they are worded here.

use std::fmt;

use manifix_diagnostic::wording::{backticked, list};

/// It is displayed to go on from "it", as in "must not be empty".
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Flaw {
    /// A requirement whose wording needs nothing from the string.
    Unmet(&'static str),
    TooLong {
        length: usize,
        max_length: usize,
    },
    Character {
        allowed: &'static str,
        found: char,
    },
    NotAmong(&'static [&'static str]),
    /// An address that Go prints in another way.
    NotCanonical {
        printed: String,
    },
    CronFieldCount(usize),
    CronField {
        name: &'static str,
        written: String,
        min: u32,
        max: u32,
    },
    InPart {
        part: &'static str,
        flaw: Box<Flaw>,
    },
}

impl Flaw {
    /// As a flaw of the whole string, of which it was found in `part`, such as "a domain".
    pub(crate) fn in_part(self, part: &'static str) -> Self {
        Self::InPart {
            part,
            flaw: Box::new(self),
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unmet(requirement) => out.write_str(requirement),
            Self::TooLong { length, max_length } => {
                write!(out, "is {length} characters long, and the limit is {max_length}")
            }
            Self::Character { allowed, found } => {
                write!(out, "may hold only {allowed}, not {}", backticked(&found.to_string()))
            }
            Self::NotAmong(choices) => write!(out, "is none of {}", list(choices.iter().copied(), "and")),
            Self::NotCanonical { printed } => write!(out, "must be written with `{printed}`"),
            Self::CronFieldCount(count) => {
                write!(
                    out,
                    "needs five fields, from the minute to the day of the week, and has {count}"
                )
            }
            Self::CronField {
                name,
                written,
                min,
                max,
            } => {
                write!(
                    out,
                    "has {} as its {name}, which runs from {min} to {max}",
                    backticked(written)
                )
            }
            Self::InPart { part, flaw } => write!(out, "has {part} that {flaw}"),
        }
    }
}
