//! Ranges of versions, such as `>=1.20-0, <2 || 3.x`.

use super::version::{Version, parse_number};

/// A version must meet all bounds of one alternative.
pub(super) struct Constraint {
    alternatives: Vec<Vec<Bound>>,
}

struct Bound {
    operator: Operator,
    /// With zero for each number that is left open.
    version: Version,
    /// How many numbers come before the first that is missing, `x` or `*`.
    given: usize,
}

#[derive(Clone, Copy)]
enum Operator {
    Equal,
    NotEqual,
    Greater,
    Less,
    AtLeast,
    AtMost,
    Tilde,
    Caret,
}

/// Each comes before those that it starts with.
const OPERATORS: [(&str, Operator); 12] = [
    ("!=", Operator::NotEqual),
    (">=", Operator::AtLeast),
    ("=>", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("=<", Operator::AtMost),
    ("~>", Operator::Tilde),
    (">", Operator::Greater),
    ("<", Operator::Less),
    ("~", Operator::Tilde),
    ("^", Operator::Caret),
    ("=", Operator::Equal),
    ("", Operator::Equal),
];

impl Constraint {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let alternatives = text.split("||").map(bounds).collect::<Option<_>>()?;
        Some(Self { alternatives })
    }

    /// A prerelease meets only an alternative that names one, which is why charts write `>=1.20-0`.
    pub(super) fn allows(&self, version: &Version) -> bool {
        self.alternatives.iter().any(|bounds| {
            let takes_prereleases = bounds.iter().any(|bound| !bound.version.prerelease.is_empty());
            (takes_prereleases || version.prerelease.is_empty()) && bounds.iter().all(|bound| bound.allows(version))
        })
    }
}

fn bounds(text: &str) -> Option<Vec<Bound>> {
    let mut bounds = Vec::new();
    let mut rest = text.trim_ascii_start();
    loop {
        let (symbol, operator) = OPERATORS.into_iter().find(|(symbol, _)| rest.starts_with(symbol))?;
        let mut bound = take_bound(&mut rest, symbol.len(), operator)?;
        if rest.starts_with("- ") {
            bound.operator = Operator::AtLeast;
            bounds.push(take_bound(&mut rest, 1, Operator::AtMost)?);
        }
        bounds.push(bound);
        if rest.is_empty() {
            return Some(bounds);
        }
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_ascii_start();
    }
}

/// Takes `skipped` bytes, a version, and the white space around that.
fn take_bound(rest: &mut &str, skipped: usize, operator: Operator) -> Option<Bound> {
    let text = rest[skipped..].trim_ascii_start();
    let end = text
        .find(|c: char| c == ',' || c.is_ascii_whitespace())
        .unwrap_or(text.len());
    *rest = text[end..].trim_ascii_start();
    let (numbers, mut version) = Version::split_off_labels(&text[..end])?;
    let parts = Vec::from_iter(numbers.split('.'));
    let is_wildcard = |part: &&str| matches!(*part, "x" | "X" | "*");
    if parts.len() > 3
        || !parts
            .iter()
            .all(|part| is_wildcard(part) || parse_number(part).is_some())
    {
        return None;
    }
    let given = parts.iter().position(is_wildcard).unwrap_or(parts.len());
    for (number, part) in [&mut version.major, &mut version.minor, &mut version.patch]
        .into_iter()
        .zip(&parts[..given])
    {
        *number = parse_number(part)?;
    }
    Some(Bound {
        operator,
        version,
        given,
    })
}

impl Bound {
    fn allows(&self, version: &Version) -> bool {
        let own = &self.version;
        let order = version.compare(own);
        let major = version.major.cmp(&own.major);
        let up_to_minor = major.then(version.minor.cmp(&own.minor));
        let is_zero = (own.major, own.minor, own.patch) == (0, 0, 0);
        match (self.operator, self.given) {
            (Operator::AtLeast, _) => order.is_ge(),
            (Operator::Less, _) => order.is_lt(),
            (Operator::Equal, 3) => order.is_eq(),
            (Operator::NotEqual, 1) => major.is_ne(),
            (Operator::NotEqual, 2) => up_to_minor.is_ne() || version.prerelease != own.prerelease,
            (Operator::NotEqual, _) => order.is_ne(),
            (Operator::Greater, 1) => major.is_gt(),
            (Operator::Greater, 2) => up_to_minor.is_gt(),
            (Operator::Greater, _) => order.is_gt(),
            (Operator::AtMost, 1) => major.is_le(),
            (Operator::AtMost, 3) => order.is_le(),
            (Operator::AtMost, _) => up_to_minor.is_le(),
            _ if order.is_lt() => false,
            (Operator::Equal | Operator::Tilde, 0 | 3) if is_zero => true,
            (_, 1) => major.is_eq(),
            (Operator::Equal | Operator::Tilde, _) => up_to_minor.is_eq(),
            (Operator::Caret, _) if own.major > 0 => major.is_eq(),
            (Operator::Caret, given) => {
                up_to_minor.is_eq() && (own.minor > 0 || given == 2 || version.patch == own.patch)
            }
        }
    }
}
