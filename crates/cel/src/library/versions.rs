//! Semantic versions.

use semver::Version;

use super::{Invocation, Outcome};
use crate::Value::{self, Bool, Int, Semver};

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    let function = invocation.function;
    Some(Ok(match (function, invocation.arguments) {
        ("semver" | "isSemver", [Value::String(text), options @ ..]) => {
            let version = match options {
                [] | [Bool(false)] => Version::parse(text).ok(),
                [Bool(true)] => Version::parse(&normalized(text)).ok(),
                _ => return None,
            };
            if function == "semver" {
                return Some(invocation.or_bad_argument(version.map(|version| Semver(version.into()))));
            }
            Bool(version.is_some())
        }
        ("major", [Semver(version)]) => Int(version.major.cast_signed()),
        ("minor", [Semver(version)]) => Int(version.minor.cast_signed()),
        ("patch", [Semver(version)]) => Int(version.patch.cast_signed()),
        ("isLessThan", [Semver(own), Semver(other)]) => Bool(own.cmp_precedence(other).is_lt()),
        ("isGreaterThan", [Semver(own), Semver(other)]) => Bool(own.cmp_precedence(other).is_gt()),
        ("compareTo", [Semver(own), Semver(other)]) => Int(own.cmp_precedence(other) as i64),
        _ => return None,
    }))
}

/// Without a leading `v` or leading zeros, and with zeros for the parts that are missing.
fn normalized(text: &str) -> String {
    let mut parts = Vec::new();
    for part in text.strip_prefix('v').unwrap_or(text).splitn(3, '.') {
        let trimmed = part.trim_start_matches('0');
        if trimmed.starts_with(|c: char| c.is_ascii_digit()) || part.is_empty() {
            parts.push(trimmed.to_owned());
        } else {
            parts.push(format!("0{trimmed}"));
        }
    }
    parts.resize(3, "0".to_owned());
    parts.join(".")
}
