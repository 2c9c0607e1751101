//! Amounts such as `500m` and `2Gi`, compared exactly.

use manifix_yaml::{Node, Value};

/// In billionths, rounded away from zero as the server does. Absurdly large amounts saturate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Quantity(pub(crate) i128);

impl Quantity {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(1_000_000_000);

    /// `None` if the node is no quantity. Null is zero.
    pub(crate) fn of(node: Node) -> Option<Self> {
        match node.value() {
            Value::Null => Some(Self::ZERO),
            Value::Int(number) => Some(Self(i128::from(number) * Self::ONE.0)),
            Value::Float(_) => Self::parse(&node.to_json().to_string()),
            Value::Str(text) => Self::parse(text.trim()),
            _ => None,
        }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (factor, mut exponent) = scale(suffix).filter(|_| !text.is_empty())?;
        exponent = exponent.saturating_add(9).saturating_sub(fraction.len() as i64);

        // Digits beyond the nineteenth only round up, which leaves room for the factor.
        let (mut digits, mut is_cut) = (0_u128, false);
        for digit in whole
            .bytes()
            .chain(fraction.bytes())
            .map(|byte| u128::from(byte - b'0'))
        {
            if digits < 10_u128.pow(18) {
                digits = digits * 10 + digit;
            } else {
                exponent = exponent.saturating_add(1);
                is_cut |= digit > 0;
            }
        }
        let amount = (digits + u128::from(is_cut)) * factor;
        let power = 10_u128.saturating_pow(exponent.unsigned_abs().min(64) as u32);
        let billionths = if exponent < 0 {
            amount.div_ceil(power)
        } else {
            amount.saturating_mul(power)
        };
        let billionths = i128::try_from(billionths).unwrap_or(i128::MAX);
        Some(Self(if text.starts_with('-') { -billionths } else { billionths }))
    }

    /// As it is stored in a list of resources: rounded up to thousandths.
    pub(crate) fn stored(node: Node) -> Option<Self> {
        let Self(billionths) = Self::of(node)?;
        Some(Self(billionths.saturating_add((-billionths).rem_euclid(1_000_000))))
    }

    /// The server looks no closer than thousandths, rounded up.
    pub(crate) fn is_whole(self) -> bool {
        self.0.unsigned_abs().div_ceil(1_000_000).is_multiple_of(1000)
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// What a suffix multiplies by: a power of two, and the exponent of a power of ten.
fn scale(suffix: &str) -> Option<(u128, i64)> {
    let step = |units: [&str; 6]| {
        units
            .iter()
            .position(|&unit| unit == suffix)
            .map(|index| index as i64 + 1)
    };
    match suffix {
        "" => Some((1, 0)),
        "m" => Some((1, -3)),
        "u" => Some((1, -6)),
        "n" => Some((1, -9)),
        _ if let Some(step) = step(["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]) => Some((1 << (10 * step), 0)),
        _ if let Some(step) = step(["k", "M", "G", "T", "P", "E"]) => Some((1, 3 * step)),
        _ => Some((1, suffix.strip_prefix(['e', 'E'])?.parse().ok()?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn amount(text: &str) -> Quantity {
        Quantity::parse(text).unwrap()
    }

    #[test]
    fn compares_across_units() {
        for (a, b) in [
            ("0.5", "500m"),
            ("1.5Gi", "1536Mi"),
            ("1e3", "1k"),
            ("1E", "1e18"),
            ("0.1n", "1n"),
        ] {
            assert_eq!(amount(a), amount(b), "{a}");
        }
        for (less, more) in [("1G", "1Gi"), ("-1", "0"), ("7Ei", "1e999"), ("0", "1e-999")] {
            assert!(amount(less) < amount(more), "{less}");
        }
        assert!(amount("2000m").is_whole() && !amount("1.5").is_whole());
    }

    #[test]
    fn refuses_other_units() {
        for text in ["", "1GB", "1K", "1 Gi", "1gi", "1e", "1.2.3"] {
            assert_eq!(Quantity::parse(text), None, "{text}");
        }
    }
}
