//! Amounts such as `500m` and `2Gi`, compared exactly.

use manifix_yaml::{Node, Value};

const BILLIONTHS_PER_THOUSANDTH: i128 = 1_000_000;

/// Bounds the significant digits that are read, so that their number times the factor of `Ei` fits in a `u128`.
/// Further digits only round the amount up.
const MAX_DIGITS: u32 = 19;

/// An amount in billionths, rounded away from zero as the server does. One that is too large saturates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(pub i128);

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

    /// Reads a sign, a decimal number and a suffix. The server lets each be left out, but not all three.
    pub fn parse(text: &str) -> Option<Self> {
        if text.is_empty() {
            return None;
        }
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, after_whole) = split_after_digits(unsigned);
        let (fraction, suffix) = match after_whole.strip_prefix('.') {
            Some(after_point) => split_after_digits(after_point),
            None => ("", after_whole),
        };
        let number = Decimal::of_digits(whole, fraction);
        let billionths = number.times(Decimal::of_suffix(suffix)?).to_billionths();
        Some(Self(if text.starts_with('-') { -billionths } else { billionths }))
    }

    /// As the server stores it in a list of resources: rounded up to thousandths.
    pub(crate) fn stored(node: Node) -> Option<Self> {
        let Self(billionths) = Self::of(node)?;
        let gap_to_next_thousandth = (-billionths).rem_euclid(BILLIONTHS_PER_THOUSANDTH);
        Some(Self(billionths.saturating_add(gap_to_next_thousandth)))
    }

    /// Whether it is a whole number. The server first rounds it up to thousandths.
    pub(crate) fn is_whole(self) -> bool {
        let thousandths = self.0.unsigned_abs().div_ceil(BILLIONTHS_PER_THOUSANDTH.unsigned_abs());
        thousandths.is_multiple_of(1000)
    }
}

fn split_after_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The number `mantissa` × 10^`exponent`.
#[derive(Clone, Copy)]
struct Decimal {
    mantissa: u128,
    exponent: i64,
}

impl Decimal {
    /// The number that is written `whole`.`fraction`.
    fn of_digits(whole: &str, fraction: &str) -> Self {
        let mut mantissa = 0;
        let mut exponent = -(fraction.len() as i64);
        let mut must_round_up = false;
        for byte in whole.bytes().chain(fraction.bytes()) {
            let digit = u128::from(byte - b'0');
            if mantissa < 10_u128.pow(MAX_DIGITS - 1) {
                mantissa = mantissa * 10 + digit;
            } else {
                exponent += 1;
                must_round_up |= digit > 0;
            }
        }
        if must_round_up {
            mantissa += 1;
        }
        Self { mantissa, exponent }
    }

    /// What a suffix such as `m`, `Gi` or `e3` multiplies by.
    fn of_suffix(suffix: &str) -> Option<Self> {
        const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
        if let Some(index) = BINARY_SUFFIXES.iter().position(|&binary| binary == suffix) {
            let mantissa = 1024_u128.pow(index as u32 + 1);
            return Some(Self { mantissa, exponent: 0 });
        }
        let exponent = match suffix {
            "n" => -9,
            "u" => -6,
            "m" => -3,
            "" => 0,
            "k" => 3,
            "M" => 6,
            "G" => 9,
            "T" => 12,
            "P" => 15,
            "E" => 18,
            _ => suffix.strip_prefix(['e', 'E'])?.parse().ok()?,
        };
        Some(Self { mantissa: 1, exponent })
    }

    fn times(self, other: Self) -> Self {
        Self {
            mantissa: self.mantissa * other.mantissa,
            exponent: self.exponent.saturating_add(other.exponent),
        }
    }

    /// Rounds up, and saturates.
    fn to_billionths(self) -> i128 {
        let exponent = self.exponent.saturating_add(9);
        let magnitude = u32::try_from(exponent.unsigned_abs()).unwrap_or(u32::MAX);
        let power = 10_u128.saturating_pow(magnitude);
        let billionths = if exponent < 0 {
            self.mantissa.div_ceil(power)
        } else {
            self.mantissa.saturating_mul(power)
        };
        i128::try_from(billionths).unwrap_or(i128::MAX)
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
            ("1.00000000000000000000001", "1000000001n"),
            ("99999999999999999999Ei", "1e99999999999"),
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
